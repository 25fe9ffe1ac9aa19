// The files of Mono's two profilers.
#ifndef PP_READ_MONO_MONO_H
#define PP_READ_MONO_MONO_H

#include "read/format.h"

extern const pp_format pp_mprof_format; // --profile=logging, Mono 2.0 to 2.8
extern const pp_format pp_mlpd_format;  // --profile=log, data version 17

#endif
