// The text in one column of a report's rows, which borrow it from a profile at first.
#ifndef PP_EXT_SOURCES_TEXT_COLUMN_H
#define PP_EXT_SOURCES_TEXT_COLUMN_H

#include "base/text.h"

typedef struct {
    pp_str *first;       // in the first row
    size_t stride, rows; // the rows lie `stride` bytes apart
} pp_text_column;

// Copies the text into `pool`, and points the rows at the copy. Shared text is copied once.
bool pp_own_text(pp_pool *pool, pp_text_column column);

#endif
