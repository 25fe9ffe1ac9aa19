#include "parse/json.h"

#include <stdarg.h>
#include <stdio.h>

#include "parse/decimal.h"
#include "parse/lines.h"

bool pp_json_reject(const pp_json *json, size_t offset, const char *format, ...) {
    if (!pp_ok(json->pool->ctx))
        return false;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return pp_fail(json->pool->ctx, PP_MALFORMED, "line %zu, offset %zu: %s",
                   pp_line_after((pp_str){json->start, offset}), offset, cause);
}

bool pp_json_expected(pp_json *json, const char *what) {
    if (!pp_ok(json->pool->ctx))
        return false;
    json->fault = json->rest.len == 0 ? PP_JSON_CUT_OFF : PP_JSON_INVALID;
    if (json->fault == PP_JSON_CUT_OFF)
        return pp_json_reject(json, pp_json_offset(json), "the JSON is truncated: expected %s",
                              what);
    pp_str line = PP_STR("");
    pp_next_line(&(pp_text_lines){.rest = json->rest}, &line);
    return pp_json_reject(json, pp_json_offset(json), "invalid JSON: expected %s, not '%s'", what,
                          pp_excerpt(line).text);
}

PP_INLINE char peek(pp_json *json) {
    if (json->rest.len > 0 && (uint8_t)json->rest.at[0] <= ' ')
        json->rest = pp_skip_space(json->rest);
    return *(json->rest.len > 0 && pp_ok(json->pool->ctx) ? json->rest.at : "");
}

char pp_json_peek(pp_json *json) {
    return peek(json);
}

PP_INLINE bool take(pp_json *json, char c) {
    bool found = peek(json) == c;
    if (found)
        json->rest = pp_skip(json->rest, 1);
    return found;
}

void pp_json_open(pp_json *json, char bracket) {
    json->is_at_first =
        take(json, bracket) || pp_json_expected(json, bracket == '{' ? "'{'" : "'['");
}

PP_INLINE bool next_before(pp_json *json, char closer) {
    bool is_first = json->is_at_first;
    json->is_at_first = false;
    if (is_first ? !take(json, closer) : take(json, ','))
        return pp_proceed(json->pool->ctx, 8);
    if (!is_first && !take(json, closer))
        pp_json_expected(json, closer == '}' ? "',' or '}'" : "',' or ']'");
    return false;
}

bool pp_json_next_item(pp_json *json) {
    return next_before(json, ']');
}

PP_INLINE bool take_colon(pp_json *json) {
    return take(json, ':') || pp_json_expected(json, "':'");
}

bool pp_json_next_key(pp_json *json, pp_str *key) {
    while (next_before(json, '}')) {
        *key = pp_json_string(json);
        if (take_colon(json) && (peek(json) != 'n' || !pp_json_take_null(json)))
            return true;
    }
    return false;
}

// Removes the bytes that stand for themselves in a string.
PP_INLINE pp_str take_plain(pp_str *text) {
    const uint64_t ones = 0x0101010101010101;
    size_t end = 0;
    // A subtraction borrows first at the first byte that is below what is taken from it.
    for (; text->len - end >= 8; end += 8) {
        uint64_t word = pp_little_endian(text->at + end, 8);
        uint64_t borrows =
            (word - ' ' * ones) | ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones);
        uint64_t special = borrows & ~word & 0x80 * ones;
        if (special) {
            end += (size_t)__builtin_ctzll(special) / 8;
            break;
        }
    }
    while (end < text->len && text->at[end] != '"' && text->at[end] != '\\' &&
           (uint8_t)text->at[end] >= ' ')
        end++;
    pp_str plain = pp_slice(*text, 0, end);
    *text = pp_skip(*text, end);
    return plain;
}

// Removes an escape and gives its UTF-16 code unit; or removes as much as is right, and is false.
static bool take_escape(pp_str *text, uint32_t *unit) {
    static const char letters[] = "\"\\/bfnrt";
    if (!pp_take_prefix(text, PP_STR("\\")) || text->len == 0)
        return false;
    if (pp_take_prefix(text, PP_STR("u"))) {
        pp_str digits = pp_slice(*text, 0, pp_min(text->len, 4));
        uint64_t value = 0;
        pp_take_unsigned(&digits, 16, &value);
        size_t count = (size_t)(digits.at - text->at);
        *text = pp_skip(*text, count);
        *unit = (uint32_t)value;
        return count == 4;
    }
    const char *letter = memchr(letters, text->at[0], sizeof letters - 1);
    if (!letter)
        return false;
    *unit = (uint8_t) "\"\\/\b\f\n\r\t"[letter - letters];
    *text = pp_skip(*text, 1);
    return true;
}

