// Every function.
#ifndef PP_EXT_FUNCTIONS_LIST_H
#define PP_EXT_FUNCTIONS_LIST_H

#include "functions/function.h"

extern const pp_sql_function pp_config_function;
extern const pp_sql_function pp_clear_warnings_function;
extern const pp_sql_function pp_error_function;
extern const pp_sql_function pp_humanize_function;
extern const pp_sql_function pp_package_function;
extern const pp_sql_function pp_encode_function;
extern const pp_sql_function pp_folded_function;
extern const pp_sql_function pp_rprof_function;
extern const pp_sql_function pp_flamegraph_function;
extern const pp_sql_function pp_build_function;
extern const pp_sql_function pp_filter_function;
extern const pp_sql_function pp_select_function;
extern const pp_sql_function pp_merge_function;
extern const pp_sql_function pp_demangle_function;
extern const pp_sql_function pp_rename_function;
extern const pp_sql_function pp_dot_function;
extern const pp_sql_function pp_raise_function;
extern const pp_sql_function pp_check_name_function;
extern const pp_sql_function pp_check_number_function;
extern const pp_sql_function pp_readable_function;
extern const pp_sql_function pp_symbolize_function;
extern const pp_sql_function pp_version_function;

// Ends with NULL.
extern const pp_sql_function *const pp_functions[];

#endif
