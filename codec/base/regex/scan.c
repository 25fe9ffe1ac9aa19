#include "base/regex/scan.h"

static const struct named_class {
    const char *posix;
    char perl[3];  // the letter after the backslash, and that of the negation
    pp_str ranges; // the first and last character of each
} named_classes[] = {
    {"alnum", "", PP_STR_INIT("09AZaz")},
    {"alpha", "", PP_STR_INIT("AZaz")},
    {"ascii", "", PP_STR_INIT("\0\x7f")},
    {"blank", "", PP_STR_INIT("\t\t  ")},
    {"cntrl", "", PP_STR_INIT("\0\x1f\x7f\x7f")},
    {"digit", "dD", PP_STR_INIT("09")},
    {"graph", "", PP_STR_INIT("!~")},
    {"lower", "", PP_STR_INIT("az")},
    {"print", "", PP_STR_INIT(" ~")},
    {"punct", "", PP_STR_INIT("!/:@[`{~")},
    {"space", "", PP_STR_INIT("\t\r  ")},
    {"upper", "", PP_STR_INIT("AZ")},
    {"word", "wW", PP_STR_INIT("09AZ__az")},
    {"xdigit", "", PP_STR_INIT("09AFaf")},
    {NULL, "sS", PP_STR_INIT("\t\n\f\r  ")},
};

// A class as it is read.
struct members {
    pp_charset set;
    uint32_t named; // two bits for each named class: itself, then its negation
};

// Reads a character, which must be there. The whole pattern is known to be UTF-8.
static uint32_t take(pp_pattern_scanner *scanner) {
    uint32_t character = 0;
    scanner->rest = pp_skip(scanner->rest, pp_utf8_decode(scanner->rest, &character));
    return character;
}

// Adds up to `most` digits to `*value`, and returns how many.
static size_t take_digits(pp_pattern_scanner *scanner, uint32_t base, size_t most,
                          uint32_t *value) {
    size_t count = 0;
    for (; count < most && *value <= PP_LAST_CHARACTER; count++) {
        if (scanner->rest.len == 0 || pp_digit_value(scanner->rest.at[0]) >= base)
            break;
        *value = *value * base + pp_digit_value((char)take(scanner));
    }
    return count;
}

// What follows \x; PP_NONE if that is wrong.
static uint32_t take_hex(pp_pattern_scanner *scanner) {
    uint32_t value = 0;
    if (!pp_pattern_accept(scanner, "{"))
        return take_digits(scanner, 16, 2, &value) == 2 ? value : PP_NONE;
    bool closed = take_digits(scanner, 16, SIZE_MAX, &value) && pp_pattern_accept(scanner, "}");
    return closed && value <= PP_LAST_CHARACTER ? value : PP_NONE;
}

// What follows a backslash; PP_NONE if that is wrong.
static uint32_t take_escaped(pp_pattern_scanner *scanner) {
    static const char letters[] = "aftnrv";
    uint32_t c = take(scanner);
    if (c >= 128)
        return PP_NONE;
    if (c == '_' || !pp_is_word_character(c))
        return c;
    if (c == 'x')
        return take_hex(scanner);
    if (c >= '0' && c <= '7') {
        uint32_t value = c - '0';
        // A lone \1 would be a backreference.
        return take_digits(scanner, 8, 2, &value) || c == '0' ? value : PP_NONE;
    }
    const char *letter = strchr(letters, (int)c);
    return letter ? (uint32_t) "\a\f\t\n\r\v"[letter - letters] : PP_NONE;
}

// A character, escaped or not. 0 on failure.
static uint32_t take_literal(pp_pattern_scanner *scanner) {
    const char *from = scanner->rest.at;
    if (!pp_pattern_accept(scanner, "\\"))
        return take(scanner);
    if (scanner->rest.len == 0)
        return pp_program_reject(scanner->program, "trailing backslash", PP_STR(""));
    uint32_t character = take_escaped(scanner);
    if (character != PP_NONE)
        return character;
    if (from[1] == 'p' || from[1] == 'P')
        return pp_pattern_reject(scanner, "Unicode classes are not supported", from);
    if (from[1] >= '1' && from[1] <= '9')
        return pp_pattern_reject(scanner, "backreferences are not supported", from);
    return pp_pattern_reject(scanner, "invalid escape sequence", from);
}

static void add_named(struct members *members, size_t class, bool negated) {
    members->named |= 1U << (2 * class + negated);
}

