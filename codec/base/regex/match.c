// Compiles patterns and feeds texts to them, within the limit on steps.
#include "base/regex/nfa.h"

#define MAX_STEPS 1000000000

struct pp_regex {
    pp_nfa nfa;
    pp_excerpt_text pattern;
};

pp_regex *pp_regex_compile(pp_pool *pool, pp_str pattern, pp_anchoring anchoring) {
    pp_regex *regex = pp_alloc_zeroed(pool, 1, sizeof *regex);
    if (!regex)
        return NULL;
    regex->nfa = (pp_nfa){.program = {.pool = pool, .pattern = pattern}, .anchoring = anchoring};
    regex->pattern = pp_excerpt(pattern);
    return pp_program_parse(&regex->nfa.program) && pp_nfa_prepare(&regex->nfa) ? regex : NULL;
}

// As in Go, a byte that is not UTF-8 reads as U+FFFD.
static uint32_t take_character(pp_str *text) {
    if (text->len == 0)
        return PP_TEXT_EDGE;
    uint32_t character = (uint8_t)text->at[0];
    size_t size = character < 128 ? 1 : pp_utf8_decode(*text, &character);
    *text = pp_skip(*text, pp_max(size, 1));
    return size ? character : 0xfffd;
}

bool pp_regex_match(pp_regex *regex, pp_str text) {
    pp_nfa *nfa = &regex->nfa;
    pp_context *ctx = nfa->program.pool->ctx;
    pp_nfa_verdict verdict = PP_NFA_UNDECIDED;
    pp_nfa_restart(nfa);
    while (verdict == PP_NFA_UNDECIDED) {
        uint64_t before = nfa->steps;
        verdict = pp_nfa_step(nfa, take_character(&text));
        if (nfa->steps > MAX_STEPS)
            return pp_fail(
                ctx, PP_TOO_LARGE,
                "too large: matching the pattern '%s' would pass the limit of 10^9 steps",
                regex->pattern.text);
        if (!pp_proceed(ctx, nfa->steps - before))
            return false;
    }
    return verdict == PP_NFA_MATCHED;
}
