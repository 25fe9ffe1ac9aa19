// The structure of a pattern: groups, flags, alternatives and repeats. It is compiled in one pass.
#include "base/regex/scan.h"

enum { MAX_NESTING = 1000, MAX_REPEAT = 1000 };

// In the order of FLAG_LETTERS. U swaps greedy and lazy, which changes no answer.
enum { FOLD_CASE = 1, MULTI_LINE = 2, DOT_MATCHES_NEWLINE = 4 };
static const char FLAG_LETTERS[4] = {'i', 'm', 's', 'U'};

// Something that can be repeated.
struct operand {
    size_t start;    // of its code, which runs to the end of the program
    uint32_t copies; // the largest product of nested repeat counts in it; 0 for no operand
};

struct group {
    struct operand whole; // but for `last`
    struct operand last;
    size_t alternative; // where the code of the current one starts
    uint32_t exits;     // of the earlier ones
    unsigned flags;
};

struct parser {
    pp_pattern_scanner scanner;
    pp_program *program;
    struct group group;
    PP_VEC(struct group) outer;
    const char *repeat_start, *repeat_end; // of the latest repeat operator
};

static bool accept(struct parser *parser, const char *prefix) {
    return pp_pattern_accept(&parser->scanner, prefix);
}

static bool reject(const struct parser *parser, const char *why) {
    return pp_program_reject(parser->program, why, PP_STR(""));
}

// The next byte, or NUL at the end.
static char peek(const struct parser *parser) {
    return *(parser->scanner.rest.len ? parser->scanner.rest.at : "");
}

static void advance(struct parser *parser) {
    parser->scanner.rest = pp_skip(parser->scanner.rest, 1);
}

static void set_operand(struct group *group, struct operand operand) {
    group->whole.copies = (uint32_t)pp_max(group->whole.copies, group->last.copies);
    group->last = operand;
}

static void begin_operand(struct parser *parser) {
    set_operand(&parser->group, (struct operand){parser->program->code.len, 1});
}

static struct group group_at(size_t start, unsigned flags) {
    return (struct group){
        .whole = {start, 1}, .alternative = start, .exits = PP_NONE, .flags = flags};
}

static void open_group(struct parser *parser, unsigned flags) {
    if (parser->outer.len == MAX_NESTING)
        reject(parser, "over the limit of 1000 nested groups");
    else if (pp_push(parser->program->pool, &parser->outer, parser->group))
        parser->group = group_at(parser->program->code.len, flags);
}

static void close_group(struct parser *parser) {
    if (parser->outer.len == 0) {
        reject(parser, "unexpected )");
        return;
    }
    pp_program_join(parser->program, parser->group.exits);
    set_operand(&parser->group, (struct operand){0});
    struct operand closed = parser->group.whole;
    parser->group = parser->outer.at[--parser->outer.len];
    set_operand(&parser->group, closed);
}

static void next_alternative(struct parser *parser) {
    struct group *group = &parser->group;
    pp_program_alternate(parser->program, group->alternative, &group->exits);
    group->alternative = parser->program->code.len;
    set_operand(group, (struct operand){0});
}

static void open_named_group(struct parser *parser, const char *from) {
    const char *name = parser->scanner.rest.at;
    while (pp_is_word_character((uint8_t)peek(parser)))
        advance(parser);
    if (parser->scanner.rest.at > name && accept(parser, ">"))
        open_group(parser, parser->group.flags);
    else
        pp_pattern_reject(&parser->scanner, "invalid group name", from);
}

static unsigned take_flags(struct parser *parser) {
    unsigned flags = 0;
    for (const char *letter; (letter = memchr(FLAG_LETTERS, peek(parser), sizeof FLAG_LETTERS));) {
        flags |= 1U << (letter - FLAG_LETTERS);
        advance(parser);
    }
    return flags;
}

// The rest of (?flags) or (?flags:
static void parse_flags(struct parser *parser, const char *from) {
    unsigned flags = parser->group.flags | take_flags(parser);
    bool clears = accept(parser, "-");
    unsigned cleared = take_flags(parser);
    bool complete = !clears || cleared;
    if (complete && accept(parser, ":"))
        open_group(parser, flags & ~cleared);
    else if (complete && accept(parser, ")"))
        parser->group.flags = flags & ~cleared;
    else
        pp_pattern_reject(&parser->scanner, "expected the flags i, m, s or U after", from);
}

// What follows the ( at `from`.
static void parse_opening(struct parser *parser, const char *from) {
    if (!accept(parser, "?"))
        open_group(parser, parser->group.flags);
    else if (accept(parser, "=") || accept(parser, "!") || accept(parser, "<=") ||
             accept(parser, "<!"))
        pp_pattern_reject(&parser->scanner, "look-around is not supported", from);
    else if (accept(parser, "P<") || accept(parser, "<"))
        open_named_group(parser, from);
    else
        parse_flags(parser, from);
}

// A number without leading zeros. All that are over the limit read as one more than it.
static bool accept_count(struct parser *parser, uint32_t *count) {
    *count = 0;
    if (accept(parser, "0"))
        return true;
    for (; pp_is_digit(peek(parser)); advance(parser))
        *count = (uint32_t)pp_min(*count * 10 + (uint32_t)(peek(parser) - '0'), MAX_REPEAT + 1);
    return *count > 0;
}

