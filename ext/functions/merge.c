// pprof_merge: the sum of many sources.
#include "ops/merge.h"
#include "functions/list.h"

struct state {
    bool is_started;
    pp_merge merge;
};

static bool read_weight(pp_call *call, pp_weight *weight) {
    pp_cell given = call->argc == 2 ? pp_number_at(call, 1) : pp_integer_cell(1);
    if (given.type == PP_REAL)
        return pp_real_weight(call->ctx, given.real, weight);
    if (given.type != PP_INTEGER)
        return pp_fail(call->ctx, PP_BAD_ARGUMENT, "its weight must be a number%s",
                       given.type == PP_NULL ? ", not NULL" : "");
    *weight = pp_whole_weight(given.integer);
    return true;
}

static void step(pp_call *call, void *opaque) {
    struct state *state = opaque;
    const pp_source *source = pp_source_at(call, 0, PP_IN_PASSING);
    if (!source)
        return;
    if (!state->is_started)
        state->is_started = pp_merge_init(&state->merge, call->ctx);
    pp_weight weight;
    if (state->is_started && read_weight(call, &weight))
        pp_merge_add(&state->merge, source->profile, weight, pp_name_source(source->key).text);
    pp_blame_source(source);
}

static pp_cell finish(pp_call *call, void *opaque) {
    struct state *state = opaque;
    return state->is_started ? pp_profile_result(call, pp_merge_finish(&state->merge))
                             : pp_null_cell();
}

const pp_sql_function pp_merge_function = {
    .name = "pprof_merge",
    .parameters = "source [, weight]",
    .min_arguments = 1,
    .max_arguments = 2,
    .kind = PP_DIRECT_ONLY,
    .summary = "An aggregate: the sum of profiles, each times its weight.",
    .example = "SELECT * FROM pprof_top((SELECT pprof_merge(path) FROM pprof_files('cpu*.pb.gz')))",
    .state_size = sizeof(struct state),
    .step = step,
    .finish = finish,
};
