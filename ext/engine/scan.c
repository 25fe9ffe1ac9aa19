// Stepping through a view's rows.
#include <stdlib.h>

#include "engine/binding.h"
#include "engine/vtab.h"

struct pp_scan {
    sqlite3_vtab_cursor base;
    pp_binding *binding; // NULL until it is first filtered
    bool is_heir;        // and has not been filtered since
    pp_rows rows;
    size_t long_text_bytes; // given since it was last filtered
};

int pp_scan_open(sqlite3_vtab *table, sqlite3_vtab_cursor **opened) {
    struct pp_scan *scan = calloc(1, sizeof *scan);
    if (!scan)
        return SQLITE_NOMEM;
    ((pp_vtab *)table)->unstarted = scan;
    *opened = &scan->base;
    return SQLITE_OK;
}

// A correlated subquery opens a new scan for every outer row, and then closes the old one. The
// new one inherits the binding, and so neither looks at the file again nor compares a BLOB. But the
// heir may be another statement's, so nothing passes into the sandbox from before it.
int pp_scan_close(sqlite3_vtab_cursor *base) {
    struct pp_scan *scan = (struct pp_scan *)base;
    pp_vtab *vtab = (pp_vtab *)base->pVtab;
    struct pp_scan *heir = vtab->unstarted;
    vtab->unstarted = NULL;
    if (heir && heir != scan && scan->binding &&
        scan->binding->is_sandboxed == !vtab->connection->ctx.may_open) {
        heir->binding = scan->binding;
        heir->is_heir = true;
    } else if (scan->binding) {
        pp_binding_free(scan->binding);
    }
    free(scan);
    return SQLITE_OK;
}

static bool gather_arguments(const pp_vtab *vtab, pp_plan plan, sqlite3_value **argv,
                             pp_cell *values) {
    pp_context *ctx = &vtab->connection->ctx;
    for (int i = 0; i < vtab->arguments; i++) {
        values[i] = plan.given >> i & 1 ? pp_cell_of(ctx, *argv++) : vtab->literals[i];
        if (i >= vtab->fixed && !(plan.given >> i & 1) && vtab->table->arguments[i]->example)
            return pp_fail_with_usage(ctx, vtab->table, vtab->table->arguments[i], "is missing");
    }
    return pp_ok(ctx);
}

// So that a large BLOB that is bound to a parameter is not compared again for every outer row.
static void note_parameters(pp_binding *binding, pp_plan plan, sqlite3_value **argv,
                            const pp_cell *values) {
    enum { LARGE_BYTES = 16 << 10 };
    for (int i = 0; plan.given >> i; argv += plan.given >> i & 1, i++) {
        const pp_source *source = plan.given >> i & 1 ? binding->holds[i].source : NULL;
        if (source && values[i].type == PP_BLOB && values[i].bytes.len >= LARGE_BYTES &&
            !binding->parameters[i] && pp_is_parameter(*argv, source->key.bytes)) {
            binding->parameters[i] = values[i].bytes.at;
            binding->statement = pp_running_statements(binding->connection->db);
        }
    }
}

// An heir may be another statement's, by which time the parameters may be gone.
static void check_inheritance(pp_binding *binding) {
    if (binding->statement && binding->statement != pp_running_statements(binding->connection->db))
        memset((void *)binding->parameters, 0, sizeof binding->parameters);
}

static pp_rows find_rows(pp_binding *binding, unsigned keys, sqlite3_value **argv) {
    pp_context *ctx = binding->pool.ctx;
    pp_cell values[PP_MAX_COLUMNS];
    size_t count = 0;
    for (int column = 0; keys >> column; column++) {
        if (!(keys >> column & 1))
            continue;
        pp_cell_type type = binding->table->columns[column].type;
        values[count] = type == PP_INTEGER || type == PP_REAL ? pp_numeric_cell_of(ctx, argv[count])
                                                              : pp_cell_of(ctx, argv[count]);
        if (values[count++].type == PP_NULL)
            return (pp_rows){0};
    }
    return keys ? pp_look_up(binding->view, keys, values, &binding->scratch)
                : (pp_rows){.end = binding->view->rows};
}

int pp_scan_filter(sqlite3_vtab_cursor *base, int number, const char *unused, int argc,
                   sqlite3_value **argv) {
    (void)unused;
    struct pp_scan *scan = (struct pp_scan *)base;
    pp_vtab *vtab = (pp_vtab *)base->pVtab;
    pp_plan plan = pp_numbered_plan(number);
    pp_cell values[PP_MAX_ARGUMENTS] = {0};
    bool is_repeated = scan->binding != NULL;
    vtab->unstarted = NULL;
    scan->rows = (pp_rows){0};
    scan->long_text_bytes = 0;
    if (!is_repeated)
        scan->binding = pp_binding_new(vtab->connection, vtab->table);
    else if (scan->is_heir)
        check_inheritance(scan->binding);
    scan->is_heir = false;
    pp_binding *binding = scan->binding;
    if (binding && gather_arguments(vtab, plan, argv, values) && pp_bind(binding, values) &&
        binding->view) {
        if (is_repeated && plan.renews)
            note_parameters(binding, plan, argv, values);
        scan->rows = find_rows(binding, plan.keys, argv + argc - __builtin_popcount(plan.keys));
        pp_blame_view(binding->view);
    }
    return pp_take_error(&vtab->connection->ctx, &vtab->base.zErrMsg);
}

int pp_scan_next(sqlite3_vtab_cursor *base) {
    pp_next_row(&((struct pp_scan *)base)->rows);
    return SQLITE_OK;
}

int pp_scan_eof(sqlite3_vtab_cursor *base) {
    const pp_rows *rows = &((struct pp_scan *)base)->rows;
    return rows->row >= rows->end;
}

int pp_scan_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
    struct pp_scan *scan = (struct pp_scan *)base;
    const pp_vtab *vtab = (const pp_vtab *)base->pVtab;
    pp_binding *binding = scan->binding;
    if (column >= vtab->columns) {
        pp_set_argument_result(binding, column - vtab->columns, result);
        return SQLITE_OK;
    }
    binding->scratch.len = 0;
    pp_cell cell = vtab->table->cell(binding->view, scan->rows.row, column, &binding->scratch);
    pp_charge_long_text(binding->pool.ctx, &scan->long_text_bytes, cell);
    if (!pp_ok(binding->pool.ctx))
        pp_blame_view(binding->view);
    pp_set_result(binding->pool.ctx, result, cell);
    return SQLITE_OK;
}

// When an OR names several sources, SQLite takes rows with equal rowids for the same row.
int pp_scan_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
    const struct pp_scan *scan = (const struct pp_scan *)base;
    *rowid = (sqlite3_int64)(scan->binding->identity >> 2) + (sqlite3_int64)scan->rows.row;
    return SQLITE_OK;
}
