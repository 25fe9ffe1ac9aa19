// The recordings of Linux perf.
#ifndef PP_READ_PERF_PERF_H
#define PP_READ_PERF_PERF_H

#include "read/format.h"

extern const pp_format pp_perf_format;        // perf.data, in file or pipe mode
extern const pp_format pp_perf_script_format; // what `perf script` prints

#endif
