// Where a flame graph's boxes are before any zoom. Nothing here knows of SVG.
#ifndef PP_WRITE_FLAMEGRAPH_LAYOUT_H
#define PP_WRITE_FLAMEGRAPH_LAYOUT_H

#include "write/flamegraph/calls.h"

typedef struct {
    const pp_flame_call *call;
    int left, right; // in pixels
    // Above 0 for the boxes on the right: the call paths that only the base has, and their callers.
    // It is the weight of those paths. Equal shares are equally wide on both sides.
    double gone;
} pp_box;

typedef PP_VEC(pp_box) pp_boxes;

// The boxes that cover the middle of a pixel when the graph is `pixels` wide, depth first.
pp_boxes pp_lay_out_flame(pp_pool *pool, const pp_flame *flame, int pixels);

static inline uint32_t pp_box_name(const pp_box *box) {
    return box->gone > 0 && box->call->depth == 0 ? PP_GONE_NAME : box->call->name;
}

#endif
