// The order of frames' names as numbers. A report that sorts by these compares two long names once,
// not once for each place where they meet.
#ifndef PP_OPS_NAME_RANKS_H
#define PP_OPS_NAME_RANKS_H

#include "base/index.h"

// Each name's position in byte order, by its number. NULL on failure.
uint32_t *pp_name_ranks(pp_pool *pool, const pp_names *names);

#endif
