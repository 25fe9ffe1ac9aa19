#include "functions/function.h"

#include <stdlib.h>

#include "host/guards.h"
#include "write/proto.h"

pp_cell pp_argument_at(pp_call *call, int position) {
    return position < call->argc ? pp_cell_of(call->ctx, call->argv[position]) : pp_null_cell();
}

pp_cell pp_number_at(pp_call *call, int position) {
    return position < call->argc ? pp_numeric_cell_of(call->ctx, call->argv[position])
                                 : pp_null_cell();
}

pp_cell pp_text_at(pp_call *call, int position) {
    return position < call->argc ? pp_text_cell_of(&call->pool, call->argv[position])
                                 : pp_null_cell();
}

pp_cell pp_misuse(pp_call *call, const char *problem) {
    const pp_sql_function *function = call->function;
    pp_fail(call->ctx, PP_BAD_ARGUMENT, "%s: %s; call it as %s(%s)", function->name, problem,
            function->name, function->parameters);
    return pp_null_cell();
}

struct lasting_hold {
    pp_connection *connection;
    pp_hold hold;
};

static void end_lasting_hold(void *opaque) {
    struct lasting_hold *lasting = opaque;
    pp_let_go(lasting->connection, &lasting->hold);
    free(lasting);
}

// SQLite keeps what is attached to a constant argument until the statement ends. So the statement's
// other calls see the same version of the file, and do not wait on a pipe that has been read.
static void hold_for_statement(pp_call *call, int position, pp_cell path) {
    struct lasting_hold *lasting = calloc(1, sizeof *lasting);
    if (!lasting) {
        pp_out_of_memory(call->ctx);
        return;
    }
    lasting->connection = call->connection;
    pp_hold_undecoded(call->connection, &lasting->hold, path, PP_TO_QUERY);
    sqlite3_set_auxdata(call->result, position, lasting, end_lasting_hold);
}

pp_cell pp_source_key_at(pp_call *call, int position) {
    pp_cell key = pp_argument_at(call, position);
    if (key.type == PP_NULL || pp_has_bytes(key))
        return key;
    return pp_misuse(call,
                     "a source must be a path, a glob, a BLOB or a store's profile, not a number");
}

pp_source *pp_undecoded_source_at(pp_call *call, int position, pp_purpose purpose) {
    pp_cell key = pp_source_key_at(call, position);
    pp_hold *hold = &call->holds[position > 0];
    if (key.type == PP_NULL || !pp_hold_undecoded(call->connection, hold, key, purpose))
        return NULL;
    if (key.type == PP_TEXT && call->function->scalar)
        hold_for_statement(call, position, key);
    return pp_ok(call->ctx) ? hold->source : NULL;
}

pp_source *pp_source_at(pp_call *call, int position, pp_purpose purpose) {
    pp_source *source = pp_undecoded_source_at(call, position, purpose);
    return source && pp_decode_source(call->connection, source) ? source : NULL;
}

pp_cell pp_source_result(pp_call *call, pp_source *source) {
    if (source)
        pp_source_retain(source);
    call->passed_on = source;
    return pp_null_cell();
}

pp_cell pp_profile_result(pp_call *call, pp_profile *profile) {
    if (profile) {
        pp_make_as_encoded(call->ctx, profile);
        pp_write_proto(&call->out, profile);
        call->passed_on = pp_source_of_made(call->connection, call->out, profile);
    }
    return pp_null_cell();
}

static void begin(pp_call *call, sqlite3_context *result, int argc, sqlite3_value **argv) {
    const pp_registration *registration = sqlite3_user_data(result);
    pp_context *ctx = &registration->connection->ctx;
    *call = (pp_call){.function = registration->descriptor,
                      .connection = registration->connection,
                      .ctx = ctx,
                      .result = result,
                      .argc = argc,
                      .argv = argv,
                      .pool = pp_pool_for(ctx, "the result"),
                      .out = pp_buffer_in(&call->pool)};
}

static bool may_call(pp_call *call) {
    const pp_sql_function *function = call->function;
    // SQLite's own message for this would not show the right call.
    if (call->argc < function->min_arguments || call->argc > function->max_arguments)
        pp_misuse(call, "wrong number of arguments");
    else if (call->argc == 1 && function->kind == PP_DIRECT_ONLY &&
             pp_is_called_by_fts(call->connection->db))
        pp_fail(call->ctx, PP_BAD_ARGUMENT, "unsafe use of %s()", function->name);
    return pp_ok(call->ctx);
}

static void end(pp_call *call, pp_cell value) {
    if (call->passed_on && pp_ok(call->ctx))
        pp_set_source_result(call->passed_on, call->result);
    else
        pp_set_result(call->ctx, call->result, value);
    if (call->passed_on)
        pp_source_release(call->passed_on);
    for (size_t i = 0; i < PP_COUNT(call->holds); i++)
        pp_let_go(call->connection, &call->holds[i]);
    pp_pool_free(&call->pool);
}

static void call_scalar(sqlite3_context *result, int argc, sqlite3_value **argv) {
    pp_call call;
    begin(&call, result, argc, argv);
    end(&call, may_call(&call) ? call.function->scalar(&call) : pp_null_cell());
}

static void call_step(sqlite3_context *result, int argc, sqlite3_value **argv) {
    pp_call call;
    begin(&call, result, argc, argv);
    void *state = sqlite3_aggregate_context(result, (int)call.function->state_size);
    if (!state)
        pp_out_of_memory(call.ctx);
    else if (may_call(&call))
        call.function->step(&call, state);
    // Finish while the context still has the error, so that no half-made state is worked on.
    if (state && !pp_ok(call.ctx)) {
        call.function->finish(&call, state);
        memset(state, 0, call.function->state_size);
    }
    end(&call, pp_null_cell());
}

static void call_final(sqlite3_context *result) {
    pp_call call;
    begin(&call, result, 0, NULL);
    void *state = sqlite3_aggregate_context(result, 0);
    pp_cell value = state ? call.function->finish(&call, state) : pp_null_cell();
    pp_blame(call.ctx, "%s", call.function->name);
    end(&call, value);
}

int pp_register_functions(pp_connection *connection, const pp_sql_function *const *functions) {
    // Even pprof_config is deterministic: older releases let a CHECK call whatever is not.
    static const int flags[] = {
        [PP_PURE] = SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
        [PP_EVERY_TIME] = SQLITE_INNOCUOUS,
        [PP_DIRECT_ONLY] = SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY,
    };
    int code = SQLITE_OK;
    for (const pp_sql_function *const *each = functions; *each && code == SQLITE_OK; each++) {
        bool is_scalar = (*each)->scalar != NULL;
        pp_registration *registration = pp_registration_new(connection, *each);
        if (!registration)
            return SQLITE_NOMEM;
        code = sqlite3_create_function_v2(
            connection->db, (*each)->name, -1, SQLITE_UTF8 | flags[(*each)->kind], registration,
            is_scalar ? call_scalar : NULL, is_scalar ? NULL : call_step,
            is_scalar ? NULL : call_final, pp_registration_free);
    }
    return code;
}
