// Build ids, which profiles spell in hex.
#ifndef PP_SYMBOLS_BUILD_ID_H
#define PP_SYMBOLS_BUILD_ID_H

#include "base/text.h"

enum { PP_BUILD_ID_SIZE = 2 * 64 + 1 };

// `bytes` has at most PP_BUILD_ID_SIZE / 2 of them. The result is in lower case, and terminated.
static inline void pp_spell_build_id(char hex[PP_BUILD_ID_SIZE], pp_str bytes) {
    for (size_t i = 0; i < 2 * bytes.len; i++)
        hex[i] = "0123456789abcdef"[(unsigned char)bytes.at[i / 2] >> (i % 2 ? 0 : 4) & 15];
    hex[2 * bytes.len] = '\0';
}

// Old versions of perf pad the id that they record to 20 bytes.
static inline bool pp_is_same_build(pp_str recorded, pp_str actual) {
    if (recorded.len == 40 && actual.len > 0)
        while (recorded.len > actual.len && recorded.at[recorded.len - 1] == '0')
            recorded.len--;
    return pp_equal_ignoring_case(recorded, actual);
}

#endif
