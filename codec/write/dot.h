// The call graph in Graphviz's language.
#ifndef PP_WRITE_DOT_H
#define PP_WRITE_DOT_H

#include "model/frames.h"

// Appends a graph of the `most_nodes` functions of largest cumulative value, and the calls between
// them.
bool pp_write_dot(pp_buffer *out, const pp_frames *frames, uint32_t type, size_t most_nodes);

#endif
