// Text and numbers as they go into an SVG, which may be parsed as XML or as part of an HTML page.
#ifndef PP_WRITE_FLAMEGRAPH_MARKUP_H
#define PP_WRITE_FLAMEGRAPH_MARKUP_H

#include "base/buffer.h"

// Appends any bytes as an element's content, on one line. What XML forbids or nobody could see is
// spelled \xNN or \uNNNN. Characters that start at byte `limit` or later become one ellipsis.
void pp_put_xml_text(pp_buffer *out, pp_str bytes, size_t limit);

// Appends ` name="12.5%"` for a fraction that is not negative, to five significant digits.
void pp_put_length_attribute(pp_buffer *out, const char *name, double fraction);

// Appends a number with two decimals, and with its sign even if that is a plus.
void pp_put_change(pp_buffer *out, double change);

#endif
