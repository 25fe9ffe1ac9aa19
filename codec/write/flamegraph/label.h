// How a name is shortened for a narrow box: from the front, so that the function's own name stays.
#ifndef PP_WRITE_FLAMEGRAPH_LABEL_H
#define PP_WRITE_FLAMEGRAPH_LABEL_H

#include "base/text.h"

enum { PP_LABEL_FORMS = 4 };

// Where a label may start, in ascending order. The forms of net/http.(*conn).serve are all of it,
// http.(*conn).serve, (*conn).serve and serve.
typedef struct {
    size_t starts[PP_LABEL_FORMS];
} pp_label_forms;

pp_label_forms pp_label_forms_of(pp_str name);

// How many bytes of `text` fit so many pixels, by a generous guess at the graph's font.
size_t pp_fitting_bytes(pp_str text, int pixels);

#endif