// The character that starts with `unit`, which may take a second one from `*text`.
static uint32_t join_surrogates(uint32_t unit, pp_str *text) {
    if (!pp_is_surrogate(unit))
        return unit;
    pp_str rest = *text;
    uint32_t low;
    if (!take_escape(&rest, &low) || !pp_surrogate_pair(unit, low))
        return PP_REPLACEMENT_CHARACTER;
    *text = rest;
    return pp_surrogate_pair(unit, low);
}

// Checks a string, and gives what is between its quotes. Returns whether that has an escape.
PP_INLINE bool take_quoted(pp_json *json, pp_str *inside) {
    *inside = PP_STR("");
    if (!take(json, '"'))
        return pp_json_expected(json, "a string");
    const char *start = json->rest.at;
    for (bool has_escape = false;; has_escape = true) {
        take_plain(&json->rest);
        if (pp_take_prefix(&json->rest, PP_STR("\""))) {
            *inside = (pp_str){start, (size_t)(json->rest.at - 1 - start)};
            return has_escape;
        }
        uint32_t unit;
        if (!pp_proceed(json->pool->ctx, 2) || !take_escape(&json->rest, &unit))
            return pp_json_expected(json, "the rest of a string");
    }
}

// No escape is shorter than what it stands for.
static pp_str unescaped(pp_pool *pool, pp_str text) {
    char *out = pp_alloc(pool, text.len, 1);
    if (!out)
        return PP_STR("");
    size_t length = 0;
    while (text.len > 0) {
        pp_str plain = take_plain(&text);
        memcpy(out + length, plain.at, plain.len);
        length += plain.len;
        uint32_t unit;
        if (take_escape(&text, &unit))
            length += pp_utf8_encode(join_surrogates(unit, &text), out + length);
    }
    return (pp_str){out, length};
}

pp_str pp_json_string(pp_json *json) {
    pp_str inside;
    return take_quoted(json, &inside) ? unescaped(json->pool, inside) : inside;
}

PP_INLINE bool skip_digits(pp_json *json, const char *what) {
    size_t count = 0;
    while (count < json->rest.len && pp_is_digit(json->rest.at[count]))
        count++;
    json->rest = pp_skip(json->rest, count);
    return count > 0 || pp_json_expected(json, what);
}

// JSON is stricter about a number than pp_take_numeral(), and a cut may fall anywhere in one.
PP_INLINE bool skip_number(pp_json *json, const char *what) {
    pp_str *rest = &json->rest;
    pp_take_prefix(rest, PP_STR("-"));
    if (!skip_digits(json, what) ||
        (pp_take_prefix(rest, PP_STR(".")) && !skip_digits(json, "a digit")))
        return false;
    if (rest->len == 0 || (rest->at[0] | 0x20) != 'e')
        return true;
    *rest = pp_skip(*rest, 1);
    if (!pp_take_prefix(rest, PP_STR("+")))
        pp_take_prefix(rest, PP_STR("-"));
    return skip_digits(json, "a digit");
}

// Takes a number only if it is written as an integer, and fits.
PP_INLINE bool take_plain_integer(pp_json *json, int64_t *value) {
    char first = peek(json);
    pp_str rest = json->rest;
    if (!first || !pp_take_integer(&rest, value) ||
        (rest.len > 0 && (rest.at[0] == '.' || (rest.at[0] | 0x20) == 'e')))
        return false;
    json->rest = rest;
    return true;
}

double pp_json_real(pp_json *json) {
    peek(json);
    pp_str text = json->rest;
    size_t offset = pp_json_offset(json);
    pp_numeral numeral;
    if (!pp_ok(json->pool->ctx) || !skip_number(json, "a number"))
        return 0;
    if (pp_take_numeral(&text, &numeral) && text.at == json->rest.at)
        return pp_real_of(&numeral);
    pp_json_reject(json, offset, "an exponent has more than 3 digits");
    return 0;
}

// For the number that has just been taken, and began at `offset`.
static int64_t reject_number(pp_json *json, size_t offset, const char *why) {
    pp_str text = {json->start + offset, pp_json_offset(json) - offset};
    pp_json_reject(json, offset, "%s %s", pp_excerpt(text).text, why);
    return 0;
}

int64_t pp_json_integer(pp_json *json) {
    int64_t value;
    if (take_plain_integer(json, &value))
        return value;
    size_t offset = pp_json_offset(json);
    double real = pp_json_real(json);
    return pp_round(real, &value) && value != INT64_MIN && (double)value == real
               ? value
               : reject_number(json, offset, "is not an integer that fits 64 bits");
}

int64_t pp_json_scaled(pp_json *json, int64_t factor) {
    peek(json);
    size_t offset = pp_json_offset(json);
    int64_t value;
    bool fits = take_plain_integer(json, &value)
                    ? !__builtin_mul_overflow(value, factor, &value)
                    : pp_round(pp_json_real(json) * (double)factor, &value) && value != INT64_MIN;
    return fits ? value : reject_number(json, offset, "overflows: it does not fit 64 bits");
}

