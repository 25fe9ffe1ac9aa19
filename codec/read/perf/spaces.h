// Address spaces, in which the newest mapping hides older ones, and of which a copy costs nothing.
//
// A space is a binary tree over the bits of an address. A range is marked on the few nodes that
// cover it exactly, and the highest mark on the way to an address wins. Copies share their nodes.
#ifndef PP_READ_PERF_SPACES_H
#define PP_READ_PERF_SPACES_H

#include "base/pool.h"

// Empty when zeroed. Two spaces with the same `newest` are equal.
typedef struct {
    uint32_t root;
    uint32_t newest; // mark
} pp_space;

// Start with `pool` alone.
typedef struct {
    pp_pool *pool;
    PP_VEC(struct pp_space_node {
        uint32_t halves[2];
        uint32_t mark;
    })
    nodes;         // node 0 is the empty tree
    size_t shared; // the nodes before this one may be in several spaces, and must not change
} pp_spaces;

// Marks the addresses `first` to `last`. `mark` is above 0, and above any given before.
void pp_mark_range(pp_spaces *spaces, pp_space *space, uint64_t first, uint64_t last,
                   uint32_t mark);

// The newest mark on `address`, or 0.
uint32_t pp_mark_at(const pp_spaces *spaces, pp_space space, uint64_t address);

static inline pp_space pp_copy_space(pp_spaces *spaces, pp_space space) {
    spaces->shared = spaces->nodes.len;
    return space;
}

#endif
