// How bytes become valid UTF-8. Nothing here allocates.
#ifndef PP_BASE_UTF8_H
#define PP_BASE_UTF8_H

#include "base/str.h"

#define PP_BYTE_ORDER_MARK PP_STR("\xef\xbb\xbf")

// Reads the character that `s`, which is not empty, starts with. Returns its length in bytes, or 0
// if those bytes are not valid UTF-8.
size_t pp_utf8_decode(pp_str s, uint32_t *character);

// Writes a character of at most U+10FFFF and returns its length.
size_t pp_utf8_encode(uint32_t character, char bytes[4]);

// Stands in for what is not a character.
enum { PP_REPLACEMENT_CHARACTER = 0xfffd };

// Whether a UTF-16 code unit is half of a pair.
static inline bool pp_is_surrogate(uint32_t unit) {
    return unit >= 0xd800 && unit <= 0xdfff;
}

// The character that two UTF-16 code units make; 0 if they are not a pair.
static inline uint32_t pp_surrogate_pair(uint32_t high, uint32_t low) {
    bool is_pair = high >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10;
    return is_pair ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

// "Text" is valid UTF-8 without NUL. To *repair* bytes is to spell each of the others as \xNN.

// The length of the longest start of `s` that is text.
size_t pp_text_prefix(pp_str s);

// Repairs as much as fits `size` bytes, with a NUL after it. Returns the length written.
size_t pp_repair_into(char *out, size_t size, pp_str s);

// The start of `s`, fit for a message: pp_fail(..., "'%s'", pp_excerpt(s).text).
typedef struct {
    char text[128];
} pp_excerpt_text;
pp_excerpt_text pp_excerpt(pp_str s);

#endif