// {n}, {n,} or {n,m}. Any other { is a literal.
static bool accept_counts(struct parser *parser, uint32_t *min, uint32_t *max) {
    pp_str before = parser->scanner.rest;
    if (accept(parser, "{") && accept_count(parser, min)) {
        *max = *min;
        if (accept(parser, ",") && !accept_count(parser, max))
            *max = PP_NONE;
        if (accept(parser, "}"))
            return true;
    }
    parser->scanner.rest = before;
    return false;
}

static bool accept_repeat(struct parser *parser, uint32_t *min, uint32_t *max) {
    *min = peek(parser) == '+';
    *max = peek(parser) == '?' ? 1 : PP_NONE;
    return accept(parser, "*") || accept(parser, "+") || accept(parser, "?") ||
           accept_counts(parser, min, max);
}

// Applies the operator that was read from `from`.
static void repeat(struct parser *parser, const char *from, uint32_t min, uint32_t max) {
    const pp_pattern_scanner *scanner = &parser->scanner;
    struct operand *operand = &parser->group.last;
    size_t copies = max == 0 ? 1 : operand->copies * pp_max(max == PP_NONE ? min : max, 1);
    accept(parser, "?"); // lazy
    if (from == parser->repeat_end)
        pp_pattern_reject(scanner, "invalid nested repetition operator", parser->repeat_start);
    else if (operand->copies == 0)
        pp_pattern_reject(scanner, "missing argument to repetition operator", from);
    else if (min > max)
        pp_pattern_reject(scanner, "invalid repeat count", from);
    else if (copies > MAX_REPEAT)
        pp_pattern_reject(scanner, "over the limit of 1000 repeats", from);
    else
        pp_program_repeat(parser->program, operand->start, min, max);
    operand->copies = (uint32_t)copies;
    parser->repeat_start = from;
    parser->repeat_end = scanner->rest.at;
}

// A pp_assertion, or 0 if none comes next.
static uint32_t accept_assertion(struct parser *parser) {
    bool lines = parser->group.flags & MULTI_LINE;
    if (accept(parser, "^"))
        return lines ? PP_AT_LINE_START : PP_AT_TEXT_START;
    if (accept(parser, "$"))
        return lines ? PP_AT_LINE_END : PP_AT_TEXT_END;
    if (accept(parser, "\\A"))
        return PP_AT_TEXT_START;
    if (accept(parser, "\\z"))
        return PP_AT_TEXT_END;
    if (accept(parser, "\\b"))
        return PP_AT_WORD_EDGE;
    return accept(parser, "\\B") ? PP_AT_NO_WORD_EDGE : 0;
}

static void emit_dot(struct parser *parser) {
    pp_charset set = {0};
    if (!(parser->group.flags & DOT_MATCHES_NEWLINE))
        pp_charset_add(parser->program->pool, &set, '\n', '\n');
    pp_charset_negate(parser->program->pool, &set);
    pp_program_emit_class(parser->program, set);
}

static void parse_atom(struct parser *parser) {
    begin_operand(parser);
    uint32_t assertion = accept_assertion(parser);
    if (assertion)
        pp_program_emit(parser->program, PP_OP_ASSERT, assertion);
    else if (accept(parser, "."))
        emit_dot(parser);
    else
        pp_pattern_scan_character(&parser->scanner, parser->group.flags & FOLD_CASE);
}

static bool has_more(const struct parser *parser) {
    return pp_proceed(parser->program->pool->ctx, 16) && parser->scanner.rest.len > 0;
}

static void parse_quoted(struct parser *parser) {
    while (has_more(parser) && !accept(parser, "\\E")) {
        begin_operand(parser);
        pp_pattern_scan_quoted(&parser->scanner, parser->group.flags & FOLD_CASE);
    }
}

static void parse_next(struct parser *parser) {
    const char *from = parser->scanner.rest.at;
    uint32_t min;
    uint32_t max;
    if (accept(parser, "("))
        parse_opening(parser, from);
    else if (accept(parser, ")"))
        close_group(parser);
    else if (accept(parser, "|"))
        next_alternative(parser);
    else if (accept(parser, "\\Q"))
        parse_quoted(parser);
    else if (accept_repeat(parser, &min, &max))
        repeat(parser, from, min, max);
    else
        parse_atom(parser);
}

static bool is_utf8(pp_str s) {
    for (uint32_t character; s.len > 0;) {
        size_t size = pp_utf8_decode(s, &character);
        if (size == 0)
            return false;
        s = pp_skip(s, size);
    }
    return true;
}

bool pp_program_parse(pp_program *program) {
    struct parser parser = {.scanner = {.program = program, .rest = program->pattern},
                            .program = program,
                            .group = group_at(0, 0)};
    if (!is_utf8(program->pattern))
        reject(&parser, "invalid UTF-8");
    while (has_more(&parser))
        parse_next(&parser);
    if (parser.outer.len > 0)
        reject(&parser, "missing closing )");
    pp_release(program->pool, parser.outer.at);
    if (!pp_ok(program->pool->ctx))
        return false;
    pp_program_join(program, parser.group.exits);
    return pp_push(program->pool, &program->code, (pp_instruction){PP_OP_MATCH, 0});
}
