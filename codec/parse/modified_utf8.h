// The "modified UTF-8" of Java's and ArkCompiler's files.
#ifndef PP_PARSE_MODIFIED_UTF8_H
#define PP_PARSE_MODIFIED_UTF8_H

#include "base/buffer.h"

// Appends `text` as UTF-8: C0 80 is NUL, and two surrogates of three bytes each are one character.
// All other bytes pass through.
void pp_put_modified_utf8(pp_buffer *out, pp_str text);

#endif
