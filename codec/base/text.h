// Strings that are made in a pool.
#ifndef PP_BASE_TEXT_H
#define PP_BASE_TEXT_H

#include "base/pool.h"
#include "base/utf8.h"

// A copy in `pool`, with a NUL after it. Empty on failure.
pp_str pp_copy(pp_pool *pool, pp_str s);

// Clears the error of the pool's context and returns a copy of its message. An error that lies with
// the host stays, and the result is then empty.
pp_str pp_tolerate_error(pp_pool *pool);

// `s` itself if it is text, else a repaired copy in `pool`. Empty on failure.
pp_str pp_repair(pp_pool *pool, pp_str s);

#endif
