// From a file's bytes to a profile. Compression and format are told from the content.
#ifndef PP_READ_READ_H
#define PP_READ_READ_H

#include "read/format.h"

// Returns a profile for the caller to free, or NULL. An error does not name the source.
//
// `input` gives the context. It may hold `data`, and is emptied once that has been read.
pp_profile *pp_read(pp_pool *input, pp_str data, const pp_origin *origin);

#endif
