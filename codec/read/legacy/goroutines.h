// The stacks that Go prints for debug=2, a panic or SIGQUIT, with whatever stands around them.
#ifndef PP_READ_LEGACY_GOROUTINES_H
#define PP_READ_LEGACY_GOROUTINES_H

#include "model/builder.h"

bool pp_has_goroutines(pp_str data);
void pp_read_goroutines(pp_builder *builder, pp_str data);

#endif
