#include "write/flamegraph/layout.h"

#include <math.h>

// For each call, the base's weight in the paths at and below it that the profile lacks.
static double *weigh_gone(pp_pool *pool, const pp_flame *flame) {
    double *gone = pp_alloc_zeroed(pool, flame->calls.len, sizeof *gone);
    for (size_t i = flame->calls.len; gone && i-- > 0;) {
        const pp_flame_call *call = &flame->calls.at[i];
        if (call->sides[PP_PROFILE_SIDE].weight == 0)
            gone[i] = call->sides[PP_BASE_SIDE].weight;
        if (i > 0)
            gone[call->parent] += gone[i];
    }
    return gone;
}

// Adds the boxes of the profile, or those of `gone`, from `x` on, at `scale` pixels to a weight
// of 1.
static void place(pp_pool *pool, const pp_flame *flame, const double *gone, double x, double scale,
                  pp_boxes *boxes) {
    double *next_x = pp_alloc(pool, flame->rows + 1, sizeof *next_x); // by depth
    if (!next_x)
        return;
    next_x[0] = x;
    for (size_t i = 0; i < flame->calls.len && pp_proceed(pool->ctx, 1); i++) {
        const pp_flame_call *call = &flame->calls.at[i];
        double left = next_x[call->depth + 1] = next_x[call->depth];
        next_x[call->depth] += scale * (gone ? gone[i] : call->sides[PP_PROFILE_SIDE].weight);
        pp_box box = {call, (int)lround(left), (int)lround(next_x[call->depth]),
                      gone ? gone[i] : 0};
        if (box.right > box.left)
            pp_push(pool, boxes, box);
    }
}

pp_boxes pp_lay_out_flame(pp_pool *pool, const pp_flame *flame, int pixels) {
    pp_boxes boxes = {0};
    const double *gone = weigh_gone(pool, flame);
    if (!gone)
        return boxes;
    double whole = flame->calls.at[0].sides[PP_PROFILE_SIDE].weight;
    double base_whole = flame->calls.at[0].sides[PP_BASE_SIDE].weight;
    double gone_share = gone[0] > 0 ? gone[0] / base_whole : 0;
    if (whole > 0)
        place(pool, flame, NULL, 0, pixels / (1 + gone_share) / whole, &boxes);
    if (gone_share > 0) {
        double x = whole > 0 ? pixels / (1 + gone_share) : 0;
        place(pool, flame, gone, x, (pixels - x) / gone[0], &boxes);
    }
    return boxes;
}
