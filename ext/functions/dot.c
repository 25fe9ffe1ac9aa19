// pprof_dot: the call graph, for Graphviz.
#include "write/dot.h"
#include "functions/list.h"

enum { DEFAULT_NODES = 80 };

static pp_cell dot(pp_call *call) {
    pp_cell given = pp_number_at(call, 2);
    int64_t nodes = DEFAULT_NODES;
    if (given.type != PP_NULL && (!pp_whole_number(given, &nodes) || nodes < 1))
        return pp_misuse(call, "nodes must be a whole number above 0");
    pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    if (!source)
        return pp_null_cell();
    uint32_t type = pp_source_type(source, pp_argument_at(call, 1));
    const pp_frames *frames = pp_source_frames(source);
    if (pp_ok(call->ctx))
        pp_write_dot(&call->out, frames, type, nodes < PP_NONE ? (size_t)nodes : PP_NONE);
    pp_blame_source(source);
    return pp_text_cell(pp_contents(&call->out));
}

const pp_sql_function pp_dot_function = {
    .name = "pprof_dot",
    .parameters = "source [, sample_type [, nodes]]",
    .min_arguments = 1,
    .max_arguments = 3,
    .kind = PP_DIRECT_ONLY,
    .scalar = dot,
    .summary = "The call graph of the costliest functions, in Graphviz's DOT.",
    .example = "SELECT pprof_dot('cpu.pb.gz', NULL, 20)",
};
