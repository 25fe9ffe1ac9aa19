#include "engine/lookup.h"

// A column's distinct values, each with a chain of its rows. The values stay in the table.
struct pp_lookup {
    pp_index index;
    pp_indexes first_rows;
    uint32_t *chain;
};

static pp_cell cell_at(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    scratch->len = 0;
    return view->table->cell(view, row, column, scratch);
}

// Where the first row with this value is kept, or NULL.
static uint32_t *first_row_of(pp_view *view, const struct pp_lookup *lookup, int column,
                              pp_cell value, pp_buffer *scratch) {
    pp_probe probe =
        pp_index_probe(&lookup->index, pp_hash_cell(view->connection->ctx.seed, value));
    for (uint32_t i; pp_probe_next(&probe, &i);)
        if (pp_same_cell(cell_at(view, lookup->first_rows.at[i], column, scratch), value))
            return &lookup->first_rows.at[i];
    return NULL;
}

// Goes backwards, so that each chain comes out in row order.
static void index_rows(pp_pool *pool, pp_view *view, int column, struct pp_lookup *lookup,
                       pp_buffer *scratch) {
    pp_buffer text = pp_buffer_in(pool);
    size_t long_text_bytes = 0;
    for (size_t row = view->rows; row-- > 0 && pp_proceed(pool->ctx, 8 + text.len);) {
        pp_cell value = cell_at(view, row, column, &text);
        if (value.type == PP_NULL || !pp_charge_long_text(pool->ctx, &long_text_bytes, value))
            continue;
        uint32_t *first = first_row_of(view, lookup, column, value, scratch);
        lookup->chain[row] = first ? *first : PP_NONE;
        if (first)
            *first = (uint32_t)row;
        else if (pp_push(pool, &lookup->first_rows, (uint32_t)row))
            pp_index_add(pool, &lookup->index, pp_hash_cell(view->connection->ctx.seed, value),
                         lookup->first_rows.len - 1);
    }
    pp_release(pool, text.at);
}

static struct pp_lookup *build_lookup(pp_view *view, int column, pp_buffer *scratch) {
    pp_pool pool = pp_pool_for(&view->connection->ctx, "an index of the table");
    struct pp_lookup *lookup = pp_alloc_zeroed(&pool, 1, sizeof *lookup);
    if (lookup && (lookup->chain = pp_alloc(&pool, view->rows, sizeof *lookup->chain)))
        index_rows(&pool, view, column, lookup, scratch);
    if (!pp_ok(pool.ctx)) {
        pp_pool_free(&pool);
        return NULL;
    }
    pp_pool_move(&view->derived.pool, &pool);
    return lookup;
}

// How many rows of an ascending column are below `value`.
static size_t rows_below(pp_view *view, int column, int64_t value, bool or_equal,
                         pp_buffer *scratch) {
    size_t low = 0;
    for (size_t high = view->rows; low < high;) {
        size_t middle = low + (high - low) / 2;
        int64_t found = cell_at(view, middle, column, scratch).integer;
        if (found < value || (or_equal && found == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pp_rows pp_look_up(pp_view *view, int column, pp_cell value, pp_buffer *scratch) {
    pp_access access = view->table->columns[column].access;
    if (access == PP_BY_ORDER)
        return (pp_rows){.row = rows_below(view, column, value.integer, false, scratch),
                         .end = rows_below(view, column, value.integer, true, scratch)};
    if (access == PP_BY_ROW_NUMBER || access == PP_BY_UNIQUE_ID) {
        // Most files number their ids in order, and then need no index.
        size_t row = (size_t)value.integer - 1;
        if (row < view->rows && cell_at(view, row, column, scratch).integer == value.integer)
            return (pp_rows){.row = row, .end = row + 1};
        if (access == PP_BY_ROW_NUMBER)
            return (pp_rows){0};
    }
    if (!view->lookups[column] && !(view->lookups[column] = build_lookup(view, column, scratch)))
        return (pp_rows){0};
    const uint32_t *first = first_row_of(view, view->lookups[column], column, value, scratch);
    return first ? (pp_rows){*first, view->rows, view->lookups[column]->chain} : (pp_rows){0};
}
