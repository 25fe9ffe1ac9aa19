#include "ops/weight.h"

#include <float.h>
#include <math.h>

// Bits of a weight below 2^-MAX_SHIFT could not change a total by 1.
enum { MAX_SHIFT = 126 };

bool pp_real_weight(pp_context *ctx, double real, pp_weight *weight) {
    if (!(fabs(real) < 0x1p63))
        return pp_fail(ctx, PP_BAD_ARGUMENT, "the weight is too large");
    int exponent;
    frexp(real, &exponent);
    int shift = exponent >= DBL_MANT_DIG ? 0 : DBL_MANT_DIG - exponent;
    weight->shift = shift < MAX_SHIFT ? shift : MAX_SHIFT;
    weight->mantissa = (int64_t)ldexp(real, weight->shift);
    return true;
}

int64_t pp_weigh(pp_context *ctx, int64_t value, pp_weight weight, uint64_t *remainder) {
    pp_sum product = (pp_sum)value * weight.mantissa;
    if (weight.shift == 0)
        return pp_narrow(ctx, product);
    uint64_t fraction = (uint64_t)((pp_uint128)product << (128 - weight.shift) >> 64);
    bool carry = __builtin_add_overflow(*remainder, fraction, remainder);
    return pp_narrow(ctx, (product >> weight.shift) + carry);
}
