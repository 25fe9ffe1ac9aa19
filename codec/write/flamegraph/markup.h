// Text and numbers as they go into an SVG, which may be parsed as XML or as part of an HTML page.
#ifndef PP_WRITE_FLAMEGRAPH_MARKUP_H
#define PP_WRITE_FLAMEGRAPH_MARKUP_H

#include "base/buffer.h"

// Appends any bytes as an element's content, on one line. What XML forbids or nobody could see is
// spelled \xNN or \uNNNN. Characters that start at byte `limit` or later become one ellipsis.
void pp_put_xml_text(pp_buffer *out, pp_str bytes, size_t limit);

// Appends a percentage with two decimals, or with two digits if it is below 0.01. Only 0 reads as
// 0.
void pp_put_share(pp_buffer *out, double share);

// The same, with its sign even if that is a plus.
void pp_put_change(pp_buffer *out, double change);

#endif
