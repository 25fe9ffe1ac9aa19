#include "engine/binding.h"

#include <stdlib.h>

// A view that has gathered more indexes than this is made anew, so that it does not grow for ever.
enum { MOST_INDEXES = 8 };

pp_binding *pp_binding_new(pp_connection *connection, const pp_table *table) {
    pp_binding *binding = malloc(sizeof *binding);
    if (binding)
        *binding = (pp_binding){connection, table, pp_pool_for(&connection->ctx, "a value"),
                                .scratch = pp_buffer_in(&binding->pool)};
    else
        pp_out_of_memory(&connection->ctx);
    return binding;
}

static void leave_view(pp_binding *binding) {
    if (binding->view && --binding->view->derived.users == 0 && !binding->view->source)
        pp_derived_free(&binding->view->derived);
    binding->view = NULL;
    pp_pool_free(&binding->pool);
    binding->scratch = pp_buffer_in(&binding->pool);
}

void pp_binding_free(pp_binding *binding) {
    leave_view(binding);
    for (int i = 0; i < PP_MAX_ARGUMENTS; i++)
        pp_let_go(binding->connection, &binding->holds[i]);
    if (binding->is_repeating && --binding->connection->cache.repeating_scans == 0)
        pp_cache_trim(&binding->connection->cache);
    free(binding);
}

static void hold_source(pp_binding *binding, int position, pp_cell value) {
    pp_connection *connection = binding->connection;
    pp_let_go(connection, &binding->holds[position]);
    if (pp_has_bytes(value))
        pp_hold_undecoded(connection, &binding->holds[position], value, PP_TO_QUERY);
    else if (value.type != PP_NULL)
        pp_fail_with_usage(&connection->ctx, binding->table, binding->table->arguments[position],
                           "must be a path, a glob, a BLOB or a store's profile, not a number");
}

static bool serves(const pp_derived *derived, const void *wanted) {
    const pp_view *view = (const pp_view *)derived;
    for (int i = 0; i < PP_MAX_ARGUMENTS; i++)
        if (!pp_same_cell(view->given[i], ((const pp_view *)wanted)->given[i]))
            return false;
    return view->indexes <= MOST_INDEXES &&
           pp_are_unchanged(view->connection, &derived->further_files);
}

static bool take_arguments(pp_view *view) {
    pp_pool *pool = &view->derived.pool;
    for (int i = 0; i < pp_argument_count(view->table) && pp_ok(pool->ctx); i++) {
        const pp_argument *argument = view->table->arguments[i];
        pp_cell *value = &view->given[i];
        if (pp_has_bytes(*value))
            value->bytes = pp_copy(pool, value->bytes);
        pp_cell fallback = argument->take ? argument->take(view, *value) : *value;
        view->arguments[i] = value->type == PP_NULL ? fallback : *value;
    }
    return pp_ok(pool->ctx);
}

static pp_view *make_view(const pp_view *wanted) {
    pp_context *ctx = &wanted->connection->ctx;
    pp_view *view = (pp_view *)pp_derived_new(ctx, wanted->table, sizeof *view);
    if (!view) {
        pp_blame_source(wanted->source);
        return NULL;
    }
    pp_derived derived = view->derived;
    *view = *wanted;
    view->derived = derived;
    view->derived.stands_alone = wanted->table->stands_alone;
    ctx->file_log = &view->derived.further_files;
    view->connection->report_warnings = &view->derived.warnings;
    if (take_arguments(view)) {
        view->table->open(view);
        pp_blame_source(view->base || view->table->blames_parts ? NULL : view->source);
    }
    ctx->file_log = NULL;
    view->connection->report_warnings = NULL;
    if (!pp_ok(ctx)) {
        pp_derived_free(&view->derived);
        return NULL;
    }
    if (view->derived.stands_alone) {
        view->source->is_reported_on = true;
        if (view->base)
            view->base->is_reported_on = true;
        view->base = NULL;
        view->profile = NULL;
    }
    return view;
}

// `wanted` has the table, the connection, the sources and the given arguments.
static pp_view *enter_view(const pp_view *wanted) {
    pp_view *view = wanted->source
                        ? (pp_view *)pp_take_derived(wanted->source, wanted->table, serves, wanted)
                        : NULL;
    if (!view && !(view = make_view(wanted)))
        return NULL;
    view->derived.users++;
    pp_use_derived(view->connection, view->source, &view->derived);
    return view;
}

static void select_view(pp_binding *binding, const pp_cell *values) {
    pp_view wanted = {.table = binding->table, .connection = binding->connection};
    binding->hash = 0;
    for (int i = 0; i < pp_argument_count(binding->table); i++) {
        const pp_argument *argument = binding->table->arguments[i];
        pp_source *source = binding->holds[i].source;
        if (argument->example && values[i].type == PP_NULL)
            return;
        if (source)
            *(argument->role == PP_BASE_SOURCE ? &wanted.base : &wanted.source) = source;
        wanted.given[i] = source ? pp_unsigned_cell(source->serial) : values[i];
        binding->hash =
            pp_hash_cell(binding->hash, source ? pp_unsigned_cell(source->hash) : values[i]);
    }
    // A join that comes back to its first arguments will go through the others again, too. If their
    // reports did not all fit the cache, each would be dropped just before it is wanted.
    if (!binding->first_hash) {
        binding->first_hash = binding->hash;
    } else if (binding->hash == binding->first_hash && !binding->is_repeating) {
        binding->is_repeating = true;
        binding->connection->cache.repeating_scans++;
    }
    binding->view = enter_view(&wanted);
}

bool pp_bind(pp_binding *binding, const pp_cell *values) {
    const pp_context *ctx = &binding->connection->ctx;
    for (int i = 0; i < pp_argument_count(binding->table) && pp_ok(ctx); i++) {
        if (binding->table->arguments[i]->role == PP_NO_SOURCE) {
            if (binding->view && !pp_same_cell(binding->view->given[i], values[i]))
                leave_view(binding);
        } else if (!binding->holds[i].source ||
                   !pp_is_key_of(binding->holds[i].source, values[i])) {
            leave_view(binding);
            hold_source(binding, i, values[i]);
        }
    }
    if (!binding->view && pp_ok(ctx))
        select_view(binding, values);
    return pp_ok(ctx);
}
