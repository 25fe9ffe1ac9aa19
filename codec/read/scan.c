#include "read/scan.h"

bool pp_next_line(pp_text_lines *lines, pp_str *line) {
    size_t available = lines->rest.len;
    if (available == 0)
        return false;
    if (lines->number == 0)
        lines->line_end = memchr(lines->rest.at, '\n', available) ? '\n' : '\r';
    *line = pp_split(&lines->rest, lines->line_end);
    lines->number++;
    lines->ended = line->len < available;
    pp_take_prefix(line, PP_STR("\xef\xbb\xbf")); // files that were joined have one in the middle
    while (line->len > 0 && line->at[line->len - 1] == '\r')
        line->len--;
    return true;
}

bool pp_next_filled_line(pp_text_lines *lines, pp_str *line) {
    while (pp_next_line(lines, line)) {
        do
            *line = pp_trim_end(*line);
        while (pp_take_suffix(line, PP_STR("\r")));
        if (line->len > 0)
            return true;
    }
    return false;
}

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

int64_t pp_digits_value(pp_context *ctx, size_t line, pp_str digits) {
    int64_t value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, digits.at[i] - '0', &value)) {
            pp_fail_at(ctx, PP_OVERFLOW, line, "integer overflow: %s does not fit 64 bits",
                       pp_excerpt(digits).text);
            return 0;
        }
    }
    return value;
}
