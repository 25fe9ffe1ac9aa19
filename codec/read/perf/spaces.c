#include "read/perf/spaces.h"

enum { BITS = 64 };

// Makes `*link` lead to a node that may be changed. There must be room for one more.
static struct pp_space_node *own(pp_spaces *spaces, uint32_t *link) {
    if (*link == 0 || *link < spaces->shared) {
        spaces->nodes.at[spaces->nodes.len] = spaces->nodes.at[*link];
        *link = (uint32_t)spaces->nodes.len++;
    }
    return &spaces->nodes.at[*link];
}

void pp_mark_range(pp_spaces *spaces, pp_space *space, uint64_t first, uint64_t last,
                   uint32_t mark) {
    if (spaces->nodes.len == 0)
        pp_push(spaces->pool, &spaces->nodes, (struct pp_space_node){0});
    space->newest = mark;
    while (pp_proceed(spaces->pool->ctx, BITS) &&
           pp_reserve(spaces->pool, &spaces->nodes, BITS + 1)) {
        // Goes down to the largest node that starts at `first` and ends within the range.
        struct pp_space_node *node = own(spaces, &space->root);
        uint64_t span = UINT64_MAX; // how many addresses the node has, less 1
        for (; (first & span) != 0 || span > last - first; span >>= 1)
            node = own(spaces, &node->halves[(first & span) > span >> 1]);
        node->mark = mark;
        if (span == last - first)
            return;
        first += span + 1;
    }
}

uint32_t pp_mark_at(const pp_spaces *spaces, pp_space space, uint64_t address) {
    uint32_t mark = 0;
    for (uint32_t at = space.root; at != 0; address <<= 1) {
        const struct pp_space_node *node = &spaces->nodes.at[at];
        mark = node->mark > mark ? node->mark : mark;
        at = node->halves[address >> (BITS - 1)];
    }
    return mark;
}
