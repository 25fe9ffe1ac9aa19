#include "base/regex/dfa.h"

enum {
    MAX_ROOM = 2 << 20,
    MAX_RUN = 1 << 16, // characters between the caller's checks
    LOOKUP_STEPS = 8,  // what finding a state's number counts for
    END_COLUMN = 128,
};

_Static_assert(MAX_ROOM / sizeof(pp_dfa_row) < PP_DFA_UNKNOWN, "state numbers fit 16 bits");

// The new state's number, or PP_NONE if there is no room.
static uint32_t add_state(pp_dfa *dfa, pp_str bytes) {
    pp_pool *pool = dfa->states.pool;
    size_t cost = bytes.len + sizeof(pp_dfa_row);
    if (cost > dfa->room)
        return PP_NONE;
    dfa->room -= cost;
    pp_dfa_row row;
    for (size_t i = 0; i < PP_COUNT(row.after); i++)
        row.after[i] = PP_DFA_UNKNOWN;
    pp_str copy = pp_copy(pool, bytes);
    bool stored = pp_ok(pool->ctx) && pp_push(pool, &dfa->rows, row);
    return stored ? pp_names_add(&dfa->states, copy) : PP_NONE;
}

// The number of the state that the NFA is in.
static uint16_t number_state(pp_dfa *dfa) {
    pp_str bytes = {(const char *)dfa->nfa.state, dfa->nfa.state_len * sizeof *dfa->nfa.state};
    uint32_t number = pp_names_find(&dfa->states, bytes);
    dfa->nfa.steps += LOOKUP_STEPS;
    if (number == PP_NONE)
        number = add_state(dfa, bytes);
    return number == PP_NONE ? PP_DFA_UNKNOWN : (uint16_t)number;
}

bool pp_dfa_prepare(pp_dfa *dfa) {
    pp_pool *pool = dfa->nfa.program.pool;
    dfa->states = pp_names_in(pool);
    // Speed alone must not be what takes a pool past a low limit.
    dfa->room = pp_min(MAX_ROOM, pool->ctx->max_bytes / 32);
    pp_nfa_restart(&dfa->nfa);
    number_state(dfa);
    return pp_ok(pool->ctx);
}

uint16_t pp_dfa_start(pp_dfa *dfa) {
    pp_nfa_restart(&dfa->nfa);
    return dfa->states.len ? 0 : PP_DFA_UNKNOWN;
}

// As in Go, a byte that is not UTF-8 reads as U+FFFD.
static uint32_t take_character(pp_str *text) {
    if (text->len == 0)
        return PP_TEXT_EDGE;
    uint32_t character = (uint8_t)text->at[0];
    size_t size = character < 128 ? 1 : pp_utf8_decode(*text, &character);
    *text = pp_skip(*text, pp_max(size, 1));
    return size ? character : PP_REPLACEMENT_CHARACTER;
}

static uint16_t ask_nfa(pp_dfa *dfa, uint16_t state, uint32_t character) {
    if (state != PP_DFA_UNKNOWN) {
        pp_str bytes = dfa->states.at[state];
        memcpy(dfa->nfa.state, bytes.at, bytes.len);
        dfa->nfa.state_len = bytes.len / sizeof *dfa->nfa.state;
    }
    pp_nfa_verdict verdict = pp_nfa_step(&dfa->nfa, character);
    if (verdict != PP_NFA_UNDECIDED)
        return verdict == PP_NFA_MATCHED ? PP_DFA_MATCHED : PP_DFA_FAILED;
    return state == PP_DFA_UNKNOWN ? state : number_state(dfa);
}

// Moves past the characters that are known to lead to another numbered state.
static uint16_t follow_known(pp_dfa *dfa, uint16_t state, pp_str *text) {
    size_t end = pp_min(text->len, MAX_RUN);
    size_t at = 0;
    for (; at < end && (uint8_t)text->at[at] < 128; at++) {
        uint16_t next = dfa->rows.at[state].after[(uint8_t)text->at[at]];
        if (next >= PP_DFA_UNKNOWN)
            break;
        state = next;
    }
    dfa->nfa.steps += at + 1;
    *text = pp_skip(*text, at);
    return state;
}

uint16_t pp_dfa_advance(pp_dfa *dfa, uint16_t state, pp_str *text) {
    if (state != PP_DFA_UNKNOWN)
        state = follow_known(dfa, state, text);
    uint32_t character = take_character(text);
    if (state == PP_DFA_UNKNOWN || (character >= 128 && character != PP_TEXT_EDGE))
        return ask_nfa(dfa, state, character);
    size_t column = pp_min(character, END_COLUMN);
    uint16_t next = dfa->rows.at[state].after[column];
    if (next == PP_DFA_UNKNOWN) {
        next = ask_nfa(dfa, state, character);
        dfa->rows.at[state].after[column] = next;
    }
    return next;
}
