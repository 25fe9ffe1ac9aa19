#include "symbols/rust_legacy.h"

enum { HASH_DIGITS = 16, LAST_CHARACTER = 0x10ffff };

// Removes the hex digits that `s` ends with, and returns their number.
static size_t take_last_hex(pp_str *s) {
    size_t length = s->len;
    while (s->len > 0 && pp_digit_value(s->at[s->len - 1]) != PP_NONE)
        s->len--;
    return length - s->len;
}

// The part of a name before its hash. It is empty if there is no hash.
static pp_str before_hash(pp_str name) {
    size_t digits = take_last_hex(&name);
    if (pp_take_suffix(&name, PP_STR(".llvm.")))
        digits = take_last_hex(&name);
    return digits == HASH_DIGITS && pp_take_suffix(&name, PP_STR("::h")) ? name : PP_STR("");
}

// Removes the escape that `path` starts with, and returns its character; 0 if there is none.
static uint32_t take_escape(pp_str *path) {
    static const struct {
        const char *escape;
        uint8_t character;
    } named[] = {{"$LT$", '<'}, {"$GT$", '>'}, {"$LP$", '('}, {"$RP$", ')'},
                 {"$RF$", '&'}, {"$BP$", '*'}, {"$SP$", '@'}, {"$C$", ','}};
    for (size_t i = 0; i < PP_COUNT(named); i++)
        if (pp_take_prefix(path, pp_cstr(named[i].escape)))
            return named[i].character;
    pp_str rest = *path;
    uint64_t code;
    if (!pp_take_prefix(&rest, PP_STR("$u")) || !pp_take_unsigned(&rest, 16, &code) ||
        !pp_take_prefix(&rest, PP_STR("$")) || code < ' ' || code > LAST_CHARACTER ||
        pp_is_surrogate((uint32_t)code))
        return 0;
    *path = rest;
    return (uint32_t)code;
}

// With `is_ascii`, the rest stays as it is from the first escape of any other character, as in
// pprof.
static void put_unescaped(pp_buffer *out, pp_str path, bool is_ascii) {
    for (pp_str rest = path; rest.len > 0 && pp_proceed(out->pool->ctx, 1);) {
        // An identifier may not start with an escape, so rustc puts an underscore before one.
        pp_str before = pp_slice(path, 0, path.len - rest.len);
        if (pp_starts_with(rest, PP_STR("_$")) &&
            (before.len == 0 || pp_ends_with(before, PP_STR("::"))))
            rest = pp_skip(rest, 1);
        pp_str escaped = rest;
        uint32_t character = rest.at[0] == '$' ? take_escape(&rest) : 0;
        if (is_ascii && character >= 0x80) {
            pp_put(out, escaped);
            return;
        }
        if (character) {
            pp_put_utf8(out, character);
        } else if (pp_take_prefix(&rest, PP_STR(".."))) {
            pp_put(out, PP_STR("::"));
        } else {
            pp_put_char(out, rest.at[0]);
            rest = pp_skip(rest, 1);
        }
    }
}

bool pp_finish_legacy_rust(pp_buffer *out, pp_str name) {
    out->len = 0;
    put_unescaped(out, before_hash(name), false);
    return out->len > 0;
}

// Removes a length and that many bytes, and returns those. They are none if it is malformed.
static pp_str take_identifier(pp_str *name) {
    uint64_t length;
    if (!pp_take_unsigned(name, 10, &length) || length > name->len)
        return PP_STR("");
    pp_str identifier = pp_slice(*name, 0, (size_t)length);
    *name = pp_skip(*name, identifier.len);
    return identifier;
}

bool pp_demangle_legacy_rust(pp_buffer *out, pp_str name) {
    out->len = 0;
    if (!pp_contains(name, PP_STR("17h")) || !pp_take_prefix(&name, PP_STR("_ZN")))
        return false;
    pp_str part = take_identifier(&name);
    for (; part.len > 0 && !pp_take_prefix(&name, PP_STR("E")); part = take_identifier(&name)) {
        pp_put(out, out->len > 0 ? PP_STR("::") : PP_STR(""));
        put_unescaped(out, part, true);
    }
    return take_last_hex(&part) == HASH_DIGITS && pp_equal(part, PP_STR("h")) &&
           (name.len == 0 || name.at[0] == '.');
}
