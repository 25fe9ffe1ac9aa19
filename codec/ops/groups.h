// A profile's samples, grouped by the value of one label.
#ifndef PP_OPS_GROUPS_H
#define PP_OPS_GROUPS_H

#include "model/types.h"
#include "ops/grouper.h"

typedef struct {
    pp_str key;           // A key that no sample has is an error.
    int64_t step, origin; // Numbers round down to `origin` plus a multiple of `step`, above 0.
    bool joins_values;    // A sample with several values is in the one group of their list.
} pp_grouping;

// Counts one more sample. `is_base` says whether it has the label pprof::base.
static inline void pp_add_to_group(pp_group *group, int64_t value, bool is_base) {
    group->count++;
    group->total += value;
    group->size += pp_magnitude(value);
    group->base_size += is_base ? pp_magnitude(value) : 0;
}

// Returns what a group's percentages are of, by the rule of pp_percent_total().
static inline pp_sum pp_group_percent_total(const pp_group *group) {
    return group->base_size ? group->base_size : group->size;
}

// Makes the groups in `pool`, in order of their labels, and returns the list of their samples in
// `scratch`; NULL on failure. A sample is once in the group of each value that it has.
const uint32_t *pp_group_samples(pp_pool *pool, pp_pool *scratch, const pp_profile *profile,
                                 uint32_t type, pp_grouping rule, pp_groups *groups);

#endif
