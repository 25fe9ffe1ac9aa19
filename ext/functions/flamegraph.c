// pprof_flamegraph: a source as an SVG, alone or against a base.
#include "write/flamegraph/flamegraph.h"
#include "functions/list.h"
#include "model/types.h"

// Fails, and names the source, also if choosing `type` has failed.
static bool input_of(pp_pool *pool, pp_source *source, uint32_t type, pp_flame_input *input) {
    const pp_frames *frames = pp_source_frames(source);
    input->type = type;
    if (pp_ok(pool->ctx) && pp_tree_init(pool, frames, type, &input->tree))
        return true;
    pp_blame_source(source);
    return false;
}

static pp_cell flamegraph(pp_call *call) {
    pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    pp_source *base = source ? pp_source_at(call, 2, PP_TO_QUERY) : NULL;
    if (!source || !pp_ok(call->ctx))
        return pp_null_cell();
    pp_pool trees = pp_pool_for(call->ctx, "the call tree");
    pp_flame_input now;
    pp_flame_input before;
    uint32_t type = pp_source_type(source, pp_argument_at(call, 1));
    bool is_ready = input_of(&trees, source, type, &now);
    if (is_ready && base) {
        uint32_t base_type = pp_matching_type(call->ctx, base->profile, source->profile, type);
        is_ready = input_of(&trees, base, base_type, &before);
    }
    if (is_ready) {
        pp_write_flamegraph(&call->out, &now, base ? &before : NULL);
        pp_blame_source(source);
    }
    pp_pool_free(&trees);
    return pp_text_cell(pp_contents(&call->out));
}

const pp_sql_function pp_flamegraph_function = {
    "pprof_flamegraph",  "source [, sample_type [, base]]", 1, 3, PP_DIRECT_ONLY,
    .scalar = flamegraph};
