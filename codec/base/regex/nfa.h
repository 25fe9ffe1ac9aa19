// Runs a program along all of its paths at once, a character at a time. Each instruction is
// visited at most once for a character, which is what makes matching linear.
#ifndef PP_BASE_REGEX_NFA_H
#define PP_BASE_REGEX_NFA_H

#include "base/regex.h"
#include "base/regex/program.h"

// Stands for the character before the first and after the last.
#define PP_TEXT_EDGE PP_NONE

typedef enum { PP_NFA_UNDECIDED, PP_NFA_MATCHED, PP_NFA_FAILED } pp_nfa_verdict;

typedef struct {
    pp_program program;
    pp_anchoring anchoring;
    uint64_t steps;
    // All that matters of the text so far. `state[0]` stands for the last character, and the rest
    // are the instructions that wait for the next.
    uint32_t *state;
    size_t state_len;
    uint32_t *spare;   // as large as `state`
    uint64_t *visited; // by instruction: the latest `round` that reached it
    uint64_t round;
} pp_nfa;

// Readies an NFA whose program is compiled.
bool pp_nfa_prepare(pp_nfa *nfa);

// Goes to the start of a text.
void pp_nfa_restart(pp_nfa *nfa);

// Reads a character. PP_TEXT_EDGE always brings a decision.
pp_nfa_verdict pp_nfa_step(pp_nfa *nfa, uint32_t character);

#endif
