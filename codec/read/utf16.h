// UTF-16, which is what `>` writes in Windows PowerShell.
#ifndef PP_READ_UTF16_H
#define PP_READ_UTF16_H

#include "base/buffer.h"

// Whether `data` starts with a byte-order mark. UTF-16 without one is not guessed at.
bool pp_is_utf16(pp_str data);

// Appends what follows the mark as UTF-8. A lone surrogate becomes U+FFFD.
void pp_put_utf16(pp_buffer *out, pp_str data);

#endif
