#include "base/str.h"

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
    int order = memcmp(a.at, b.at, a.len < b.len ? a.len : b.len);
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
