// The total of each of several runs.
#ifndef PP_OPS_RUN_TOTALS_H
#define PP_OPS_RUN_TOTALS_H

#include "ops/run_rules.h"

typedef struct {
    pp_str source;
    int64_t total;
} pp_run_total;

// Start with the pool alone.
typedef struct {
    pp_pool *pool;
    pp_run_unit unit;
    PP_VEC(pp_run_total) runs;
    PP_VEC(pp_run_place) places; // Each run has one.
} pp_run_totals;

// These are the sums of one profile: that of each of its members, or else its own. They borrow
// nothing, are made in `pool` on any thread, and are NULL on failure.
typedef struct pp_part_sums pp_part_sums;
pp_part_sums *pp_sum_part(pp_pool *pool, const pp_profile *profile, uint32_t type);

// Adds a run for each sum, and copies its name. Returns the number of the last that it came to.
size_t pp_add_part_sums(pp_run_totals *totals, const pp_run_name *names, const pp_part_sums *sums);

// Adds a run for each value of the label `run`. A profile without it is one run, called `source`.
void pp_add_labelled_sums(pp_run_totals *totals, const pp_profile *profile, uint32_t type,
                          pp_str source);

#endif