// Whether the next value is `word`. One that only starts like it is a fault.
PP_INLINE bool take_literal(pp_json *json, const char *word) {
    if (peek(json) != word[0])
        return false;
    if (pp_take_prefix(&json->rest, pp_cstr(word)))
        return true;
    if (pp_starts_with(pp_cstr(word), json->rest))
        json->rest = pp_skip(json->rest, json->rest.len);
    return pp_json_expected(json, "a value");
}

bool pp_json_take_null(pp_json *json) {
    return take_literal(json, "null");
}

bool pp_json_boolean(pp_json *json) {
    return take_literal(json, "true") ||
           (!take_literal(json, "false") && pp_json_expected(json, "true or false"));
}

PP_INLINE void skip_scalar(pp_json *json, char first) {
    pp_str inside;
    if (first == '"')
        take_quoted(json, &inside);
    else if (first == 't' || first == 'f')
        pp_json_boolean(json);
    else if (first == 'n')
        pp_json_take_null(json);
    else
        skip_number(json, "a value");
}

// Moves to the next value in an array or an object, like the public functions.
PP_INLINE bool next_in(pp_json *json, bool is_object) {
    pp_str key;
    if (!is_object)
        return next_before(json, ']');
    return next_before(json, '}') && (take_quoted(json, &key), take_colon(json));
}

// The top bit of each byte of `word` that is above `most`, which is below 128.
PP_INLINE uint64_t bytes_above(uint64_t word, uint64_t most) {
    const uint64_t ones = 0x0101010101010101;
    return (((word & 0x7f * ones) + (0x7f - most) * ones) | word) & 0x80 * ones;
}

// Most of a large profile is arrays of whole numbers. At an item, moves past a run of those and
// their commas, eight bytes at a time.
PP_INLINE void skip_whole_numbers(pp_json *json) {
    const uint64_t ones = 0x0101010101010101;
    size_t limit = pp_min(json->rest.len, 4096);
    size_t item = 0;
    uint64_t after_comma = 0x80;
    for (size_t at = 0; at + 8 <= limit; at += 8) {
        uint64_t word = pp_little_endian(json->rest.at + at, 8);
        uint64_t commas = bytes_above(word ^ ',' * ones, 0) ^ 0x80 * ones;
        if (!commas || bytes_above(word ^ '0' * ones, 9) != commas ||
            (commas & (commas << 8 | after_comma)))
            break;
        after_comma = commas >> 56;
        item = at + 8 - (size_t)__builtin_clzll(commas) / 8;
    }
    json->rest = pp_skip(json->rest, item);
    pp_proceed(json->pool->ctx, item);
}

pp_str pp_json_skip(pp_json *json) {
    pp_context *ctx = json->pool->ctx;
    // A bit for each bracket that is open, set for an object. Only depths over 64 take memory.
    uint64_t inner = 0;
    PP_VEC(uint64_t) outer = {0};
    size_t depth = 0;
    peek(json);
    const char *start = json->rest.at;
    do {
        if (depth > 0 && !(inner & 1))
            skip_whole_numbers(json);
        char first = peek(json);
        if (first == '{' || first == '[') {
            pp_json_open(json, first);
            if (depth > 0 && depth % 64 == 0 && !pp_push(json->pool, &outer, inner))
                break;
            inner = inner << 1 | (first == '{');
            depth++;
        } else {
            skip_scalar(json, first);
        }
        while (depth > 0 && !next_in(json, inner & 1))
            inner = --depth % 64 == 0 && outer.len > 0 ? outer.at[--outer.len] : inner >> 1;
    } while (depth > 0);
    pp_release(json->pool, outer.at);
    return (pp_str){start, pp_ok(ctx) ? (size_t)(json->rest.at - start) : 0};
}

void pp_json_end(pp_json *json) {
    peek(json);
    if (json->rest.len > 0)
        pp_json_expected(json, "the end of the file");
}

void pp_json_outline(pp_json *json, pp_json_object *object) {
    object->len = 0;
    pp_json_open(json, '{');
    for (pp_str key; pp_json_next_key(json, &key); pp_json_skip(json))
        pp_push(json->pool, object, (pp_json_member){key, *json});
}

bool pp_json_find(const pp_json_object *object, const char *key, pp_json *value) {
    for (size_t i = object->len; i-- > 0;) {
        if (pp_equal(object->at[i].key, pp_cstr(key))) {
            if (value)
                *value = object->at[i].value;
            return true;
        }
    }
    return false;
}

pp_str pp_json_text(const pp_json_object *object, const char *key) {
    pp_json json;
    return pp_json_find(object, key, &json) ? pp_json_string(&json) : PP_STR("");
}
