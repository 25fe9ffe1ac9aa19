#include "parse/modified_utf8.h"

// The half of a UTF-16 pair that `text` starts with, or 0.
static uint32_t surrogate(pp_str text) {
    const uint8_t *at = (const uint8_t *)text.at;
    if (text.len < 3 || at[0] != 0xed || (at[1] & 0xe0) != 0xa0 || (at[2] & 0xc0) != 0x80)
        return 0;
    return 0xd000U | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
}

void pp_put_modified_utf8(pp_buffer *out, pp_str text) {
    while (text.len > 0 && pp_proceed(out->pool->ctx, 1)) {
        uint32_t high = surrogate(text);
        uint32_t pair = high ? pp_surrogate_pair(high, surrogate(pp_skip(text, 3))) : 0;
        if (pair) {
            pp_put_utf8(out, pair);
            text = pp_skip(text, 6);
        } else if (pp_take_prefix(&text, PP_STR("\xc0\x80"))) {
            pp_put_char(out, '\0');
        } else {
            size_t length = pp_max(pp_text_prefix(text), 1);
            pp_put(out, pp_slice(text, 0, length));
            text = pp_skip(text, length);
        }
    }
}
