// The package, module or namespace in a function's name.
#ifndef PP_MODEL_PACKAGE_H
#define PP_MODEL_PACKAGE_H

#include "base/text.h"

// The name up to the first "." or "::" after the last "/", leaving aside what is in brackets:
// net/http for net/http.(*conn).serve, and std for std::vector<a::b>::at. Empty if there is none.
pp_str pp_package(pp_str name);

#endif
