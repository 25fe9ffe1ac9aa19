// A source remembers which source a call has made of it, so that the statements which repeat the
// call need not repeat its work. A memo keeps nothing alive: the result is in the cache, within
// cache_bytes, like any other source.
#ifndef PP_EXT_FUNCTIONS_MEMO_H
#define PP_EXT_FUNCTIONS_MEMO_H

#include "functions/function.h"

// Makes a profile from a decoded source, by pp_profile_result() or pp_source_result(). What it
// makes must depend on nothing but the source's profile and the call's other arguments.
typedef void pp_transform(pp_call *call, pp_source *source);

// Gives the call the result of `transform` for its first argument, or the one that the same call
// had before. The source is then not even decoded.
pp_cell pp_remembered(pp_call *call, pp_transform *transform);

#endif
