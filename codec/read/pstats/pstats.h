// The files of Python's cProfile, which its module pstats reads.
#ifndef PP_READ_PSTATS_PSTATS_H
#define PP_READ_PSTATS_PSTATS_H

#include "read/format.h"

extern const pp_format pp_pstats_format;

#endif
