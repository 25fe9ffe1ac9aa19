// pprof's filtering flags, and some more, as functions from a profile to a profile.
#ifndef PP_OPS_FILTER_FILTER_H
#define PP_OPS_FILTER_FILTER_H

#include "ops/clock.h"

struct pp_step;

typedef struct {
    const char *name;
    const char *argument;     // The usage shows this. It is NULL if the option takes none.
    const char *sample_value; // This argument suits a CPU profile of Go.
    const char *summary;      // It is one sentence.
    bool is_argument_optional;
    void (*apply)(const struct pp_step *step);
} pp_filter_option;

// The last option has no name.
extern const pp_filter_option pp_filter_options[];

// Applies drop_frames, unless "all_frames" is among the options, and then each option in turn, such
// as "focus=RE". Returns a profile for the caller to free, or NULL.
pp_profile *pp_filter(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                      size_t count);

// Does the same for one of several runs, where it is no error if an option's label is missing.
pp_profile *pp_filter_run(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                          size_t count);

// Tells whether the options would do to each member of a group just what they do to it alone.
bool pp_can_filter_members(const pp_str *options, size_t count);

// These are the samples that some options keep.
typedef struct {
    const bool *is_removed; // Each sample has a flag.
    pp_time_span window;    // `between` keeps these times, which count from the profile's first.
} pp_sample_choice;

// Finds what pp_filter() would keep, without a copy. The flags are in `pool`, or NULL on failure.
pp_sample_choice pp_choose_samples(pp_pool *pool, const pp_profile *profile, const pp_str *options,
                                   size_t count);

#endif
