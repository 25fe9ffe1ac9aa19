#include "write/flamegraph/markup.h"

#include <math.h>

static void put_character(pp_buffer *out, uint32_t c) {
    if (c == '<')
        pp_put(out, PP_STR("&lt;"));
    else if (c == '>')
        pp_put(out, PP_STR("&gt;"));
    else if (c == '&')
        pp_put(out, PP_STR("&amp;"));
    else if (c < ' ' || c == 0x7f)
        pp_put_format(out, "\\x%02x", c);
    else if ((c >= 0x80 && c < 0xa0) || c == 0xfffe || c == 0xffff)
        pp_put_format(out, "\\u%04x", c);
    else
        pp_put_utf8(out, c);
}

void pp_put_xml_text(pp_buffer *out, pp_str bytes, size_t limit) {
    size_t at = 0;
    while (at < pp_min(bytes.len, limit) && pp_proceed(out->pool->ctx, 1)) {
        uint32_t character;
        size_t length = pp_utf8_decode(pp_skip(bytes, at), &character);
        if (length > 0)
            put_character(out, character);
        else
            pp_put_text(out, pp_slice(bytes, at, at + 1));
        at += pp_max(length, 1);
    }
    if (at < bytes.len)
        pp_put(out, PP_STR("\u2026"));
}

void pp_put_share(pp_buffer *out, double share) {
    enum { MOST_ZEROS = 6 };
    int zeros = 0; // that it starts with
    double scaled = fabs(share);
    while (scaled > 0 && scaled < 0.995) {
        scaled *= 10;
        zeros++;
    }
    if (share == 0) {
        pp_put_char(out, '0');
    } else if (zeros <= MOST_ZEROS) {
        pp_put_fixed(out, share, zeros > 2 ? zeros + 1 : 2);
    } else {
        pp_put_fixed(out, copysign(scaled, share), 1);
        pp_put_format(out, "e-%d", zeros);
    }
}

void pp_put_change(pp_buffer *out, double change) {
    if (change > 0)
        pp_put_char(out, '+');
    pp_put_share(out, change);
}
