#include "base/regex/nfa.h"

// All that assertions ask about a character.
enum kind { EDGE, NEWLINE, WORD, OTHER };

// What looking a character up in a class's ranges counts for, so that steps take like times.
enum { SEARCH_STEPS = 4 };

static enum kind kind_of(uint32_t character) {
    if (pp_is_word_character(character))
        return WORD;
    if (character == '\n')
        return NEWLINE;
    return character == PP_TEXT_EDGE ? EDGE : OTHER;
}

static uint32_t assertions_between(enum kind before, enum kind after) {
    static const uint8_t starts[4] = {PP_AT_TEXT_START | PP_AT_LINE_START, PP_AT_LINE_START};
    static const uint8_t ends[4] = {PP_AT_TEXT_END | PP_AT_LINE_END, PP_AT_LINE_END};
    uint32_t word = (before == WORD) == (after == WORD) ? PP_AT_NO_WORD_EDGE : PP_AT_WORD_EDGE;
    return word | starts[before] | ends[after];
}

bool pp_nfa_prepare(pp_nfa *nfa) {
    pp_pool *pool = nfa->program.pool;
    size_t size = nfa->program.code.len;
    // A step uses the old state as its stack, where each split may add an entry.
    nfa->state = pp_alloc(pool, size + 1, sizeof *nfa->state);
    nfa->spare = pp_alloc(pool, size + 1, sizeof *nfa->spare);
    nfa->visited = pp_alloc_zeroed(pool, size, sizeof *nfa->visited);
    return pp_ok(pool->ctx);
}

void pp_nfa_restart(pp_nfa *nfa) {
    nfa->state[0] = EDGE;
    nfa->state[1] = 0;
    nfa->state_len = 2;
}

static bool in_class(const pp_character_class *class, uint32_t character, uint64_t *steps) {
    if (character < 128)
        return class->ascii[character / 64] >> character % 64 & 1;
    *steps += SEARCH_STEPS;
    return pp_charset_has(&class->set, character);
}

pp_nfa_verdict pp_nfa_step(pp_nfa *nfa, uint32_t character) {
    const pp_instruction *code = nfa->program.code.at;
    bool anywhere = nfa->anchoring == PP_MATCH_ANYWHERE;
    uint32_t *pending = nfa->state;
    uint32_t *next = nfa->spare;
    uint64_t *visited = nfa->visited;
    uint64_t round = ++nfa->round;
    uint64_t steps = 1;
    size_t len = 1;
    bool matched = false;
    next[0] = kind_of(character);
    uint32_t holding = assertions_between(pending[0], next[0]);
    for (size_t top = nfa->state_len; top > 1;) {
        for (uint32_t at = pending[--top]; visited[at] != round; steps++) {
            visited[at] = round;
            uint32_t argument = code[at].argument;
            // An instruction that leaves `at` alone ends this path.
            switch (code[at].op) {
            case PP_OP_CHARACTER:
                next[len] = at + 1;
                len += character == argument;
                break;
            case PP_OP_CLASS:
                next[len] = at + 1;
                len += in_class(&nfa->program.classes.at[argument], character, &steps);
                break;
            case PP_OP_ASSERT:
                at += (holding & argument) != 0;
                break;
            case PP_OP_JUMP:
                at += argument;
                break;
            case PP_OP_SPLIT:
                pending[top++] = at++ + argument;
                break;
            case PP_OP_MATCH:
                matched = anywhere || character == PP_TEXT_EDGE;
                break;
            }
        }
    }
    if (anywhere)
        next[len++] = 0;
    nfa->state = next;
    nfa->state_len = len;
    nfa->spare = pending;
    nfa->steps += steps;
    if (matched)
        return PP_NFA_MATCHED;
    return len == 1 || character == PP_TEXT_EDGE ? PP_NFA_FAILED : PP_NFA_UNDECIDED;
}
