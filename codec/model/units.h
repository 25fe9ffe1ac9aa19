// Values in the units that people read.
#ifndef PP_MODEL_UNITS_H
#define PP_MODEL_UNITS_H

#include "base/buffer.h"

// Appends a finite `value` as pprof prints it: 1.25s, 910ms, 3.50MB, or 42 if the unit is unknown.
void pp_put_human(pp_buffer *out, double value, pp_str unit);

// The units of a count that was multiplied by 1000^scale to make it whole, by scale.
enum { PP_COUNT_SCALES = 4 };
extern const char *const pp_count_units[PP_COUNT_SCALES];

// How many nanoseconds the unit is; 0 if it is not a unit of time.
double pp_unit_nanoseconds(pp_str unit);

#endif
