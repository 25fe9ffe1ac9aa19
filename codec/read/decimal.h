// Numbers such as 7, -12.5 and 1e-10, read digit by digit: a double would round, and strtod()
// depends on the locale.
#ifndef PP_READ_DECIMAL_H
#define PP_READ_DECIMAL_H

#include "base/number.h"
#include "base/text.h"

enum { PP_MAX_PLACES = 9 };

typedef struct {
    bool is_negative;
    uint64_t whole;    // UINT64_MAX if it is near that or above
    uint64_t fraction; // the first PP_MAX_PLACES + 1 places, which is enough to round by
    size_t places;     // after the point, up to the last that is not 0
} pp_decimal;

// Whether all of `text` is -?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?
bool pp_parse_decimal(pp_str text, pp_decimal *number);

// The absolute value times 10^places, rounded to nearest with halves going up.
pp_sum pp_scaled_magnitude(const pp_decimal *number, size_t places);

#endif
