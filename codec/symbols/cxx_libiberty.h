// C++ names from libiberty.
#ifndef PP_SYMBOLS_CXX_LIBIBERTY_H
#define PP_SYMBOLS_CXX_LIBIBERTY_H

#include "base/buffer.h"

enum { PP_MAX_CXX_NAME = 1024 }; // libiberty's own limit, which bounds its stack

// Replaces the contents of `out` with the readable form of `name`. It is false if there is none, or
// it is longer than `limit`, or might take long to find. It exists only with libiberty.
bool pp_demangle_by_libiberty(pp_buffer *out, const char *name, bool with_parameters, size_t limit);

#endif
