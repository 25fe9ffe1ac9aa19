// Reads the parts of a pattern that stand for one character: literals, escapes and classes.
#ifndef PP_BASE_REGEX_SCAN_H
#define PP_BASE_REGEX_SCAN_H

#include "base/regex/program.h"

typedef struct {
    pp_program *program;
    pp_str rest;         // of the pattern
    bool no_posix_names; // ":]" is known not to occur in `rest`
} pp_pattern_scanner;

// Moves past `prefix` if it comes next.
static inline bool pp_pattern_accept(pp_pattern_scanner *scanner, const char *prefix) {
    return pp_take_prefix(&scanner->rest, pp_cstr(prefix));
}

// Rejects the pattern, quoting what has been read of it since `from`. Is false.
static inline bool pp_pattern_reject(const pp_pattern_scanner *scanner, const char *why,
                                     const char *from) {
    pp_str part = {from, (size_t)(scanner->rest.at - from)};
    return pp_program_reject(scanner->program, why, part);
}

// These read one part, which must be there, and emit one instruction. `fold` is the flag i.
void pp_pattern_scan_character(pp_pattern_scanner *scanner, bool fold);
void pp_pattern_scan_quoted(pp_pattern_scanner *scanner, bool fold); // within \Q...\E

#endif
