// pprof's filtering flags, as functions from a profile to a profile.
#ifndef PP_OPS_FILTER_FILTER_H
#define PP_OPS_FILTER_FILTER_H

#include "model/profile.h"

// Applies drop_frames, unless "all_frames" is among the options, and then each option in turn, such
// as "focus=RE". Returns a profile for the caller to free, or NULL.
pp_profile *pp_filter(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                      size_t count);

#endif
