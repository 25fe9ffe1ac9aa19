// Finding the rows that have a given value in a column, so that joins do not scan.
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

// `value` has the column's type. No rows on failure.
pp_rows pp_look_up(pp_view *view, int column, pp_cell value, pp_buffer *scratch);

#endif
