// pprof_timeline: a row for each interval of time and value of a label.
#include "ops/intervals.h"
#include "tables/grouping.h"
#include "tables/list.h"
#include "tables/options.h"

enum { LABEL, SLOT, FROM_SECOND, TO_SECOND, TOTAL, UNIT, LAST_SLOT };
enum { PROFILE, KEY, SAMPLE_TYPE, SLOTS, OPTIONS };

enum { DEFAULT_SLOTS = 100, MOST_SLOTS = 1000000 };

static pp_cell take_key(pp_view *view, pp_cell value) {
    return value.type == PP_NULL ? value : pp_key_argument.take(view, value);
}

static pp_cell take_slots(pp_view *view, pp_cell value) {
    int64_t slots;
    if (value.type != PP_NULL &&
        !(pp_whole_number(value, &slots) && slots > 0 && slots <= MOST_SLOTS))
        pp_fail(&view->connection->ctx, PP_BAD_ARGUMENT,
                "%s: slots must be a whole number from 1 to %d", view->table->name, MOST_SLOTS);
    return pp_integer_cell(DEFAULT_SLOTS);
}

static const pp_argument key_argument = {"key", .take = take_key};
static const pp_argument slots_argument = {"slots", .take = take_slots};

static void open_timeline(pp_view *view) {
    pp_pool scratch = pp_pool_for(&view->connection->ctx, "the report");
    int64_t slots;
    pp_whole_number(view->arguments[SLOTS], &slots);
    pp_interval_rule rule = {.slots = (uint32_t)slots};
    if (view->arguments[KEY].type != PP_NULL)
        rule.key = &view->grouping.key;
    pp_intervals *intervals = pp_new_state(view, sizeof *intervals);
    if (intervals && pp_choose_by_options(view, SAMPLE_TYPE, &scratch, &rule.choice)) {
        rule.type = view->type;
        if (pp_intervals_init(&view->derived.pool, rule, intervals))
            view->rows = intervals->rows.len;
    }
    pp_pool_free(&scratch);
}

static pp_cell start_of_slot(const pp_intervals *intervals, uint32_t slot) {
    return pp_real_cell((double)(intervals->start + slot * intervals->width) / 1e9);
}

static pp_cell timeline_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    pp_intervals *intervals = view->state;
    const pp_interval *at = &intervals->rows.at[pp_ranked(&intervals->ranking, row)];
    switch (column) {
    case LABEL:
        return pp_group_label_cell(&intervals->groups.at[at->group]);
    case SLOT:
        return pp_integer_cell(at->slot);
    case FROM_SECOND:
        return start_of_slot(intervals, at->slot);
    case TO_SECOND:
        return start_of_slot(intervals, at->slot + 1);
    case TOTAL:
        return pp_integer_cell(pp_narrow(scratch->pool->ctx, at->total));
    case UNIT:
        return pp_text_cell(view->unit);
    default: // LAST_SLOT
        return pp_integer_cell(intervals->last_slot);
    }
}

const pp_table pp_timeline_table = {
    .name = "pprof_timeline",
    .summary = "The total of each interval of time, for each value of a label.",
    .example = "SELECT label, from_second, total FROM pprof_timeline('cpu.pb.gz', 'thread')",
    .arguments = {[PROFILE] = &pp_profile_argument,
                  [KEY] = &key_argument,
                  [SAMPLE_TYPE] = &pp_sample_type_argument,
                  [SLOTS] = &slots_argument,
                  [OPTIONS] = &pp_options_argument},
    .columns =
        {
            [LABEL] = {"label", PP_NULL, PP_BY_VALUE},
            [SLOT] = {"slot", PP_INTEGER, PP_BY_VALUE},
            [FROM_SECOND] = {"from_second", PP_REAL, PP_BY_VALUE},
            [TO_SECOND] = {"to_second", PP_REAL, PP_BY_VALUE},
            [TOTAL] = {"total", PP_INTEGER, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
            [LAST_SLOT] = {"last_slot", PP_INTEGER, PP_BY_VALUE},
        },
    .stands_alone = true,
    .open = open_timeline,
    .cell = timeline_cell,
};
