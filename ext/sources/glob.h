// Expands wildcards as the shell does. The C library's glob() knows neither max_bytes nor
// interrupts, and glibc's frees memory twice when it runs out.
#ifndef PP_EXT_SOURCES_GLOB_H
#define PP_EXT_SOURCES_GLOB_H

#include "base/text.h"

typedef PP_VEC(const char *) pp_paths;

// Where the first *, ? or [ is; text.len if there is none.
size_t pp_first_wildcard(pp_str text);

// The paths that `pattern` may stand for, in no order. What follows its last wildcard is not looked
// up, so they need not exist.
pp_paths pp_expand_glob(pp_pool *pool, pp_str pattern);

#endif
