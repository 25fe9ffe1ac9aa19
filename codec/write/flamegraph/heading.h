// The lines above a flame graph's boxes: title, totals, legend and warnings.
#ifndef PP_WRITE_FLAMEGRAPH_HEADING_H
#define PP_WRITE_FLAMEGRAPH_HEADING_H

#include "write/flamegraph/calls.h"

// Returns their height. `title` may be empty.
int pp_put_flame_heading(pp_buffer *out, const pp_flame *flame, pp_str title, bool has_script);

#endif
