// pprof_tags: a row for each value of each label.
#include "ops/tags.h"
#include "model/types.h"
#include "tables/grouping.h"
#include "tables/list.h"
#include "tables/options.h"

enum { KEY, LABEL, TOTAL, PCT, UNIT, NUM_UNIT };
enum { PROFILE, SAMPLE_TYPE, OPTIONS };

static void open_tags(pp_view *view) {
    pp_pool scratch = pp_pool_for(&view->connection->ctx, "the report");
    pp_sample_choice choice;
    pp_tags *tags = pp_new_state(view, sizeof *tags);
    if (tags && pp_choose_by_options(view, SAMPLE_TYPE, &scratch, &choice) &&
        pp_tags_init(&view->derived.pool, choice, view->type, tags))
        view->rows = tags->groups.len;
    pp_pool_free(&scratch);
}

static pp_cell tags_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    pp_tags *tags = view->state;
    uint32_t number = pp_ranked(&tags->ranking, row);
    const pp_group *group = &tags->groups.at[number];
    switch (column) {
    case KEY:
        return pp_text_cell(tags->keys[group->key]);
    case LABEL:
        return pp_group_label_cell(group);
    case TOTAL:
        return pp_integer_cell(pp_narrow(scratch->pool->ctx, group->total));
    case PCT:
        return pp_real_cell(pp_percent(pp_narrow(scratch->pool->ctx, group->total), tags->total));
    case UNIT:
        return pp_text_cell(view->unit);
    default: // NUM_UNIT
        return tags->units[number].len > 0 ? pp_text_cell(tags->units[number]) : pp_null_cell();
    }
}

const pp_table pp_tags_table = {
    .name = "pprof_tags",
    .summary = "The total and the share of each value of each label.",
    .example = "SELECT key, label, pct FROM pprof_tags('cpu.pb.gz')",
    .arguments = {[PROFILE] = &pp_profile_argument,
                  [SAMPLE_TYPE] = &pp_sample_type_argument,
                  [OPTIONS] = &pp_options_argument},
    .columns =
        {
            [KEY] = {"key", PP_TEXT, PP_BY_VALUE},
            [LABEL] = {"label", PP_NULL, PP_BY_VALUE},
            [TOTAL] = {"total", PP_INTEGER, PP_BY_VALUE},
            [PCT] = {"pct", PP_REAL, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
            [NUM_UNIT] = {"num_unit", PP_TEXT, PP_BY_VALUE},
        },
    .stands_alone = true,
    .open = open_tags,
    .cell = tags_cell,
};
