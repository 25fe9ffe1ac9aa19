// A profile of chosen samples.
#ifndef PP_OPS_SELECT_H
#define PP_OPS_SELECT_H

#include "model/profile.h"

// `sample_ids` is a JSON array of ids, which count from 1; repeats and their order do not matter.
// Returns a profile for the caller to free, or NULL.
pp_profile *pp_select(pp_context *ctx, const pp_profile *profile, pp_str sample_ids);

#endif
