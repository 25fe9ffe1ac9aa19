// Java Flight Recorder files, as the JDK and async-profiler write them.
#ifndef PP_READ_JFR_JFR_H
#define PP_READ_JFR_JFR_H

#include "read/format.h"

extern const pp_format pp_jfr_format;

#endif
