// pprof_lines: every line of every location, inlined ones included.
#include "tables/list.h"

enum { LOCATION_ID, POSITION, FUNCTION_ID, LINE, COLUMN_NUMBER };

// The state is each line's location.
static void open_lines(pp_view *view) {
    const pp_profile *profile = view->profile;
    uint32_t *owners = pp_new_state(view, profile->lines.len * sizeof *owners);
    for (uint32_t i = 0; owners && i < profile->locations.len; i++)
        for (size_t at = 0; at < profile->locations.at[i].line_count; at++)
            owners[profile->locations.at[i].first_line + at] = i;
    view->rows = profile->lines.len;
}

static pp_cell lines_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    const pp_profile *profile = view->profile;
    const pp_location *location = &profile->locations.at[((const uint32_t *)view->state)[row]];
    const pp_line *line = &profile->lines.at[row];
    switch (column) {
    case LOCATION_ID:
        return pp_unsigned_cell(location->id);
    case POSITION:
        return pp_unsigned_cell(row - location->first_line);
    case FUNCTION_ID:
        return pp_unsigned_cell(profile->functions.at[line->function].id);
    case LINE:
        return pp_integer_cell(line->line);
    default: // COLUMN_NUMBER
        return pp_integer_cell(line->column);
    }
}

const pp_table pp_lines_table = {
    .name = "pprof_lines",
    .summary = "Every line of every location, inlined calls included.",
    .example = "SELECT * FROM pprof_lines('cpu.pb.gz') WHERE position > 0",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [LOCATION_ID] = {"location_id", PP_INTEGER, PP_BY_ID},
            [POSITION] = {"position", PP_INTEGER, PP_BY_VALUE},
            [FUNCTION_ID] = {"function_id", PP_INTEGER, PP_BY_ID},
            [LINE] = {"line", PP_INTEGER, PP_BY_VALUE},
            [COLUMN_NUMBER] = {"column_number", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_lines,
    .cell = lines_cell,
};
