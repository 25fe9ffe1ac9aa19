// What all reports over several runs agree on: how runs are given, and what their values count.
#ifndef PP_OPS_RUN_RULES_H
#define PP_OPS_RUN_RULES_H

#include "model/common_types.h"
#include "ops/groups.h"

typedef struct {
    pp_str source;   // This is its path, stored profile or label.
    size_t position; // The runs of a side were given in this order.
} pp_run_name;

typedef struct {
    size_t position;
    int64_t time_nanos; // It is 0 if the run has none.
} pp_run_place;

// Returns the runs' numbers in order of time if they all have one, and else of position; or NULL.
const uint32_t *pp_run_order(pp_pool *pool, const pp_run_place *places, size_t count);

// The unit of the runs so far. It starts zeroed.
typedef struct {
    pp_unit_range range; // All values are in the finest.
    uint64_t tick;       // This divides every sample's value.
} pp_run_unit;

// Takes in one more profile's unit, which is copied, and tick. The unit may differ from the earlier
// ones only in scale; the range's factors then say how to scale the values.
void pp_add_run_unit(pp_pool *pool, pp_run_unit *so_far, pp_str unit, uint64_t tick);

// Samples are grouped into runs by this rule, if the profile has its label at all.
#define PP_BY_RUN ((pp_grouping){PP_STR("run"), .step = 1})
bool pp_has_labelled_runs(pp_pool *scratch, const pp_profile *profile);

typedef struct {
    pp_groups groups;
    const uint32_t *samples; // The groups have their parts of this list.
    // The groups go by size if all are whole numbers, and otherwise by their first samples.
    const uint32_t *order;
} pp_labelled_runs;

// The profile must have the label, and it is an error if some sample does not.
bool pp_find_labelled_runs(pp_pool *pool, const pp_profile *profile, uint32_t type,
                           pp_labelled_runs *runs);

// Returns a run's label as text.
pp_str pp_run_label(pp_pool *pool, const pp_group *group);

// These fail, saying how to give runs: if some samples are in none, and if a side of a comparison
// has fewer than two, or a sequence fewer than ten.
bool pp_check_all_labelled(pp_context *ctx, const pp_groups *runs);
bool pp_check_side(pp_context *ctx, size_t runs);
bool pp_check_sequence(pp_context *ctx, size_t runs);

#endif
