// C++ names for a build without libiberty, from __cxa_demangle() in the system's C++ library.
#ifndef PP_SYMBOLS_CXX_RUNTIME_H
#define PP_SYMBOLS_CXX_RUNTIME_H

#include "base/buffer.h"

// Replaces the contents of `out` with the readable form of `name`, which this changes for a while.
// It is false if there is no such library or form, or if that form might be huge.
bool pp_demangle_by_runtime(pp_buffer *out, char *name, bool with_parameters);

#endif
