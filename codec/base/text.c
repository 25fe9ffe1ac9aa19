#include "base/text.h"

enum { ESCAPE_LENGTH = 4 }; // of \xNN

bool pp_take_digits(pp_str *s, pp_str *digits) {
    size_t end = 0;
    while (end < s->len && pp_is_digit(s->at[end]))
        end++;
    *digits = pp_slice(*s, 0, end);
    *s = pp_skip(*s, end);
    return digits->len > 0;
}

bool pp_take_last_digits(pp_str *s, pp_str *digits) {
    size_t start = s->len;
    while (start > 0 && pp_is_digit(s->at[start - 1]))
        start--;
    *digits = pp_skip(*s, start);
    s->len = start;
    return digits->len > 0;
}

bool pp_parse_digits(pp_str s, int64_t *value) {
    uint64_t magnitude;
    if (s.len > 18 || !pp_take_unsigned(&s, 10, &magnitude) || s.len > 0)
        return false;
    *value = (int64_t)magnitude;
    return true;
}

bool pp_equal_ignoring_case(pp_str a, pp_str b) {
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (pp_lower(a.at[i]) != pp_lower(b.at[i]))
            return false;
    return true;
}

pp_str pp_skip_space(pp_str s) {
    while (s.len > 0 && (s.at[0] == ' ' || s.at[0] == '\t' || s.at[0] == '\r' || s.at[0] == '\n'))
        s = pp_skip(s, 1);
    return s;
}

int pp_compare(pp_str a, pp_str b) {
    int order = memcmp(a.at, b.at, pp_min(a.len, b.len));
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

size_t pp_find(pp_str s, pp_str needle) {
    for (size_t at = 0; at + needle.len <= s.len; at++) {
        const char *first = memchr(s.at + at, needle.at[0], s.len - at);
        if (!first)
            break;
        at = (size_t)(first - s.at);
        if (pp_starts_with(pp_skip(s, at), needle))
            return at;
    }
    return s.len;
}

pp_str pp_split(pp_str *rest, char separator) {
    const char *found = memchr(rest->at, separator, rest->len);
    pp_str piece = {rest->at, found ? (size_t)(found - rest->at) : rest->len};
    *rest = pp_skip(*rest, piece.len + (found != NULL));
    return piece;
}

pp_str pp_base_name(pp_str path) {
    size_t start = path.len;
    while (start > 0 && path.at[start - 1] != '/')
        start--;
    return pp_skip(path, start);
}

pp_str pp_copy(pp_pool *pool, pp_str s) {
    char *copy = pp_alloc(pool, s.len + 1, 1);
    if (!copy)
        return PP_STR("");
    memcpy(copy, s.at, s.len);
    copy[s.len] = '\0';
    return (pp_str){copy, s.len};
}

pp_str pp_tolerate_error(pp_pool *pool) {
    if (pp_aborted(pool->ctx))
        return PP_STR("");
    pp_context failed = *pool->ctx;
    pp_recover(pool->ctx);
    pool->ctx->max_bytes = SIZE_MAX; // or a small limit would hide the message that names it
    pp_str message = pp_copy(pool, pp_cstr(failed.message));
    pool->ctx->max_bytes = failed.max_bytes;
    return message;
}

size_t pp_utf8_decode(pp_str s, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)s.at;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > s.len)
        return 0;
    uint32_t c = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        c = c << 6 | (bytes[i] & 0x3fU);
    }
    if (c < smallest[length] || c > 0x10ffff || pp_is_surrogate(c))
        return 0;
    *character = c;
    return length;
}

size_t pp_utf8_encode(uint32_t character, char bytes[4]) {
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(lead[length] | character);
    return length;
}

// Whether the 8 bytes at `at` are all in 1..127.
static bool is_ascii_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return !((word | (word - 0x0101010101010101)) & 0x8080808080808080);
}

// The length of the character that `s` starts with, or 0 if its first byte needs an escape.
static size_t character_length(pp_str s) {
    uint32_t character;
    return s.at[0] ? pp_utf8_decode(s, &character) : 0;
}

size_t pp_text_prefix(pp_str s) {
    size_t at = 0;
    while (s.len - at >= 8 && is_ascii_word(s.at + at))
        at += 8;
    if (s.len >= 8 && s.len - at < 8 && is_ascii_word(s.at + s.len - 8))
        return s.len;
    for (size_t length; at < s.len && (length = character_length(pp_skip(s, at)));)
        at += length;
    return at;
}

size_t pp_repair_into(char *out, size_t size, pp_str s) {
    size_t written = 0;
    while (s.len > 0) {
        size_t length = character_length(s);
        uint8_t byte = (uint8_t)s.at[0];
        char escape[] = {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        pp_str piece = length ? pp_slice(s, 0, length) : (pp_str){escape, ESCAPE_LENGTH};
        if (piece.len >= size - written)
            break;
        memcpy(out + written, piece.at, piece.len);
        written += piece.len;
        s = pp_skip(s, pp_max(length, 1));
    }
    out[written] = '\0';
    return written;
}

pp_str pp_repair(pp_pool *pool, pp_str s) {
    size_t escapes = 0;
    for (size_t at = 0; (at += pp_text_prefix(pp_skip(s, at))) < s.len; at++)
        escapes++;
    if (escapes == 0)
        return s;
    size_t size = s.len + escapes * (ESCAPE_LENGTH - 1) + 1;
    char *text = pp_alloc(pool, size, 1);
    return text ? (pp_str){text, pp_repair_into(text, size, s)} : PP_STR("");
}

pp_excerpt_text pp_excerpt(pp_str s) {
    pp_excerpt_text excerpt;
    size_t room = sizeof excerpt.text - strlen("...");
    size_t length = pp_repair_into(excerpt.text, room, s);
    if (length < s.len)
        memcpy(excerpt.text + length, "...", sizeof "...");
    for (size_t i = 0; i < length; i++) // a message is one line, and may reach a terminal
        if ((uint8_t)excerpt.text[i] < ' ')
            excerpt.text[i] = ' ';
    return excerpt;
}
