// What Valgrind's Callgrind and Cachegrind write.
#ifndef PP_READ_CALLGRIND_CALLGRIND_H
#define PP_READ_CALLGRIND_CALLGRIND_H

#include "read/format.h"

extern const pp_format pp_callgrind_format;

#endif
