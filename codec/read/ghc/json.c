#include "read/ghc/json.h"

#include "base/buffer.h"
#include "read/scan.h"

static bool expected(pp_json *json, const char *what) {
    pp_context *ctx = json->pool->ctx;
    json->is_invalid |= pp_ok(ctx);
    if (json->rest.len == 0)
        return pp_fail_at(ctx, PP_MALFORMED, json->line, "the JSON is truncated: expected %s",
                          what);
    pp_str line = PP_STR("");
    pp_next_line(&(pp_text_lines){.rest = json->rest}, &line);
    return pp_fail_at(ctx, PP_MALFORMED, json->line, "invalid JSON: expected %s, not '%s'", what,
                      pp_excerpt(line).text);
}

// Moves past white space, and returns the next byte. NUL at the end and after an error.
static char peek(pp_json *json) {
    for (; json->rest.len > 0 && pp_proceed(json->pool->ctx, 1);
         json->rest = pp_skip(json->rest, 1)) {
        char c = json->rest.at[0];
        if (c == '\n')
            json->line++;
        else if (c != '\r' && !pp_is_blank(c))
            return c;
    }
    return '\0';
}

static bool take(pp_json *json, char c) {
    return peek(json) == c && pp_take_prefix(&json->rest, (pp_str){&c, 1});
}

void pp_json_open(pp_json *json, char bracket) {
    json->is_at_first = take(json, bracket) || expected(json, bracket == '{' ? "'{'" : "'['");
}

static bool next_before(pp_json *json, char closer) {
    bool is_first = json->is_at_first;
    json->is_at_first = false;
    return !take(json, closer) && (is_first || take(json, ',') ||
                                   expected(json, closer == '}' ? "',' or '}'" : "',' or ']'"));
}

bool pp_json_next_item(pp_json *json) {
    return next_before(json, ']');
}

bool pp_json_next_key(pp_json *json, pp_str *key) {
    if (!next_before(json, '}'))
        return false;
    *key = pp_json_string(json);
    return take(json, ':') || expected(json, "':'");
}

// Removes \uXXXX.
static bool take_code_unit(pp_str *text, uint32_t *unit) {
    if (text->len < 6 || !pp_starts_with(*text, PP_STR("\\u")))
        return false;
    *unit = 0;
    for (size_t i = 2; i < 6; i++) {
        uint32_t digit = pp_digit_value(text->at[i]);
        if (digit == PP_NONE)
            return false;
        *unit = *unit << 4 | digit;
    }
    *text = pp_skip(*text, 6);
    return true;
}

// The character that starts with `unit`, which may take a second one from `*text`.
static uint32_t join_surrogates(uint32_t unit, pp_str *text) {
    if (!pp_is_surrogate(unit))
        return unit;
    pp_str rest = *text;
    uint32_t low;
    if (!take_code_unit(&rest, &low) || !pp_surrogate_pair(unit, low))
        return PP_REPLACEMENT_CHARACTER;
    *text = rest;
    return pp_surrogate_pair(unit, low);
}

static bool take_escape(pp_str *text, pp_buffer *out) {
    static const char letters[] = "\"\\/bfnrt";
    uint32_t unit;
    if (take_code_unit(text, &unit)) {
        pp_put_utf8(out, join_surrogates(unit, text));
        return true;
    }
    if (text->len < 2 || text->at[0] != '\\')
        return false;
    const char *letter = memchr(letters, text->at[1], sizeof letters - 1);
    if (!letter)
        return false;
    pp_put_char(out, "\"\\/\b\f\n\r\t"[letter - letters]);
    *text = pp_skip(*text, 2);
    return true;
}

// Removes the bytes that stand for themselves in a string.
static pp_str take_plain(pp_str *text) {
    pp_str plain = {text->at, 0};
    while (plain.len < text->len && (uint8_t)plain.at[plain.len] >= ' ' &&
           plain.at[plain.len] != '"' && plain.at[plain.len] != '\\')
        plain.len++;
    *text = pp_skip(*text, plain.len);
    return plain;
}

