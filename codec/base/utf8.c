#include "base/utf8.h"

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
        pp_str piece = length ? pp_slice(s, 0, length) : (pp_str){escape, sizeof escape};
        if (piece.len >= size - written)
            break;
        memcpy(out + written, piece.at, piece.len);
        written += piece.len;
        s = pp_skip(s, length ? length : 1);
    }
    out[written] = '\0';
    return written;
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
