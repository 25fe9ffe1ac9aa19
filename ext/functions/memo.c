#include "functions/memo.h"

struct memo {
    pp_derived derived; // Its warnings are the source's.
    pp_str arguments;
    uint64_t hash, serial; // These are the result's.
};

// Spells out the arguments after the source. A call with one that is not text is not remembered.
static bool spell_arguments(pp_call *call, pp_buffer *spelling) {
    for (int i = 1; i < call->argc; i++) {
        pp_cell argument = pp_argument_at(call, i);
        if (argument.type != PP_TEXT)
            return false;
        pp_put_format(spelling, "%zu:", argument.bytes.len);
        pp_put(spelling, argument.bytes);
    }
    return pp_ok(call->ctx);
}

static bool is_memo_of(const pp_derived *derived, const void *arguments) {
    return pp_equal(((const struct memo *)derived)->arguments, *(const pp_str *)arguments);
}

static bool recall(pp_call *call, pp_source *source, pp_str arguments) {
    struct memo *memo =
        (struct memo *)pp_take_derived(source, call->function, is_memo_of, &arguments);
    if (!memo)
        return false;
    pp_source_result(call, pp_cache_find(source->cache, memo->hash, memo->serial));
    if (call->passed_on)
        pp_use_derived(call->connection, source, &memo->derived);
    else
        pp_derived_free(&memo->derived);
    return call->passed_on != NULL;
}

static void make_and_note(pp_call *call, pp_source *source, pp_str arguments,
                          pp_transform *transform) {
    pp_derived *derived = pp_derived_new(call->ctx, call->function, sizeof(struct memo));
    if (!derived)
        return;
    struct memo *memo = (struct memo *)derived;
    memo->arguments = pp_copy(&derived->pool, arguments);
    call->connection->report_warnings = &derived->warnings;
    bool is_decoded = pp_decode_source(call->connection, source);
    call->connection->report_warnings = NULL;
    if (is_decoded)
        transform(call, source);
    if (!pp_ok(call->ctx)) {
        pp_derived_free(derived);
        return;
    }
    memo->hash = call->passed_on->hash;
    memo->serial = call->passed_on->serial;
    derived->stands_alone = source->is_reported_on = true;
    pp_use_derived(call->connection, source, derived);
}

pp_cell pp_remembered(pp_call *call, pp_transform *transform) {
    pp_source *source = pp_undecoded_source_at(call, 0, PP_TO_QUERY);
    pp_buffer spelling = pp_buffer_in(&call->pool);
    if (!source)
        return pp_null_cell();
    if (!spell_arguments(call, &spelling)) {
        if (pp_decode_source(call->connection, source))
            transform(call, source);
    } else if (!recall(call, source, pp_contents(&spelling))) {
        make_and_note(call, source, pp_contents(&spelling), transform);
    }
    return pp_null_cell();
}
