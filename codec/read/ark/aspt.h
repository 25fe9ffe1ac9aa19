// The traces of ArkCompiler's sampling profiler.
#ifndef PP_READ_ARK_ASPT_H
#define PP_READ_ARK_ASPT_H

#include "read/format.h"

extern const pp_format pp_aspt_format;

#endif
