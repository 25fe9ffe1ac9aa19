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

// Takes back the zeros at the end of a number's decimals, and then a bare point.
static void trim_decimals(pp_buffer *out) {
    while (pp_ends_with(pp_contents(out), PP_STR("0")))
        out->len--;
    out->len -= pp_ends_with(pp_contents(out), PP_STR("."));
}

void pp_put_length_attribute(pp_buffer *out, const char *name, double fraction) {
    double percent = 100 * fraction;
    int exponent = 0;
    for (; percent > 0 && percent < 1; exponent--)
        percent *= 10;
    pp_put_format(out, " %s=\"", name);
    pp_put_fixed(out, percent, percent < 10 ? 4 : 3);
    trim_decimals(out);
    if (exponent < 0)
        pp_put_format(out, "e%d", exponent);
    pp_put(out, PP_STR("%\""));
}

void pp_put_change(pp_buffer *out, double change) {
    pp_put_char(out, change <= -0.005 ? '-' : '+');
    pp_put_fixed(out, fabs(change), 2);
}
