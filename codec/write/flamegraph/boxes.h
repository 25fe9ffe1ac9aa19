// The boxes of a flame graph, with their tooltips and labels. script.js reads what is written here.
#ifndef PP_WRITE_FLAMEGRAPH_BOXES_H
#define PP_WRITE_FLAMEGRAPH_BOXES_H

#include "write/flamegraph/layout.h"

enum { PP_ROW_HEIGHT = 18 };

// The change in share, in percentage points, that gets the strongest colour. There must be a base.
double pp_strongest_change(const pp_flame_layout *layout);

void pp_put_boxes(pp_buffer *out, pp_pool *scratch, const pp_flame_layout *layout);

// Labels for a viewer that runs no script, and so for any width: each is clipped to its box.
void pp_put_labels(pp_buffer *out, const pp_flame_layout *layout);

// A value of the flame's sample type, in human units.
void pp_put_flame_value(pp_buffer *out, const pp_flame *flame, double value);

#endif
