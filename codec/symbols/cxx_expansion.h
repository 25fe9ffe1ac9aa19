// How large a mangled C++ name can become, found without parsing it.
#ifndef PP_SYMBOLS_CXX_EXPANSION_H
#define PP_SYMBOLS_CXX_EXPANSION_H

#include <stddef.h>

enum { PP_MAX_EXPANSION = 4 << 20 };

// A bound on the length of the name with every back reference written out, and so on the work of
// demangling it. It is SIZE_MAX if it would pass PP_MAX_EXPANSION.
size_t pp_cxx_expansion(const char *name);

#endif
