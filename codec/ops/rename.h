// A copy of a profile in which frames have other names.
#ifndef PP_OPS_RENAME_H
#define PP_OPS_RENAME_H

#include "model/profile.h"

// `names` is a JSON object from names as frames show them to new ones. drop_frames is applied
// first. Returns a profile for the caller to free, or NULL.
pp_profile *pp_rename(pp_context *ctx, const pp_profile *profile, pp_str names);

#endif
