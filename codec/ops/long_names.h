// Many rows may share a few long names. These read such a name once, not once for each row.
#ifndef PP_OPS_LONG_NAMES_H
#define PP_OPS_LONG_NAMES_H

#include "ops/top.h"

// A set of names that knows a long one by its address.
typedef struct {
    pp_names names;
    pp_keys addresses;
    pp_indexes numbers; // by address
} pp_shared_names;

static inline pp_shared_names pp_shared_names_in(pp_pool *pool) {
    return (pp_shared_names){pp_names_in(pool), pp_keys_in(pool, 2), {0}};
}

// As pp_names_add().
uint32_t pp_shared_names_add(pp_shared_names *shared, pp_str name);

// Sets the ranks of the long names in `count` rows, which lie `stride` bytes apart.
void pp_rank_long_names(pp_context *ctx, void *rows, size_t count, size_t stride);

#endif
