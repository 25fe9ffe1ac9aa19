// The flame graph: one SVG document that needs nothing else.
#ifndef PP_WRITE_FLAMEGRAPH_FLAMEGRAPH_H
#define PP_WRITE_FLAMEGRAPH_FLAMEGRAPH_H

#include "ops/tree.h"

typedef struct {
    pp_tree tree;
    uint32_t type; // that the tree was made of
} pp_flame_input;

// `base` may be NULL. With one, colours show the change in share, and the stacks that only the base
// has are drawn too.
void pp_write_flamegraph(pp_buffer *out, const pp_flame_input *profile, const pp_flame_input *base);

#endif
