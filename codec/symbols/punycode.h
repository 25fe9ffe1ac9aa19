// Punycode (RFC 3492), in which Rust spells the identifiers that are not ASCII.
#ifndef PP_SYMBOLS_PUNYCODE_H
#define PP_SYMBOLS_PUNYCODE_H

#include "base/buffer.h"

// Appends the text as UTF-8. `delimiter` ends the part that is ASCII. It is false for what is
// malformed, or has over 256 bytes.
bool pp_put_punycode(pp_buffer *out, pp_str code, char delimiter);

#endif
