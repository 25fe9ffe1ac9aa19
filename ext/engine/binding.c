#include "engine/binding.h"

#include <stdlib.h>

#include "model/types.h"

pp_binding *pp_binding_new(pp_connection *connection, const pp_table *table) {
    pp_binding *binding = malloc(sizeof *binding);
    if (!binding) {
        pp_out_of_memory(&connection->ctx);
        return NULL;
    }
    *binding = (pp_binding){connection, table, pp_pool_for(&connection->ctx, "a value"),
                            .scratch = pp_buffer_in(&binding->pool),
                            .is_sandboxed = connection->is_sandboxed};
    return binding;
}

// A view of one profile is kept with it. Any other is the binding's own.
static bool is_shared(const pp_view *view) {
    return view->source && !view->base;
}

static void leave_view(pp_binding *binding) {
    pp_view *view = binding->view;
    if (view && --view->derived.users == 0 && !is_shared(view))
        pp_derived_free(&view->derived);
    binding->view = NULL;
    binding->is_bound = false;
}

void pp_binding_free(pp_binding *binding) {
    leave_view(binding);
    for (int i = 0; i < PP_MAX_ARGUMENTS; i++)
        pp_let_go(binding->connection, &binding->arguments[i].hold);
    pp_pool_free(&binding->pool);
    free(binding);
}

// SQLite puts different BLOBs at one address. So an address only stands for the bytes if they are
// ours, or a parameter's.
static bool is_unchanged(const pp_bound_argument *argument, pp_cell value) {
    pp_cell held = argument->value;
    if (value.type == PP_BLOB && held.type == PP_BLOB && value.bytes.len == held.bytes.len &&
        (value.bytes.at == held.bytes.at || (value.is_bound && value.bytes.at == argument->bound)))
        return true;
    return pp_same_cell(held, value);
}

static void take_source(pp_binding *binding, int position, pp_cell value) {
    pp_connection *connection = binding->connection;
    pp_bound_argument *argument = &binding->arguments[position];
    if (argument->hold.source && is_unchanged(argument, value))
        return;
    pp_let_go(connection, &argument->hold);
    argument->value = pp_null_cell();
    if (value.type == PP_INTEGER || value.type == PP_REAL) {
        pp_fail_with_usage(&connection->ctx, binding->table, binding->table->arguments[position],
                           "must be a path, a glob or a BLOB, not a number");
    } else if (value.type != PP_NULL &&
               pp_hold_source(connection, &argument->hold, value, PP_TO_QUERY)) {
        argument->value = argument->hold.source->key;
        argument->bound = value.is_bound ? value.bytes.at : NULL;
    }
}

static void take_arguments(pp_binding *binding, const pp_cell *values) {
    pp_pool_free(&binding->pool);
    binding->scratch = pp_buffer_in(&binding->pool);
    binding->identity = 0;
    for (int i = 0; i < pp_argument_count(binding->table) && pp_ok(binding->pool.ctx); i++) {
        pp_bound_argument *argument = &binding->arguments[i];
        pp_cell value = values[i];
        if (pp_is_source(binding->table->arguments[i])) {
            take_source(binding, i, value);
            value = pp_unsigned_cell(argument->hold.source ? argument->hold.source->hash : 0);
        } else {
            argument->value = value;
            if (pp_has_bytes(value))
                argument->value.bytes = pp_copy(&binding->pool, value.bytes);
        }
        binding->identity = pp_has_bytes(value)
                                ? pp_hash_bytes(binding->identity, value.bytes.at, value.bytes.len)
                                : pp_hash_word(binding->identity,
                                               value.type ? (uint64_t)value.integer : UINT64_MAX);
    }
}

static const pp_bound_argument *argument_of(const pp_binding *binding, pp_argument wanted) {
    static const pp_bound_argument none = {0};
    for (int i = 0; i < PP_MAX_ARGUMENTS; i++)
        if (binding->table->arguments[i] == wanted)
            return &binding->arguments[i];
    return &none;
}

static bool has_null_source(const pp_binding *binding) {
    for (int i = 0; i < pp_argument_count(binding->table); i++)
        if (pp_is_required(binding->table->arguments[i]) &&
            binding->arguments[i].value.type == PP_NULL)
            return true;
    return false;
}

