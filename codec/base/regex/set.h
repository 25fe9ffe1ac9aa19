// Sets of characters, for the classes of a pattern.
#ifndef PP_BASE_REGEX_SET_H
#define PP_BASE_REGEX_SET_H

#include "base/pool.h"

#define PP_LAST_CHARACTER 0x10ffff

typedef struct {
    uint32_t first, last;
} pp_character_range;

// Empty when zeroed. The first `tidy` ranges are in order and do not touch.
typedef struct {
    pp_character_range *at;
    size_t len, cap, tidy;
} pp_charset;

// Memory follows the size of the set, however often a range is added.
void pp_charset_add(pp_pool *pool, pp_charset *set, uint32_t first, uint32_t last);

void pp_charset_tidy(pp_charset *set);

// Adds the other cases of every member, by Unicode's simple case folding. Leaves the set tidy.
void pp_charset_fold(pp_pool *pool, pp_charset *set);

// Leaves the set tidy.
void pp_charset_negate(pp_pool *pool, pp_charset *set);

// Looks at the tidy ranges only.
bool pp_charset_has(const pp_charset *set, uint32_t character);

#endif
