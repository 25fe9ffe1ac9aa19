// Scaling sample values, exactly.
#ifndef PP_OPS_WEIGHT_H
#define PP_OPS_WEIGHT_H

#include "base/number.h"

// The number mantissa / 2^shift.
typedef struct {
    int64_t mantissa;
    int shift;
} pp_weight;

static inline pp_weight pp_whole_weight(int64_t weight) {
    return (pp_weight){weight, 0};
}

// Fails if `real` is not finite, or too large for any product to fit.
bool pp_real_weight(pp_context *ctx, double real, pp_weight *weight);

// What a run of products starts with: one half, so that their total is rounded to the nearest.
#define PP_FIRST_REMAINDER ((uint64_t)1 << 63)

// value × weight as a whole number. The fraction, in 2^-64ths, is carried in `remainder`.
int64_t pp_weigh(pp_context *ctx, int64_t value, pp_weight weight, uint64_t *remainder);

#endif
