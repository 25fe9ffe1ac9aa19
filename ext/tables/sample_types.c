// pprof_sample_types: what a profile's values measure.
#include "tables/list.h"

enum { TYPE, UNIT, POSITION, IS_DEFAULT, TOTAL };

// A total is narrowed when it is read, so that one that is too large does not hide the types.
static void open_sample_types(pp_view *view) {
    const pp_profile *profile = view->profile;
    pp_sum *totals = pp_new_state(view, profile->types.len * sizeof *totals);
    if (!totals)
        return;
    for (size_t i = 0; i < profile->sample_count; i++)
        for (uint32_t type = 0; type < profile->types.len; type++)
            totals[type] += pp_value_at(profile, i, type);
    view->rows = profile->types.len;
}

static pp_cell sample_types_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const pp_sum *totals = view->state;
    switch (column) {
    case TYPE:
        return pp_string_cell(view, scratch, view->profile->types.at[row].type);
    case UNIT:
        return pp_string_cell(view, scratch, view->profile->types.at[row].unit);
    case POSITION:
        return pp_unsigned_cell(row);
    case IS_DEFAULT:
        return pp_integer_cell(row == view->type);
    default: // TOTAL
        return pp_integer_cell(pp_narrow(scratch->pool->ctx, totals[row]));
    }
}

const pp_table pp_sample_types_table = {
    .name = "pprof_sample_types",
    .summary = "What a profile's values measure, with the total of each.",
    .example = "SELECT type, unit, total FROM pprof_sample_types('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [TYPE] = {"type", PP_TEXT, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
            [POSITION] = {"position", PP_INTEGER, PP_BY_VALUE},
            [IS_DEFAULT] = {"is_default", PP_INTEGER, PP_BY_VALUE},
            [TOTAL] = {"total", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_sample_types,
    .cell = sample_types_cell,
};
