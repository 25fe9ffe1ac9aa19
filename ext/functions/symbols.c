// The functions that name native code.
#include "functions/list.h"
#include "symbols/demangle.h"

static pp_cell demangle(pp_call *call) {
    pp_cell name = pp_text_at(call, 0);
    pp_cell called = pp_text_at(call, 1);
    pp_name_style style =
        called.type == PP_NULL ? PP_STYLE_SIMPLE : pp_name_style_called(call->ctx, called.bytes);
    if (name.type == PP_NULL)
        return name;
    pp_buffer readable = pp_buffer_in(&call->pool);
    bool is_demangled = pp_demangle(&readable, name.bytes, style);
    pp_blame(call->ctx, "pprof_demangle");
    return pp_repaired_cell(&call->out, is_demangled ? pp_contents(&readable) : name.bytes);
}

const pp_sql_function pp_demangle_function = {
    .name = "pprof_demangle",
    .parameters = "name [, style]",
    .min_arguments = 1,
    .max_arguments = 2,
    .kind = PP_PURE,
    .scalar = demangle,
};
