#include "base/buffer.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/number.h"

void pp_insert(pp_buffer *buffer, size_t at, pp_str text) {
    if (!pp_reserve(buffer->pool, buffer, text.len))
        return;
    memmove(buffer->at + at + text.len, buffer->at + at, buffer->len - at);
    memcpy(buffer->at + at, text.at, text.len);
    buffer->len += text.len;
}

void pp_put_int(pp_buffer *buffer, int64_t value) {
    char digits[sizeof "-9223372036854775808"];
    size_t start = sizeof digits;
    uint64_t rest = pp_magnitude(value);
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--start] = '-';
    pp_put(buffer, (pp_str){digits + start, sizeof digits - start});
}

void pp_put_fixed(pp_buffer *buffer, double value, int decimals) {
    // printf() rounds correctly; only what it writes between the two runs of digits is replaced.
    char text[DBL_MAX_10_EXP + 32];
    int length = snprintf(text, sizeof text, "%.*f", decimals, value);
    pp_put(buffer, (pp_str){text, strspn(text, "-0123456789")});
    pp_put_char(buffer, '.');
    pp_put(buffer, pp_cstr(text + length - decimals));
}

void pp_put_utf8(pp_buffer *buffer, uint32_t character) {
    char bytes[4];
    pp_put(buffer, (pp_str){bytes, pp_utf8_encode(character, bytes)});
}

// Hands `put` the repaired form of `bytes`, piece by piece.
static void put_repaired(pp_buffer *buffer, pp_str bytes, void (*put)(pp_buffer *, pp_str)) {
    while (bytes.len > 0 && pp_ok(buffer->pool->ctx)) {
        size_t length = pp_text_prefix(bytes);
        char escape[sizeof "\\xff"];
        if (length > 0)
            put(buffer, pp_slice(bytes, 0, length));
        else
            put(buffer,
                (pp_str){escape, pp_repair_into(escape, sizeof escape, pp_slice(bytes, 0, 1))});
        bytes = pp_skip(bytes, pp_max(length, 1));
    }
}

void pp_put_text(pp_buffer *buffer, pp_str bytes) {
    put_repaired(buffer, bytes, pp_put);
}

static void put_json_escaped(pp_buffer *buffer, pp_str text) {
    static const char special[] = "\"\\\b\f\n\r\t";
    size_t start = 0;
    for (size_t i = 0; i < text.len; i++) {
        uint8_t c = (uint8_t)text.at[i];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        pp_put(buffer, pp_slice(text, start, i));
        start = i + 1;
        const char *found = strchr(special, c);
        if (found)
            pp_put(buffer, (pp_str){(char[]){'\\', "\"\\bfnrt"[found - special]}, 2});
        else
            pp_put_format(buffer, "\\u%04x", c);
    }
    pp_put(buffer, pp_skip(text, start));
}

void pp_put_json_string(pp_buffer *buffer, pp_str bytes) {
    pp_put_char(buffer, '"');
    put_repaired(buffer, bytes, put_json_escaped);
    pp_put_char(buffer, '"');
}

void pp_put_format(pp_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!pp_reserve(buffer->pool, buffer, length + 1))
        return;
    va_start(arguments, format);
    vsnprintf(buffer->at + buffer->len, length + 1, format, arguments);
    va_end(arguments);
    buffer->len += length;
}
