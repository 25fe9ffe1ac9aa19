// pprof_locations. As in R, the function and line are those of a location's last line, into which
// the others were inlined.
#include "tables/list.h"

enum { LOCATION_ID, FUNCTION_ID, LINE, MAPPING_ID, ADDRESS, IS_FOLDED };

static void open_locations(pp_view *view) {
    view->rows = view->profile->locations.len;
}

static pp_cell locations_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    const pp_profile *profile = view->profile;
    const pp_location *location = &profile->locations.at[row];
    const pp_line *last = location->line_count
                              ? &profile->lines.at[location->first_line + location->line_count - 1]
                              : NULL;
    switch (column) {
    case LOCATION_ID:
        return pp_unsigned_cell(location->id);
    case FUNCTION_ID:
        return last ? pp_unsigned_cell(profile->functions.at[last->function].id) : pp_null_cell();
    case LINE:
        return last ? pp_integer_cell(last->line) : pp_null_cell();
    case MAPPING_ID:
        return location->mapping == PP_NONE
                   ? pp_null_cell()
                   : pp_unsigned_cell(profile->mappings.at[location->mapping].id);
    case ADDRESS:
        return pp_unsigned_cell(location->address);
    default: // IS_FOLDED
        return pp_integer_cell(location->is_folded);
    }
}

const pp_table pp_locations_table = {
    .name = "pprof_locations",
    .summary = "The places in the code that stacks are made of.",
    .example = "SELECT location_id, function_id, line FROM pprof_locations('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [LOCATION_ID] = {"location_id", PP_INTEGER, PP_BY_UNIQUE_ID},
            [FUNCTION_ID] = {"function_id", PP_INTEGER, PP_BY_ID},
            [LINE] = {"line", PP_INTEGER, PP_BY_VALUE},
            [MAPPING_ID] = {"mapping_id", PP_INTEGER, PP_BY_VALUE},
            [ADDRESS] = {"address", PP_INTEGER, PP_BY_VALUE},
            [IS_FOLDED] = {"is_folded", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_locations,
    .cell = locations_cell,
};
