// RE2 patterns, matched in linear time. Patterns arrive inside files (drop_frames), so neither a
// backtracking engine nor the C library's, which reads other syntax, would be safe.
#ifndef PP_BASE_REGEX_H
#define PP_BASE_REGEX_H

#include "base/text.h"

typedef struct pp_regex pp_regex;

typedef enum {
    PP_MATCH_ANYWHERE,
    PP_MATCH_WHOLE, // as if written \A(?:pattern)\z
} pp_anchoring;

// Compiles into `pool`. Syntax that is wrong or not supported, more than 10,000 instructions, and
// nesting or repeating more than 1,000 times are PP_BAD_PATTERN; the message quotes the pattern.
pp_regex *pp_regex_compile(pp_pool *pool, pp_str pattern, pp_anchoring anchoring);

// Whether `text` matches; false on failure. The steps of all calls on one regex add up, and more
// than 10^9 of them are PP_TOO_LARGE, so compile once for each profile. Uses the regex's pool.
bool pp_regex_match(pp_regex *regex, pp_str text);

#endif
