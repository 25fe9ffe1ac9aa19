// Rust's legacy symbols, which look like those of C++ but have escapes and a hash.
#ifndef PP_SYMBOLS_RUST_LEGACY_H
#define PP_SYMBOLS_RUST_LEGACY_H

#include "base/buffer.h"

// These replace the contents of `out` with the readable form, and are false for any other name.

// This is for a whole symbol: `_ZN1a1f17h0123456789abcdefE`.
bool pp_demangle_legacy_rust(pp_buffer *out, pp_str name);

// This is for one that a C++ demangler has been over, as in older perf, DTrace and the tools of
// macOS: `_$LT$a..B$GT$::f::h0123456789abcdef`.
bool pp_finish_legacy_rust(pp_buffer *out, pp_str name);

#endif
