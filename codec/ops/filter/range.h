// A number or a range that numeric labels are compared with: 16, 4kb:, :2s, 1ms:1.5s.
#ifndef PP_OPS_FILTER_RANGE_H
#define PP_OPS_FILTER_RANGE_H

#include "base/number.h"
#include "model/units.h"

typedef struct {
    bool is_set;
    pp_sum thousandths;
    pp_str unit;        // if empty, that of the labels
    pp_factors factors; // of this unit, and of the labels'
} pp_bound;

typedef struct {
    pp_bound low, high; // both included
} pp_range;

// False if `text` is not one.
bool pp_parse_range(pp_str text, pp_range *range);

// Sets the unit of the values to come. False if they cannot be compared with the range.
bool pp_range_takes_unit(pp_range *range, pp_str unit);

bool pp_range_holds(const pp_range *range, int64_t value);

#endif
