#include "parse/lines.h"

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
    for (const char *end; (end = memchr(text.at, '\n', text.len)); line++)
        text = pp_skip(text, (size_t)(end + 1 - text.at));
    return line;
}

pp_str pp_take_word(pp_str *text) {
    *text = pp_trim_start(*text);
    pp_str word = {text->at, 0};
    while (word.len < text->len && !pp_is_blank(word.at[word.len]))
        word.len++;
    *text = pp_skip(*text, word.len);
    return word;
}

pp_str pp_take_last_word(pp_str *text) {
    pp_str all = pp_trim_end(*text);
    *text = all;
    while (text->len > 0 && !pp_is_blank(text->at[text->len - 1]))
        text->len--;
    return pp_skip(all, text->len);
}

size_t pp_plain_prefix(pp_str data) {
    size_t length = 0;
    for (; length < data.len; length++) {
        uint8_t c = (uint8_t)data.at[length];
        if (c < ' ' && (c < '\t' || c > '\r') && c != '\033')
            break;
    }
    return length;
}
