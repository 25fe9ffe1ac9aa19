// Compiles patterns and feeds texts to them, within the limit on steps.
#include "base/regex/dfa.h"

enum { MAX_STEPS = 1000000000 };

struct pp_regex {
    pp_dfa dfa;
    pp_excerpt_text pattern;
};

pp_regex *pp_regex_compile(pp_pool *pool, pp_str pattern, pp_anchoring anchoring) {
    pp_regex *regex = pp_alloc_zeroed(pool, 1, sizeof *regex);
    if (!regex)
        return NULL;
    regex->pattern = pp_excerpt(pattern);
    pp_nfa *nfa = &regex->dfa.nfa;
    *nfa = (pp_nfa){.program = {.pool = pool, .pattern = pattern}, .anchoring = anchoring};
    if (pp_program_parse(&nfa->program) && pp_nfa_prepare(nfa) && pp_dfa_prepare(&regex->dfa))
        return regex;
    return NULL;
}

bool pp_regex_match(pp_regex *regex, pp_str text) {
    const pp_nfa *nfa = &regex->dfa.nfa;
    pp_context *ctx = nfa->program.pool->ctx;
    uint16_t state = pp_dfa_start(&regex->dfa);
    while (state != PP_DFA_MATCHED && state != PP_DFA_FAILED) {
        uint64_t before = nfa->steps;
        state = pp_dfa_advance(&regex->dfa, state, &text);
        if (nfa->steps > MAX_STEPS)
            return pp_fail(ctx, PP_TOO_LARGE,
                           "too large: the pattern '%s' would pass the limit of 10^9 steps",
                           regex->pattern.text);
        if (!pp_proceed(ctx, (size_t)(nfa->steps - before)))
            return false;
    }
    return state == PP_DFA_MATCHED;
}
