// The flame graph: one SVG document that needs nothing else.
#ifndef PP_WRITE_FLAMEGRAPH_FLAMEGRAPH_H
#define PP_WRITE_FLAMEGRAPH_FLAMEGRAPH_H

#include "write/flamegraph/calls.h"

enum { PP_LEAST_FLAME_WIDTH = 100, PP_MOST_FLAME_WIDTH = 30000 }; // converters stop at about that

// Zeroed, these are the defaults.
typedef struct {
    pp_str title;
    int width; // in pixels; 0 fills the page, or is a usual width if the graph is static
    bool is_static;
    bool is_reversed; // the stacks go from callees to their callers; only the words change
    pp_measure measure;
} pp_flame_options;

// `base` may be NULL. With one, colours show the change, and the call paths that only the
// base has are drawn too. Each side keeps its own unit.
void pp_write_flame_graph(pp_buffer *out, const pp_flame_input *profile, const pp_flame_input *base,
                          const pp_flame_options *options);

#endif
