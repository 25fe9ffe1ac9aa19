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

typedef struct {
    const pp_str *at;
    size_t len;
} pp_filter_list;

// Filters one of several runs, where it is no error if an option's label is missing. Returns a copy
// in `pool`, or `profile` itself if there are no options; or NULL.
const pp_profile *pp_filter_run(pp_pool *pool, const pp_profile *profile, pp_filter_list options);

// Tells whether the options would do to each member of a group just what they do to it alone.
bool pp_can_filter_members(pp_filter_list options);

// This is what pp_filter() would give, for a report that reads no stacks.
typedef struct {
    const pp_profile *original;
    const pp_profile *profile; // It has the result's header and labels, and perhaps more samples.
    const bool *is_removed;    // Each of those has a flag, which is set if the result lacks it.
    pp_time_span window;       // `between` keeps these times, counted from the original's first.
} pp_sample_choice;

// This copies no samples unless they are to be summed. What it makes is in `pool`.
bool pp_choose_samples(pp_pool *pool, const pp_profile *profile, pp_filter_list options,
                       pp_sample_choice *choice);

#endif
