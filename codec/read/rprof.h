// What R's Rprof() writes: a header, then a line for each tick with its calls, innermost first.
#ifndef PP_READ_RPROF_H
#define PP_READ_RPROF_H

#include "read/format.h"

extern const pp_format pp_rprof_format;

#endif
