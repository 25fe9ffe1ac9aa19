#include "ops/long_names.h"

uint32_t pp_shared_names_add(pp_shared_names *shared, pp_str name) {
    if (name.len < PP_LONG_NAME_BYTES)
        return pp_names_add(&shared->names, name);
    pp_pool *pool = shared->names.pool;
    uint32_t address = pp_keys_add(&shared->addresses, (uint64_t[]){(uintptr_t)name.at, name.len});
    if (address == shared->numbers.len && pp_proceed(pool->ctx, name.len))
        pp_push(pool, &shared->numbers, pp_names_add(&shared->names, name));
    return pp_ok(pool->ctx) ? shared->numbers.at[address] : PP_NONE;
}
