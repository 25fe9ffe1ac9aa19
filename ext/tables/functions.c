// pprof_functions. As in R, an empty name reads <?>.
#include "tables/list.h"

enum { FUNCTION_ID, NAME, SYSTEM_NAME, FILENAME, START_LINE };

static void open_functions(pp_view *view) {
    view->rows = view->profile->functions.len;
}

static pp_cell name_cell(const pp_view *view, pp_buffer *scratch, pp_string name) {
    pp_cell cell = pp_string_cell(view, scratch, name);
    return cell.bytes.len > 0 ? cell : pp_text_cell(PP_STR("<?>"));
}

static pp_cell functions_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const pp_function *function = &view->profile->functions.at[row];
    switch (column) {
    case FUNCTION_ID:
        return pp_unsigned_cell(function->id);
    case NAME:
        return name_cell(view, scratch, function->name);
    case SYSTEM_NAME:
        return name_cell(view, scratch, function->system_name);
    case FILENAME:
        return pp_string_cell(view, scratch, function->filename);
    default: // START_LINE
        return pp_integer_cell(function->start_line);
    }
}

const pp_table pp_functions_table = {
    .name = "pprof_functions",
    .summary = "The functions, as the file names them.",
    .example = "SELECT name, filename FROM pprof_functions('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [FUNCTION_ID] = {"function_id", PP_INTEGER, PP_BY_UNIQUE_ID},
            [NAME] = {"name", PP_TEXT, PP_BY_NAME},
            [SYSTEM_NAME] = {"system_name", PP_TEXT, PP_BY_VALUE},
            [FILENAME] = {"filename", PP_TEXT, PP_BY_VALUE},
            [START_LINE] = {"start_line", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_functions,
    .cell = functions_cell,
};
