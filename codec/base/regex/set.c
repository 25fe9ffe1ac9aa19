#include "base/regex/set.h"

#include <stdlib.h>

#include "base/number.h"

void pp_charset_add(pp_pool *pool, pp_charset *set, uint32_t first, uint32_t last) {
    if (set->len > 2 * set->tidy + 64)
        pp_charset_tidy(set);
    pp_push(pool, set, (pp_character_range){first, last});
}

static int by_first(const void *a, const void *b) {
    return PP_ORDER(((const pp_character_range *)a)->first, ((const pp_character_range *)b)->first);
}

void pp_charset_tidy(pp_charset *set) {
    if (set->tidy == set->len)
        return;
    qsort(set->at, set->len, sizeof *set->at, by_first);
    pp_character_range *kept = set->at;
    for (size_t i = 1; i < set->len; i++) {
        if (set->at[i].first > kept->last + 1)
            *++kept = set->at[i];
        else if (set->at[i].last > kept->last)
            kept->last = set->at[i].last;
    }
    set->tidy = set->len = (size_t)(kept - set->at) + 1;
}

void pp_charset_negate(pp_pool *pool, pp_charset *set) {
    pp_charset_tidy(set);
    size_t gaps = 0;
    uint32_t next = 0;
    for (size_t i = 0; i < set->len; i++) {
        pp_character_range range = set->at[i];
        if (range.first > next)
            set->at[gaps++] = (pp_character_range){next, range.first - 1};
        next = range.last + 1;
    }
    set->len = gaps;
    if (next <= PP_LAST_CHARACTER)
        pp_push(pool, set, (pp_character_range){next, PP_LAST_CHARACTER});
    set->tidy = set->len;
}

bool pp_charset_has(const pp_charset *set, uint32_t character) {
    size_t low = 0;
    size_t high = set->tidy;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (character > set->at[middle].last)
            low = middle + 1;
        else if (character < set->at[middle].first)
            high = middle;
        else
            return true;
    }
    return false;
}
