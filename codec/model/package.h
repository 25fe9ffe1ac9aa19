// The package, module or namespace in a function's name.
#ifndef PP_MODEL_PACKAGE_H
#define PP_MODEL_PACKAGE_H

#include "base/text.h"

// Of net/http.(*conn).serve it is net/http, and of std::vector<a::b>::at it is std. A "." or "::"
// ends it, unless that is in brackets or a "/" follows. Empty if nothing ends it.
pp_str pp_package(pp_str name);

#endif
