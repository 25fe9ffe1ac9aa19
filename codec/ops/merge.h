// The sum of any number of profiles, by pprof's rules. They are added one at a time, so memory
// follows the distinct stacks.
#ifndef PP_OPS_MERGE_H
#define PP_OPS_MERGE_H

#include "model/builder.h"
#include "ops/weight.h"

typedef struct {
    pp_builder builder; // has the first profile's sample types
    size_t profiles;
    struct pp_merged_type *types;
    pp_keys binaries, comments;
    pp_keys unsafe_functions; // of the sum; see model/system_names.h
} pp_merge;

// If this succeeds, pp_merge_finish() must follow, and the merge must not move.
bool pp_merge_init(pp_merge *merge, pp_context *ctx);

// `name` goes before the warnings that are taken over from the profile. After a failure, the only
// thing left to do is to finish.
bool pp_merge_add(pp_merge *merge, const pp_profile *profile, pp_weight weight, const char *name);

// Returns the sum, which the caller frees, or NULL if the context holds an error.
pp_profile *pp_merge_finish(pp_merge *merge);

#endif
