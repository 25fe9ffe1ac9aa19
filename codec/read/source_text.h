// The source files that a profile names, which were seldom recorded where they are now.
#ifndef PP_READ_SOURCE_TEXT_H
#define PP_READ_SOURCE_TEXT_H

#include "base/text.h"

typedef PP_VEC(pp_str) pp_source_text; // the lines, without their ends

// Looks for the file under `folder`, dropping leading parts of `filename` until one fits, and then
// at `filename` itself. A file that is not found, or cannot be read, has no lines and is no error.
pp_source_text pp_read_source_text(pp_pool *pool, pp_str folder, pp_str filename);

#endif
