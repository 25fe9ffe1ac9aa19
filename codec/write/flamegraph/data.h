// The whole tree as compact text, which calls.js reads. It has these lines:
//
// - Facts about the graph and each side, as JSON.
// - The calls, as a run of numbers. Each has its name; 4 times the rows that it is above the last
//   call's callees, plus 1 and 2 if the profile's and the base's self values are negative; and for
//   each side its self value without the sign and, in a cut, its weight. A number is in base 32,
//   the least digit first. A digit is the character 63 more than itself, and 32 more unless it is
//   the last.
// - One for each name: its colour, and its pieces between the places where a label may start, with
//   tabs between. A backslash is spelled \x5c, so that a name can be told from its spelling.
#ifndef PP_WRITE_FLAMEGRAPH_DATA_H
#define PP_WRITE_FLAMEGRAPH_DATA_H

#include "write/flamegraph/calls.h"

// Appends an element's content.
void pp_put_flame_data(pp_buffer *out, const pp_flame *flame);

#endif
