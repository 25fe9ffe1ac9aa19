// What Node and Chromium write: CPU profiles, sampled heap profiles, and traces that hold the
// former.
#ifndef PP_READ_V8_V8_H
#define PP_READ_V8_V8_H

#include "read/format.h"

extern const pp_format pp_cpuprofile_format, pp_heapprofile_format, pp_chrome_trace_format;

#endif
