// Finding the rows that have given values in some columns, so that joins do not scan.
#ifndef PP_EXT_ENGINE_LOOKUP_H
#define PP_EXT_ENGINE_LOOKUP_H

#include "tables/table.h"

// Rows, in order: from `row` up to `end`, each followed by the next number or by chain[row].
typedef struct {
    size_t row, end;
    const uint32_t *chain;
} pp_rows;

static inline void pp_next_row(pp_rows *rows) {
    rows->row = rows->chain ? rows->chain[rows->row] : rows->row + 1;
}

// `keys` has a bit for each column, and `values` a cell for each bit, with text that spells a
// number converted if the column is numeric. Gives at least the rows that SQLite would find equal,
// or none on failure.
pp_rows pp_look_up(pp_view *view, unsigned keys, const pp_cell *values, pp_buffer *scratch);

// Whether it gives no other rows, so that SQLite need not check them.
bool pp_is_exact_lookup(const pp_table *table, unsigned keys);

#endif
