// Copies of a profile with better names. Each returns a profile for the caller to free, or NULL.
#ifndef PP_OPS_NAMING_H
#define PP_OPS_NAMING_H

#include "model/profile.h"

// Names each function after its system name, in the style that users call `style`. If that is
// empty the style is simple, a function that has a name of its own keeps it, and a build that
// cannot demangle only warns.
pp_profile *pp_demangled(pp_context *ctx, const pp_profile *profile, pp_str style);

// `options` are as users write them: binary=FILE, path=FOLDER and demangle=STYLE. With `afresh`,
// the names that the profile has are taken to be from an earlier try, and are dropped.
pp_profile *pp_symbolized(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                          size_t count, bool afresh);

#endif
