// The functions that take no source.
#include <math.h>

#include "functions/list.h"
#include "model/units.h"
#include "pprof.h"
#include "symbols/package.h"

static pp_cell version(pp_call *call) {
    (void)call;
    return pp_text_cell(PP_STR(SQLITE_PPROF_VERSION));
}

static pp_cell clear_warnings(pp_call *call) {
    pp_clear_warnings(&call->connection->warnings);
    return pp_null_cell();
}

static pp_cell humanize(pp_call *call) {
    pp_cell value = pp_number_at(call, 0);
    pp_cell unit = pp_argument_at(call, 1);
    if (value.type == PP_NULL)
        return value;
    if (pp_has_bytes(value) || (value.type == PP_REAL && !isfinite(value.real)))
        return pp_misuse(call, "the value must be a finite number");
    pp_str unit_name = pp_has_bytes(unit) ? unit.bytes : PP_STR("");
    if (value.type == PP_REAL)
        pp_put_human(&call->out, value.real, unit_name);
    else
        pp_put_human_integer(&call->out, value.integer, unit_name);
    return pp_text_cell(pp_contents(&call->out));
}

static pp_cell package(pp_call *call) {
    pp_cell name = pp_text_at(call, 0);
    if (name.type == PP_NULL)
        return name;
    return pp_repaired_cell(&call->out, pp_package(name.bytes));
}

const pp_sql_function pp_version_function = {
    .name = "pprof_version",
    .parameters = "",
    .kind = PP_PURE,
    .summary = "The extension's version.",
    .example = "SELECT pprof_version()",
    .scalar = version,
};

const pp_sql_function pp_clear_warnings_function = {
    .name = "pprof_clear_warnings",
    .parameters = "",
    .kind = PP_DIRECT_ONLY,
    .summary = "Empties pprof_warnings, which then has only those of later statements.",
    .example = "SELECT pprof_clear_warnings()",
    .scalar = clear_warnings,
};

const pp_sql_function pp_humanize_function = {
    .name = "pprof_humanize",
    .parameters = "value, unit",
    .min_arguments = 2,
    .max_arguments = 2,
    .kind = PP_PURE,
    .summary = "A value as pprof prints it, such as 1.25s or 3.50MB.",
    .example = "SELECT name, pprof_humanize(flat, unit) FROM pprof_top('cpu.pb.gz') LIMIT 10",
    .scalar = humanize,
};

const pp_sql_function pp_package_function = {
    .name = "pprof_package",
    .parameters = "name",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_PURE,
    .summary = "The package, namespace or crate in a function's name.",
    .example = "SELECT pprof_package(name), sum(flat) FROM pprof_top('cpu.pb.gz') GROUP BY 1",
    .scalar = package,
};
