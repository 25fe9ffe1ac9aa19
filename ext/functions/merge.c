// pprof_merge: the sum of many sources. Rows that have to be decoded wait in a queue, so that
// several threads can share that work.
#include "ops/merge.h"
#include "functions/list.h"
#include "sources/together.h"

enum { QUEUE_ROWS = 64, QUEUE_BYTES = 8 << 20 };

struct state {
    bool is_started;
    pp_merge merge;
    uint64_t last_key; // This is the hash of the previous row's source.
    size_t queued, queued_bytes;
    pp_hold holds[QUEUE_ROWS];
    pp_weight weights[QUEUE_ROWS];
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

static void add_source(void *opaque, size_t number, const pp_source *source) {
    struct state *state = opaque;
    if (pp_ok(state->merge.builder.ctx) &&
        !pp_merge_add(&state->merge, source->profile, state->weights[number],
                      pp_name_source(source->key).text))
        pp_blame_source(source);
}

static bool empty_queue(pp_call *call, struct state *state) {
    pp_decode_together(call->connection, state->holds, state->queued, add_source, state);
    state->queued = state->queued_bytes = 0;
    return pp_ok(call->ctx);
}

// Queues the row, unless it is NULL or at fault, and tells whether the queue may wait for more.
static bool queue_row(pp_call *call, struct state *state) {
    pp_cell key = pp_source_key_at(call, 0);
    pp_hold *hold = &state->holds[state->queued];
    if (!pp_has_bytes(key) || !pp_hold_undecoded(call->connection, hold, key, PP_IN_PASSING))
        return pp_ok(call->ctx);
    // A program may write each row's profile to the same file, so that is read at once.
    bool must_not_wait = !state->is_started || hold->source->hash == state->last_key;
    state->last_key = hold->source->hash;
    state->queued_bytes += key.bytes.len;
    state->is_started = state->is_started || pp_merge_init(&state->merge, call->ctx);
    if (!read_weight(call, &state->weights[state->queued]) || !state->is_started) {
        pp_blame_source(hold->source);
        pp_let_go(call->connection, hold);
        return false;
    }
    return ++state->queued < QUEUE_ROWS && state->queued_bytes < QUEUE_BYTES && !must_not_wait &&
           !hold->source->profile;
}

// A message must not depend on the queue. So the earlier rows' errors come before this row's own,
// and they name the function, as every error of the finish does.
static void step(pp_call *call, void *state) {
    if (queue_row(call, state) || pp_aborted(call->ctx))
        return;
    pp_context row = *call->ctx;
    pp_recover(call->ctx);
    if (!empty_queue(call, state))
        pp_blame(call->ctx, "%s", call->function->name);
    else if (!pp_ok(&row))
        pp_fail(call->ctx, row.status, "%s", row.message);
}

static pp_cell finish(pp_call *call, void *opaque) {
    struct state *state = opaque;
    empty_queue(call, state);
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
