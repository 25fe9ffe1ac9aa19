// A timeline: the sums of the samples in equal intervals of time, for each value of a label.
#ifndef PP_OPS_INTERVALS_H
#define PP_OPS_INTERVALS_H

#include "base/ranking.h"
#include "ops/filter/filter.h"
#include "ops/grouper.h"

typedef struct {
    uint32_t type;
    const pp_str *key;       // If it is NULL, all the samples are one group.
    uint32_t slots;          // There are at most this many intervals, and at least one.
    pp_sample_choice choice; // The intervals cover the original's times within its window.
} pp_interval_rule;

typedef struct {
    pp_sum total;
    uint32_t group, slot;
} pp_interval;

// It borrows nothing from the profile.
typedef struct {
    pp_sum start, width; // They are nanoseconds, and slot 0 starts so long after the first time.
    uint32_t last_slot;
    pp_groups groups;
    PP_VEC(pp_interval) rows; // Each has samples.
    pp_ranking ranking;       // It goes by the group's value, and then by slot.
} pp_intervals;

// A profile without times has no rows; in any other, a key that no sample has is an error. A sample
// counts once under each value that it has. `intervals` must not move.
bool pp_intervals_init(pp_pool *pool, pp_interval_rule rule, pp_intervals *intervals);

#endif
