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
    pp_take_prefix(line, PP_BYTE_ORDER_MARK); // files that were joined have one in the middle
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

size_t pp_line_after(pp_str text) {
    size_t line = 1;
    for (size_t i = 0; i < text.len; i++)
        line += text.at[i] == '\n';
    return line;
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
