// pprof_config: a connection's settings.
#include <inttypes.h>

#include "functions/list.h"

enum setting { MAX_BYTES, CACHE_BYTES, THREADS, SANDBOX, SETTING_COUNT };

static const struct {
    const char *name;
    int64_t least, most;
} settings[] = {
    [MAX_BYTES] = {"max_bytes", 1, INT64_MAX},
    [CACHE_BYTES] = {"cache_bytes", 0, INT64_MAX},
    [THREADS] = {"threads", 1, INT64_MAX},
    [SANDBOX] = {"sandbox", 0, 1},
};

static size_t get(const pp_connection *connection, enum setting setting) {
    const size_t values[] = {[MAX_BYTES] = connection->ctx.max_bytes,
                             [CACHE_BYTES] = connection->cache.limit,
                             [THREADS] = connection->ctx.threads,
                             [SANDBOX] = connection->is_sandboxed};
    return values[setting];
}

// What is cached must not let a query do what the new settings forbid.
static void set(pp_connection *connection, enum setting setting, size_t value) {
    if (setting == SANDBOX || (setting == MAX_BYTES && value < connection->ctx.max_bytes))
        pp_cache_forget_all(&connection->cache);
    if (setting == MAX_BYTES)
        connection->ctx.max_bytes = value;
    else if (setting == CACHE_BYTES)
        connection->cache.limit = value;
    else if (setting == THREADS)
        connection->ctx.threads = value;
    else
        connection->is_sandboxed = value;
    pp_cache_trim(&connection->cache);
}

static void change(pp_call *call, enum setting setting) {
    const char *name = settings[setting].name;
    int64_t value;
    if (!pp_whole_number(pp_number_at(call, 1), &value) || value < settings[setting].least ||
        value > settings[setting].most)
        pp_fail(call->ctx, PP_BAD_ARGUMENT, "pprof_config: %s must be %s%" PRId64 " or %s", name,
                setting == SANDBOX ? "" : "a whole number, ", settings[setting].least,
                setting == SANDBOX ? "1" : "more");
    else if ((size_t)value == get(call->connection, setting))
        return;
    else if (call->connection->is_sandboxed)
        pp_fail(call->ctx, PP_BAD_ARGUMENT, "pprof_config: %s cannot be changed in the sandbox",
                name);
    else
        set(call->connection, setting, (size_t)value);
}

static pp_cell config(pp_call *call) {
    pp_cell key = pp_argument_at(call, 0);
    pp_str name = key.type == PP_TEXT ? key.bytes : PP_STR("");
    for (enum setting setting = MAX_BYTES; setting < SETTING_COUNT; setting++) {
        if (!pp_equal(name, pp_cstr(settings[setting].name)))
            continue;
        if (call->argc == 2)
            change(call, setting);
        return pp_unsigned_cell(get(call->connection, setting));
    }
    pp_fail(call->ctx, PP_BAD_ARGUMENT,
            "pprof_config: no setting '%s'; there are max_bytes, cache_bytes, threads and sandbox",
            pp_excerpt(name).text);
    return pp_null_cell();
}

const pp_sql_function pp_config_function = {"pprof_config", "key [, value]", 1, 2,
                                            PP_DIRECT_ONLY, .scalar = config};
