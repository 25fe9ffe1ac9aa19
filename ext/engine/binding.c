#include "engine/binding.h"

#include <stdlib.h>

pp_binding *pp_binding_new(pp_connection *connection, const pp_table *table) {
    pp_binding *binding = malloc(sizeof *binding);
    if (!binding) {
        pp_out_of_memory(&connection->ctx);
        return NULL;
    }
    *binding = (pp_binding){connection, table, pp_pool_for(&connection->ctx, "a value"),
                            .scratch = pp_buffer_in(&binding->pool),
                            .is_sandboxed = !connection->ctx.may_open};
    return binding;
}

static void leave_view(pp_binding *binding) {
    if (binding->view)
        pp_leave_view(binding->view);
    binding->view = NULL;
    pp_pool_free(&binding->pool);
    binding->scratch = pp_buffer_in(&binding->pool);
}

void pp_binding_free(pp_binding *binding) {
    leave_view(binding);
    for (int i = 0; i < PP_MAX_ARGUMENTS; i++)
        pp_let_go(binding->connection, &binding->holds[i]);
    if (binding->is_circling && --binding->connection->cache.circling == 0)
        pp_cache_trim(&binding->connection->cache);
    free(binding);
}

// SQLite puts different BLOBs at one address. So an address only stands for the bytes if they are
// ours, or a parameter's.
static bool is_held(const pp_binding *binding, int position, pp_cell value) {
    const pp_source *source = binding->holds[position].source;
    return source && value.type == source->key.type && value.bytes.len == source->key.bytes.len &&
           (value.bytes.at == source->bytes || value.bytes.at == binding->parameters[position] ||
            pp_equal(value.bytes, source->key.bytes));
}

static void hold_source(pp_binding *binding, int position, pp_cell value) {
    pp_connection *connection = binding->connection;
    pp_let_go(connection, &binding->holds[position]);
    binding->parameters[position] = NULL;
    if (pp_has_bytes(value))
        pp_hold_undecoded(connection, &binding->holds[position], value, PP_TO_QUERY);
    else if (value.type != PP_NULL)
        pp_fail_with_usage(&connection->ctx, binding->table, binding->table->arguments[position],
                           "must be a path, a glob or a BLOB, not a number");
}

// Fills in what selects a view. False if there is to be none.
static bool describe_view(pp_binding *binding, const pp_cell *values, pp_view *wanted) {
    bool has_rows = true;
    binding->identity = 0;
    for (int i = 0; i < pp_argument_count(binding->table); i++) {
        const pp_argument *argument = binding->table->arguments[i];
        pp_source *source = binding->holds[i].source;
        if (source)
            *(argument->role == PP_BASE_SOURCE ? &wanted->base : &wanted->source) = source;
        wanted->given[i] = source ? pp_unsigned_cell(source->serial) : values[i];
        binding->identity =
            pp_hash_cell(binding->identity, source ? pp_unsigned_cell(source->hash) : values[i]);
        has_rows &= !argument->example || values[i].type != PP_NULL;
    }
    return has_rows;
}

// A join that comes back to its first arguments will go through the others again, too. If their
// reports did not all fit the cache, each would be dropped just before it is wanted.
static void notice_circling(pp_binding *binding) {
    if (!binding->first_identity) {
        binding->first_identity = binding->identity;
    } else if (binding->identity == binding->first_identity && !binding->is_circling) {
        binding->is_circling = true;
        binding->connection->cache.circling++;
    }
}

bool pp_bind(pp_binding *binding, const pp_cell *values) {
    const pp_context *ctx = &binding->connection->ctx;
    for (int i = 0; i < pp_argument_count(binding->table) && pp_ok(ctx); i++) {
        if (binding->table->arguments[i]->role == PP_NO_SOURCE) {
            if (binding->view && !pp_same_cell(binding->view->given[i], values[i]))
                leave_view(binding);
        } else if (!is_held(binding, i, values[i])) {
            leave_view(binding);
            hold_source(binding, i, values[i]);
        }
    }
    if (!binding->view && pp_ok(ctx)) {
        pp_view wanted = {.table = binding->table, .connection = binding->connection};
        if (describe_view(binding, values, &wanted)) {
            notice_circling(binding);
            binding->view = pp_enter_view(&wanted);
        }
    }
    return pp_ok(ctx);
}

void pp_set_argument_result(const pp_binding *binding, int position, sqlite3_context *result) {
    if (binding->holds[position].source)
        pp_set_source_result(binding->holds[position].source, result);
    else
        pp_set_result(binding->pool.ctx, result, binding->view->arguments[position]);
}