// Reads the likes of \d, if that comes next.
static bool accept_perl_class(pp_pattern_scanner *scanner, struct members *members) {
    if (scanner->rest.len < 2 || scanner->rest.at[0] != '\\')
        return false;
    for (size_t i = 0; i < PP_COUNT(named_classes); i++) {
        const char *letters = named_classes[i].perl;
        if (letters[0] && memchr(letters, scanner->rest.at[1], 2)) {
            add_named(members, i, scanner->rest.at[1] == letters[1]);
            scanner->rest = pp_skip(scanner->rest, 2);
            return true;
        }
    }
    return false;
}

// Reads the likes of [:alpha:], if that comes next.
static bool accept_posix_class(pp_pattern_scanner *scanner, struct members *members) {
    const char *from = scanner->rest.at;
    if (scanner->no_posix_names || !pp_starts_with(scanner->rest, PP_STR("[:")))
        return false;
    pp_str inside = pp_skip(scanner->rest, 2);
    size_t end = pp_find(inside, PP_STR(":]"));
    scanner->no_posix_names = end == inside.len;
    if (scanner->no_posix_names)
        return false;
    scanner->rest = pp_skip(inside, end + 2);
    bool negated = inside.at[0] == '^';
    pp_str name = pp_slice(inside, negated, end);
    for (size_t i = 0; named_classes[i].posix; i++) {
        if (pp_equal(name, pp_cstr(named_classes[i].posix))) {
            add_named(members, i, negated);
            return true;
        }
    }
    pp_pattern_reject(scanner, "unknown character class", from);
    return true;
}

static void take_range(pp_pattern_scanner *scanner, struct members *members) {
    const char *from = scanner->rest.at;
    uint32_t first = take_literal(scanner);
    uint32_t last = first;
    if (scanner->rest.len >= 2 && scanner->rest.at[1] != ']' && pp_pattern_accept(scanner, "-"))
        last = take_literal(scanner);
    if (last < first)
        pp_pattern_reject(scanner, "invalid character class range", from);
    else
        pp_charset_add(scanner->program->pool, &members->set, first, last);
}

// Reads what follows [ or [^, where a ] that comes first is a member.
static void take_bracketed(pp_pattern_scanner *scanner, struct members *members) {
    do {
        if (scanner->rest.len == 0)
            pp_program_reject(scanner->program, "missing closing ]", PP_STR(""));
        else if (!accept_posix_class(scanner, members) && !accept_perl_class(scanner, members))
            take_range(scanner, members);
    } while (pp_proceed(scanner->program->pool->ctx, 16) && !pp_pattern_accept(scanner, "]"));
}

// Folding comes before negation, so (?i)\W does not match the Kelvin sign, a case of k.
static void finish_set(pp_pool *pool, pp_charset *set, bool fold, bool negated) {
    if (fold)
        pp_charset_fold(pool, set);
    if (negated)
        pp_charset_negate(pool, set);
}

static void expand_named(pp_pool *pool, pp_charset *into, pp_str ranges, bool fold, bool negated) {
    pp_charset set = {0};
    for (size_t i = 0; i < ranges.len; i += 2)
        pp_charset_add(pool, &set, (uint8_t)ranges.at[i], (uint8_t)ranges.at[i + 1]);
    finish_set(pool, &set, fold, negated);
    for (size_t i = 0; i < set.len; i++)
        pp_charset_add(pool, into, set.at[i].first, set.at[i].last);
    pp_release(pool, set.at);
}

static void emit_class(pp_program *program, struct members members, bool fold, bool negated) {
    for (size_t bit = 0; members.named >> bit; bit++)
        if (members.named >> bit & 1)
            expand_named(program->pool, &members.set, named_classes[bit / 2].ranges, fold, bit % 2);
    finish_set(program->pool, &members.set, fold, negated);
    pp_program_emit_class(program, members.set);
}

static void emit_literal(pp_program *program, uint32_t character, bool fold) {
    if (fold) {
        struct members members = {0};
        pp_charset_add(program->pool, &members.set, character, character);
        emit_class(program, members, true, false);
    } else {
        pp_program_emit(program, PP_OP_CHARACTER, character);
    }
}

void pp_pattern_scan_character(pp_pattern_scanner *scanner, bool fold) {
    struct members members = {0};
    if (pp_pattern_accept(scanner, "[")) {
        bool negated = pp_pattern_accept(scanner, "^");
        take_bracketed(scanner, &members);
        emit_class(scanner->program, members, fold, negated);
    } else if (accept_perl_class(scanner, &members)) {
        emit_class(scanner->program, members, fold, false);
    } else {
        emit_literal(scanner->program, take_literal(scanner), fold);
    }
}

void pp_pattern_scan_quoted(pp_pattern_scanner *scanner, bool fold) {
    emit_literal(scanner->program, take(scanner), fold);
}
