// The constants and variables are named as in section 6 of the RFC.
#include "symbols/punycode.h"

#include "base/utf8.h"

enum { BASE = 36, T_MIN = 1, T_MAX = 26, SKEW = 38, DAMP = 700, LONGEST = 256 };

static uint64_t adapt(uint64_t delta, size_t points, bool is_first) {
    delta /= is_first ? DAMP : 2;
    delta += delta / points;
    uint64_t k = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; k += BASE)
        delta /= BASE - T_MIN;
    return k + (BASE - T_MIN + 1) * delta / (delta + SKEW);
}

static bool take_delta(pp_str *code, uint64_t bias, uint64_t *delta) {
    static const char digits[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    *delta = 0;
    for (uint64_t k = BASE, weight = 1; code->len > 0 && weight <= UINT32_MAX; k += BASE) {
        const char *found = memchr(digits, code->at[0], BASE);
        if (!found)
            return false;
        *code = pp_skip(*code, 1);
        uint64_t digit = (uint64_t)(found - digits);
        uint64_t t = k <= bias ? T_MIN : pp_min((size_t)(k - bias), T_MAX);
        *delta += digit * weight;
        if (digit < t)
            return true;
        weight *= BASE - t;
    }
    return false;
}

bool pp_put_punycode(pp_buffer *out, pp_str code, char delimiter) {
    uint32_t text[LONGEST];
    if (code.len > LONGEST)
        return false;
    size_t encoded = code.len;
    while (encoded > 0 && code.at[encoded - 1] != delimiter)
        encoded--;
    size_t length = 0;
    for (; length + 1 < encoded; length++)
        text[length] = (unsigned char)code.at[length];
    code = pp_skip(code, encoded);
    for (uint64_t n = 0x80, i = 0, bias = 72, delta; code.len > 0; i++) {
        if (!take_delta(&code, bias, &delta))
            return false;
        bias = adapt(delta, ++length, i == 0);
        n += (i + delta) / length;
        i = (i + delta) % length;
        if (n > 0x10ffff || pp_is_surrogate((uint32_t)n))
            return false;
        memmove(text + i + 1, text + i, (length - 1 - (size_t)i) * sizeof *text);
        text[i] = (uint32_t)n;
    }
    for (size_t i = 0; i < length; i++)
        pp_put_utf8(out, text[i]);
    return true;
}
