#include "sources/text_column.h"

#include "base/index.h"

static pp_str *text_of_row(pp_text_column column, size_t row) {
    return (pp_str *)((char *)column.first + row * column.stride);
}

// The copy is made at its exact size: growing it would leave holes among the cache's lasting
// blocks.
bool pp_own_text(pp_pool *pool, pp_text_column column) {
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_keys seen = pp_keys_in(&scratch, 2); // by address and length
    PP_VEC(size_t) starts = {0};            // in the copy, of each that was seen
    size_t size = 0;
    uint32_t *numbers = pp_alloc(&scratch, column.rows, sizeof *numbers);
    for (size_t row = 0; row < column.rows && pp_proceed(pool->ctx, 16); row++) {
        pp_str text = *text_of_row(column, row);
        numbers[row] = pp_keys_add(&seen, (uint64_t[]){(uintptr_t)text.at, text.len});
        if (numbers[row] == starts.len && pp_push(&scratch, &starts, size))
            size += text.len;
    }
    char *copy = pp_alloc(pool, size, 1);
    for (size_t row = 0, copied = 0; row < column.rows && starts.at && copy; row++) {
        pp_str *text = text_of_row(column, row);
        if (numbers[row] == copied)
            memcpy(copy + starts.at[copied++], text->at, text->len);
        text->at = copy + starts.at[numbers[row]];
    }
    pp_pool_free(&scratch);
    return pp_ok(pool->ctx);
}
