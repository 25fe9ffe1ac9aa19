// The functions that turn a source into something else: another format, or its error.
#include "functions/list.h"
#include "write/folded.h"
#include "write/proto.h"
#include "write/rprof.h"

// What has been written about `source`, or the error, with the source named.
static pp_cell written(pp_call *call, const pp_source *source, pp_cell_type type) {
    pp_blame_source(source);
    return (pp_cell){.type = type, .bytes = pp_contents(&call->out)};
}

static pp_cell error(pp_call *call) {
    if (!pp_source_at(call, 0, PP_TO_QUERY) && !pp_ok(call->ctx) &&
        pp_has_bytes(pp_argument_at(call, 0)))
        return pp_text_cell(pp_tolerate_error(&call->pool));
    return pp_null_cell();
}

static pp_cell encode(pp_call *call) {
    const pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    if (!source)
        return pp_null_cell();
    pp_write_gzipped_proto(&call->out, source->profile);
    return written(call, source, PP_BLOB);
}

static pp_cell folded(pp_call *call) {
    pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    if (!source)
        return pp_null_cell();
    uint32_t type = pp_source_type(source, pp_argument_at(call, 1));
    const pp_frames *frames = pp_source_frames(source);
    if (pp_ok(call->ctx))
        pp_write_folded(&call->out, frames, type);
    return written(call, source, PP_TEXT);
}

static pp_cell rprof(pp_call *call) {
    pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    if (!source)
        return pp_null_cell();
    const pp_frames *frames = pp_source_frames(source);
    if (frames)
        pp_write_rprof(&call->out, frames);
    return written(call, source, PP_TEXT);
}

const pp_sql_function pp_error_function = {
    .name = "pprof_error",
    .parameters = "source",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_DIRECT_ONLY,
    .summary = "NULL if the source loads, else the message that a query would fail with.",
    .example = "SELECT pprof_error('cpu.pb.gz')",
    .scalar = error,
};

const pp_sql_function pp_encode_function = {
    .name = "pprof_encode",
    .parameters = "source",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile as gzipped profile.proto, for pprof and Go's compiler.",
    .example = "SELECT pprof_encode('cpu.pb.gz')",
    .scalar = encode,
};

const pp_sql_function pp_folded_function = {
    .name = "pprof_folded",
    .parameters = "source [, sample_type]",
    .min_arguments = 1,
    .max_arguments = 2,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile as folded text, a line for each distinct stack.",
    .example = "SELECT pprof_folded('cpu.pb.gz')",
    .scalar = folded,
};

const pp_sql_function pp_rprof_function = {
    .name = "pprof_rprof",
    .parameters = "source",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile as Rprof text, for R's summaryRprof.",
    .example = "SELECT pprof_rprof('cpu.pb.gz')",
    .scalar = rprof,
};