// Fills in what the arguments mean.
static bool describe_view(const pp_binding *binding, pp_view *view) {
    pp_context *ctx = binding->pool.ctx;
    pp_cell pattern = argument_of(binding, PP_PATTERN)->value;
    pp_cell granularity = argument_of(binding, PP_GRANULARITY)->value;
    *view = (pp_view){.table = binding->table,
                      .connection = binding->connection,
                      .base = argument_of(binding, PP_BASE)->hold.source,
                      .source = argument_of(binding, PP_PROFILE)->hold.source};
    if (!view->source) {
        view->pattern = pattern.bytes;
        return pattern.type == PP_TEXT ||
               pp_fail_with_usage(ctx, view->table, PP_PATTERN, "must be text");
    }
    view->profile = view->source->profile;
    view->type = pp_source_type(view->source, argument_of(binding, PP_SAMPLE_TYPE)->value);
    if (granularity.type == PP_TEXT)
        pp_granularity_named(ctx, granularity.bytes, &view->granularity);
    else if (granularity.type != PP_NULL)
        pp_fail(ctx, PP_BAD_ARGUMENT, "granularity must be a name, such as 'lines'");
    pp_blame_source(view->source);
    if (view->base && pp_ok(ctx)) {
        view->base_type = pp_matching_type(ctx, view->base->profile, view->profile, view->type);
        pp_blame_source(view->base);
    }
    return pp_ok(ctx);
}

static pp_view *find_view(const pp_view *wanted) {
    for (pp_derived *each = wanted->source->derived; each; each = each->next) {
        pp_view *view = (pp_view *)each;
        if (view->table == wanted->table && view->type == wanted->type &&
            view->granularity == wanted->granularity)
            return view;
    }
    return NULL;
}

static pp_view *open_view(const pp_view *wanted) {
    pp_pool pool = pp_pool_for(&wanted->connection->ctx, "the report");
    pp_view *view = pp_alloc(&pool, 1, sizeof *view);
    if (view) {
        *view = *wanted;
        view->derived.pool = pool;
        if (view->profile)
            view->unit = pp_repair(&view->derived.pool, pp_type_unit(view->profile, view->type));
        view->table->open(view);
    }
    if (pp_ok(pool.ctx))
        return view;
    if (view)
        pp_derived_free(&view->derived);
    if (is_shared(wanted))
        pp_blame_source(wanted->source);
    return NULL;
}

static void enter_view(pp_binding *binding) {
    pp_view wanted;
    if (!describe_view(binding, &wanted))
        return;
    pp_view *view = is_shared(&wanted) ? find_view(&wanted) : NULL;
    if (!view && wanted.source)
        pp_source_make_room(wanted.source);
    if (!view && !(view = open_view(&wanted)))
        return;
    if (is_shared(view))
        pp_source_keep(view->source, &view->derived);
    view->derived.users++;
    binding->view = view;
}

bool pp_bind(pp_binding *binding, const pp_cell *values) {
    bool is_same = binding->is_bound;
    for (int i = 0; is_same && i < PP_MAX_ARGUMENTS && binding->table->arguments[i]; i++)
        is_same = is_unchanged(&binding->arguments[i], values[i]);
    if (is_same)
        return true;
    leave_view(binding);
    take_arguments(binding, values);
    if (pp_ok(binding->pool.ctx) && !has_null_source(binding))
        enter_view(binding);
    binding->is_bound = pp_ok(binding->pool.ctx);
    return binding->is_bound;
}

// The type's name; but its position if the name would lead to an earlier type.
static pp_cell default_type_cell(pp_binding *binding) {
    const pp_view *view = binding->view;
    pp_str name = pp_type_name(view->profile, view->type);
    if (view->type == PP_NONE)
        return pp_null_cell();
    if (pp_find_type(view->profile, name) != view->type)
        return pp_integer_cell(view->type);
    binding->scratch.len = 0;
    return pp_repaired_cell(&binding->scratch, name);
}

void pp_set_argument_result(pp_binding *binding, int position, sqlite3_context *result) {
    const pp_bound_argument *argument = &binding->arguments[position];
    if (argument->hold.source) {
        pp_set_source_result(argument->hold.source, result);
        return;
    }
    pp_cell value = argument->value;
    if (value.type == PP_NULL)
        value = binding->table->arguments[position] == PP_SAMPLE_TYPE
                    ? default_type_cell(binding)
                    : pp_text_cell(pp_cstr(pp_granularity_name(binding->view->granularity)));
    pp_set_result(binding->pool.ctx, result, value);
}
