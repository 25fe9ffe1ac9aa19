// What a pattern compiles to, and the steps by which the parser has it built. Only whether a text
// matches is ever asked, so a program knows nothing of captures or of greed.
#ifndef PP_BASE_REGEX_PROGRAM_H
#define PP_BASE_REGEX_PROGRAM_H

#include "base/regex/set.h"
#include "base/text.h"

// What may hold between two characters.
typedef enum {
    PP_AT_TEXT_START = 1,
    PP_AT_TEXT_END = 2,
    PP_AT_LINE_START = 4,
    PP_AT_LINE_END = 8,
    PP_AT_WORD_EDGE = 16,
    PP_AT_NO_WORD_EDGE = 32,
} pp_assertion;

typedef enum {
    PP_OP_CHARACTER, // consumes the character `argument`
    PP_OP_CLASS,     // consumes a member of the class `argument`
    PP_OP_ASSERT,    // goes on if the pp_assertion `argument` holds
    PP_OP_JUMP,      // goes `argument` instructions ahead, modulo 2^32
    PP_OP_SPLIT,     // both jumps and goes on
    PP_OP_MATCH,
} pp_opcode;

// Jumps are relative, so that finished code can be moved and copied.
typedef struct {
    pp_opcode op;
    uint32_t argument;
} pp_instruction;

typedef struct {
    uint64_t ascii[2]; // a bit for each of the first 128 characters
    pp_charset set;
} pp_character_class;

typedef struct {
    pp_pool *pool;
    pp_str pattern; // for messages while compiling
    PP_VEC(pp_instruction) code;
    PP_VEC(pp_character_class) classes;
} pp_program;

// Compiles program->pattern. The rest of this file is for its use.
bool pp_program_parse(pp_program *program);

// Records PP_BAD_PATTERN, quoting the part of the pattern at fault unless it is empty. Is false.
bool pp_program_reject(const pp_program *program, const char *why, pp_str part);

void pp_program_emit(pp_program *program, pp_opcode op, uint32_t argument);

// Takes over `set`.
void pp_program_emit_class(pp_program *program, pp_charset set);

// Makes the code from `start` on match `min` to `max` times. PP_NONE is no maximum.
void pp_program_repeat(pp_program *program, size_t start, uint32_t min, uint32_t max);

// Ends the alternative that began at `start`; the next follows it. Its exit is added to the list
// `*exits`, which begins as PP_NONE.
void pp_program_alternate(pp_program *program, size_t start, uint32_t *exits);

// Points a list of exits at the end of the code.
void pp_program_join(pp_program *program, uint32_t exits);

// Whether \w matches it.
static inline bool pp_is_word_character(uint32_t c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
}

#endif
