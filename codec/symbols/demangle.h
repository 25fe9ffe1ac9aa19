// Readable names for the symbols of C++ and Rust, by way of libiberty.
#ifndef PP_SYMBOLS_DEMANGLE_H
#define PP_SYMBOLS_DEMANGLE_H

#include "symbols/style.h"

#ifdef PP_WITH_IBERTY
enum { PP_CAN_DEMANGLE = true };
#else
enum { PP_CAN_DEMANGLE = false };
#endif

#define PP_NO_DEMANGLER "this build has no libiberty, which demangling needs; run `make deps all`"
#define PP_STAYS_MANGLED "names stay mangled: " PP_NO_DEMANGLER

// Whether `name` starts as the mangled names do.
bool pp_looks_mangled(pp_str name);

// Replaces the contents of `out` with the readable form of `name`. False if it has none, or is past
// a limit, or the style is none, and on failure. Without libiberty, a name that looks mangled is a
// failure. May take 430 KB of stack.
bool pp_demangle(pp_buffer *out, pp_str name, pp_name_style style);

#endif
