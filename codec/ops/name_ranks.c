#include "ops/name_ranks.h"

#include "base/ranking.h"

static int compare_names(const void *items, uint32_t a, uint32_t b) {
    const pp_str *names = items;
    return pp_compare(names[a], names[b]);
}

uint32_t *pp_name_ranks(pp_pool *pool, const pp_names *names) {
    uint32_t *order = pp_sorted(pool, names->len, compare_names, names->at);
    uint32_t *ranks = pp_alloc(pool, names->len, sizeof *ranks);
    if (!order || !ranks)
        return NULL;
    for (uint32_t rank = 0; rank < names->len; rank++)
        ranks[order[rank]] = rank;
    pp_release(pool, order);
    return ranks;
}
