#include "ops/long_names.h"

#include "ops/name_ranks.h"

enum { LONG_NAME_BYTES = 1024 };

uint32_t pp_shared_names_add(pp_shared_names *shared, pp_str name) {
    if (name.len < LONG_NAME_BYTES)
        return pp_names_add(&shared->names, name);
    pp_pool *pool = shared->names.pool;
    uint32_t address = pp_keys_add(&shared->addresses, (uint64_t[]){(uintptr_t)name.at, name.len});
    if (address == shared->numbers.len && pp_proceed(pool->ctx, name.len))
        pp_push(pool, &shared->numbers, pp_names_add(&shared->names, name));
    return pp_ok(pool->ctx) ? shared->numbers.at[address] : PP_NONE;
}

static pp_top_row *row_at(void *rows, size_t offset) {
    return (pp_top_row *)((char *)rows + offset);
}

// The name's number plus 1, or 0 if it is short.
static uint32_t number_if_long(pp_shared_names *shared, pp_str name) {
    return name.len < LONG_NAME_BYTES ? 0 : pp_shared_names_add(shared, name) + 1;
}

void pp_rank_long_names(pp_context *ctx, void *rows, size_t count, size_t stride) {
    pp_pool scratch = pp_pool_for(ctx, "the report");
    pp_shared_names shared = pp_shared_names_in(&scratch);
    for (size_t i = 0; i < count; i++) {
        pp_top_row *row = row_at(rows, i * stride);
        row->name_rank = number_if_long(&shared, row->name);
        row->filename_rank = number_if_long(&shared, row->filename);
    }
    const uint32_t *ranks = shared.names.len > 0 ? pp_name_ranks(&scratch, &shared.names) : NULL;
    for (size_t i = 0; ranks && i < count; i++) {
        pp_top_row *row = row_at(rows, i * stride);
        row->name_rank = row->name_rank ? ranks[row->name_rank - 1] + 1 : 0;
        row->filename_rank = row->filename_rank ? ranks[row->filename_rank - 1] + 1 : 0;
    }
    pp_pool_free(&scratch);
}
