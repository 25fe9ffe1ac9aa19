// Remembers the NFA's steps, so that most ASCII characters cost one look-up however large the
// pattern is. Once its memory is used up, texts that leave the known states go on in the NFA.
#ifndef PP_BASE_REGEX_DFA_H
#define PP_BASE_REGEX_DFA_H

#include "base/index.h"
#include "base/regex/nfa.h"

// A state is a number in `states`, or one of these.
enum {
    PP_DFA_UNKNOWN = UINT16_MAX - 2, // only the NFA has it
    PP_DFA_MATCHED,
    PP_DFA_FAILED,
};

typedef struct {
    uint16_t after[129]; // each ASCII character, then the end of the text
} pp_dfa_row;

typedef struct {
    pp_nfa nfa;
    pp_names states; // the NFA's, as bytes
    PP_VEC(pp_dfa_row) rows;
    size_t room; // bytes left for more states
} pp_dfa;

// Readies a DFA whose NFA is prepared.
bool pp_dfa_prepare(pp_dfa *dfa);

// The state at the start of a text.
uint16_t pp_dfa_start(pp_dfa *dfa);

// Moves past some of `*text`, or past its end if it is empty, and returns the state there. Adds
// the work to the NFA's `steps`.
uint16_t pp_dfa_advance(pp_dfa *dfa, uint16_t state, pp_str *text);

#endif
