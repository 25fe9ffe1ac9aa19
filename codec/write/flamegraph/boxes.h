// The boxes that can be seen before any zoom, as markup, for a viewer that runs no script.
#ifndef PP_WRITE_FLAMEGRAPH_BOXES_H
#define PP_WRITE_FLAMEGRAPH_BOXES_H

#include "write/flamegraph/calls.h"

enum { PP_ROW_HEIGHT = 18 };

// If the graph `is_fluid`, it is drawn as at so many pixels, but stretches to any width.
void pp_put_boxes(pp_buffer *out, pp_pool *scratch, const pp_flame *flame, int pixels,
                  bool is_fluid);

#endif
