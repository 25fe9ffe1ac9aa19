// Rust's "v0" symbols, which start with _R. No library for them comes with a system.
#ifndef PP_SYMBOLS_RUST_V0_H
#define PP_SYMBOLS_RUST_V0_H

#include "base/buffer.h"

// Replaces the contents of `out` with the readable form, less hashes and suffixes. It is false if
// the name is malformed or nests too deeply, or that form is longer than `limit`.
bool pp_demangle_rust_v0(pp_buffer *out, pp_str name, size_t limit);

#endif
