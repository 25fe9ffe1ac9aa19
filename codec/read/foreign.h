// Files that people mistake for profiles, told apart by name, with what to do instead.
#ifndef PP_READ_FOREIGN_H
#define PP_READ_FOREIGN_H

#include "base/text.h"

// How many bytes come before the first control character that plain text would not have.
size_t pp_plain_prefix(pp_str data);

// Fails if `data` has the signature of something that we do not read. Returns pp_ok().
bool pp_refuse_foreign(pp_context *ctx, pp_str data);

// Fails with the best description of `text`, which no reader wants.
void pp_refuse_text(pp_context *ctx, pp_str text);

// Whether `data`, which has a control character, still looks more like text than a binary file.
bool pp_is_damaged_text(pp_str data);

#endif