pp_str pp_json_string(pp_json *json) {
    pp_buffer decoded = pp_buffer_in(json->pool);
    bool is_open = take(json, '"') || expected(json, "a string");
    while (is_open) {
        pp_str plain = take_plain(&json->rest);
        bool is_closed = pp_take_prefix(&json->rest, PP_STR("\""));
        if (is_closed && decoded.len == 0)
            return plain;
        pp_put(&decoded, plain);
        is_open = !is_closed && pp_proceed(json->pool->ctx, plain.len) &&
                  (take_escape(&json->rest, &decoded) || expected(json, "the end of a string"));
    }
    return pp_contents(&decoded);
}

pp_str pp_json_raw_string(pp_json *json, pp_str terminator) {
    pp_buffer decoded = pp_buffer_in(json->pool);
    if (!take(json, '"'))
        expected(json, "a string");
    size_t length = pp_find(json->rest, terminator);
    if (length == json->rest.len) {
        expected(json, "a whole cost centre");
        return PP_STR("");
    }
    for (size_t i = 0; i < length && pp_proceed(json->pool->ctx, 1); i++) {
        char c = json->rest.at[i];
        pp_put_char(&decoded, c);
        json->line += c == '\n';
        i += c == '\\' && json->rest.at[i + 1] == '\\';
    }
    json->rest = pp_skip(json->rest, length + 1);
    return pp_contents(&decoded);
}

static bool take_number(pp_str *text) {
    pp_str rest = *text;
    pp_str digits;
    pp_take_prefix(&rest, PP_STR("-"));
    if (!pp_take_digits(&rest, &digits) ||
        (pp_take_prefix(&rest, PP_STR(".")) && !pp_take_digits(&rest, &digits)))
        return false;
    if (pp_take_prefix(&rest, PP_STR("e")) || pp_take_prefix(&rest, PP_STR("E"))) {
        if (!pp_take_prefix(&rest, PP_STR("+")))
            pp_take_prefix(&rest, PP_STR("-"));
        if (!pp_take_digits(&rest, &digits))
            return false;
    }
    *text = rest;
    return true;
}

static void skip_scalar(pp_json *json) {
    pp_str *rest = &json->rest;
    if (peek(json) == '"')
        pp_json_string(json);
    else if (!take_number(rest) && !pp_take_prefix(rest, PP_STR("true")) &&
             !pp_take_prefix(rest, PP_STR("false")) && !pp_take_prefix(rest, PP_STR("null")))
        expected(json, "a value");
}

void pp_json_skip(pp_json *json) {
    pp_buffer open = pp_buffer_in(json->pool); // the brackets around the next value
    do {
        char c = peek(json);
        if (c == '{' || c == '[') {
            pp_json_open(json, c);
            pp_put_char(&open, c);
        } else {
            skip_scalar(json);
        }
        pp_str key;
        while (open.len > 0 && pp_ok(json->pool->ctx) &&
               !(open.at[open.len - 1] == '{' ? pp_json_next_key(json, &key)
                                              : pp_json_next_item(json)))
            open.len--;
    } while (open.len > 0 && pp_ok(json->pool->ctx));
    pp_release(json->pool, open.at);
}

int64_t pp_json_count(pp_json *json, pp_str name) {
    peek(json);
    pp_str value = json->rest;
    size_t line = json->line;
    pp_json_skip(json);
    value.len -= json->rest.len;
    pp_str rest = value;
    pp_str digits;
    if (!pp_take_digits(&rest, &digits) || rest.len > 0)
        pp_fail_at(json->pool->ctx, PP_MALFORMED, line,
                   "'%s' must be a non-negative integer, not %s", pp_excerpt(name).text,
                   pp_excerpt(value).text);
    return pp_digits_value(json->pool->ctx, line, digits);
}

void pp_json_end(pp_json *json) {
    peek(json);
    if (json->rest.len > 0)
        expected(json, "the end of the file");
}
