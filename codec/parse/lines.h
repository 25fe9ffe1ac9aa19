// What the readers of text share: lines, blanks, and errors that name a line.
#ifndef PP_PARSE_LINES_H
#define PP_PARSE_LINES_H

#include "base/text.h"

// Records an error that a line of the input is to blame for, and is false.
#define pp_fail_at(ctx, status, line, format, ...)                                                 \
    pp_fail(ctx, status, "line %zu: " format, (size_t)(line), __VA_ARGS__)

// Start with `rest` alone. A copy looks ahead.
typedef struct {
    pp_str rest;
    size_t number; // of the line taken last, from 1
    bool ended;    // whether that line had a line end
    char line_end; // LF, or CR in a text that has no LF
} pp_text_lines;

// Takes a line, without a byte-order mark before it or its line end. False at the end.
bool pp_next_line(pp_text_lines *lines, pp_str *line);

// The same, but passes over blank lines, and drops the blanks at the line's end.
bool pp_next_filled_line(pp_text_lines *lines, pp_str *line);

// The number of the line that follows `text`, counting from 1.
size_t pp_line_after(pp_str text);

static inline bool pp_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline pp_str pp_trim_start(pp_str s) {
    while (s.len > 0 && pp_is_blank(s.at[0]))
        s = pp_skip(s, 1);
    return s;
}

static inline pp_str pp_trim_end(pp_str s) {
    while (s.len > 0 && pp_is_blank(s.at[s.len - 1]))
        s.len--;
    return s;
}

static inline pp_str pp_trim(pp_str s) {
    return pp_trim_end(pp_trim_start(s));
}

// These remove and return the first or last run of bytes that are not blank; empty if there is
// none.
pp_str pp_take_word(pp_str *text);
pp_str pp_take_last_word(pp_str *text);

// How many bytes come before the first control character that plain text would not have.
size_t pp_plain_prefix(pp_str data);

#endif
