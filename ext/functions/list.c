#include "functions/list.h"

const pp_sql_function *const pp_functions[] = {
    &pp_config_function,
    &pp_clear_warnings_function,
    &pp_error_function,
    &pp_humanize_function,
    &pp_package_function,
    &pp_encode_function,
    &pp_folded_function,
    &pp_rprof_function,
    &pp_flamegraph_function,
    &pp_build_function,
    &pp_filter_function,
    &pp_select_function,
    &pp_merge_function,
    &pp_demangle_function,
    &pp_rename_function,
    &pp_dot_function,
    &pp_raise_function,
    &pp_check_name_function,
    &pp_check_number_function,
    &pp_readable_function,
    &pp_symbolize_function,
    &pp_version_function, // last, as it is the sign that a load is complete
    NULL,
};
