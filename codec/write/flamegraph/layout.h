// Which boxes a flame graph has, and where. Nothing here knows of SVG.
#ifndef PP_WRITE_FLAMEGRAPH_LAYOUT_H
#define PP_WRITE_FLAMEGRAPH_LAYOUT_H

#include "write/flamegraph/flamegraph.h"

enum { PP_MAX_BOXES = 50000 };

// A box's width is the sum of the absolute flat values at and below its node, so that children fit
// their parent whatever their signs.
typedef struct {
    double x, width; // as fractions of the graph's width
    uint32_t node;
    uint32_t twin; // the node of the same stack in the other tree, or PP_NONE
} pp_box;

// The boxes of one tree: depth first, each child starting where its elder sibling ends.
typedef struct {
    const pp_tree *tree;
    uint32_t type;
    double total; // what percentages are of
    double whole; // the value that a box as wide as the graph would stand for
    PP_VEC(pp_box) boxes;
} pp_flame;

typedef struct {
    pp_flame profile;
    // The stacks that only the base has, and their callers. They stand to the right of the profile,
    // and equal shares are equally wide in both. Zeroed if there is no base.
    pp_flame gone;
    size_t left_out;
    uint32_t rows;
    bool has_negatives;
} pp_flame_layout;

// `base` may be NULL.
bool pp_lay_out_flames(pp_pool *pool, const pp_flame_input *profile, const pp_flame_input *base,
                       pp_flame_layout *layout);

static inline double pp_flame_percent(const pp_flame *flame, double value) {
    return flame->total > 0 ? 100 * value / flame->total : 0;
}

#endif
