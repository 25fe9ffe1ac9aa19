// Readable names for the symbols of C++ and Rust.
#ifndef PP_SYMBOLS_DEMANGLE_H
#define PP_SYMBOLS_DEMANGLE_H

#include "symbols/style.h"

// What follows the name of the function that a PLT stub leads to.
#define PP_STUB_SUFFIX PP_STR("@plt")

#define PP_STAYS_MANGLED                                                                           \
    "some C++ names stay mangled, because this build has no libiberty, and the system's C++ "      \
    "library is missing or cannot be trusted with them; on Debian or Ubuntu, install "             \
    "libiberty-dev and build again"

// Whether a name that pp_demangle() refuses deserves that warning.
bool pp_wants_libiberty(pp_str name);

// Replaces the contents of `out` with the readable form of `name`. False if it has none, or is past
// a limit, or the style is none, and on failure. It may take 430 KB of stack.
bool pp_demangle(pp_buffer *out, pp_str name, pp_name_style style);

#endif
