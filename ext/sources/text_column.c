#include "sources/text_column.h"

#include "base/buffer.h"
#include "base/index.h"

static pp_str *text_of_row(pp_text_column column, size_t row) {
    return (pp_str *)((char *)column.first + row * column.stride);
}

bool pp_own_text(pp_pool *pool, pp_text_column column) {
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_keys seen = pp_keys_in(&scratch, 2); // by address and length
    PP_VEC(size_t) starts = {0};            // in the copy, of each that was seen
    pp_buffer copy = pp_buffer_in(pool);
    uint32_t *numbers = pp_alloc(&scratch, column.rows, sizeof *numbers);
    for (size_t row = 0; row < column.rows && pp_proceed(pool->ctx, 16); row++) {
        pp_str text = *text_of_row(column, row);
        numbers[row] = pp_keys_add(&seen, (uint64_t[]){(uintptr_t)text.at, text.len});
        if (numbers[row] == starts.len && pp_push(&scratch, &starts, copy.len))
            pp_put(&copy, text);
    }
    for (size_t row = 0; row < column.rows && starts.at && pp_ok(pool->ctx); row++)
        text_of_row(column, row)->at = pp_contents(&copy).at + starts.at[numbers[row]];
    pp_pool_free(&scratch);
    return pp_ok(pool->ctx);
}
