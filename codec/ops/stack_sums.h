// The values of one sample type, added up by stack. Every report starts from these, so that it
// walks a stack once and not once for each sample.
#ifndef PP_OPS_STACK_SUMS_H
#define PP_OPS_STACK_SUMS_H

#include "model/profile.h"

// A stack may have several entries. Gains and losses stay apart, so an entry is 0 only if all its
// samples are, and an entry that would overflow is followed by another.
typedef struct {
    size_t count;

    // The rest is private. If no samples share a stack, the entries are the profile's own samples.
    const pp_profile *unshared;
    uint32_t type;
    pp_indexes stacks;
    PP_VEC(int64_t) values;
    uint32_t *open_entries; // Each stack has one for gains and one for losses.
} pp_stack_sums;

static inline uint32_t pp_summed_stack(const pp_stack_sums *sums, size_t entry) {
    return sums->unshared ? pp_stack_number(sums->unshared, entry) : sums->stacks.at[entry];
}

static inline int64_t pp_stack_sum(const pp_stack_sums *sums, size_t entry) {
    return sums->unshared ? pp_value_at(sums->unshared, entry, sums->type) : sums->values.at[entry];
}

// Adds up all the samples. There are no entries after a failure.
pp_stack_sums pp_sum_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type);

// These add up the listed samples, and those from `first` up to `end`. `sums` starts zeroed, and
// may be used again for other samples of the profile, in a time that only depends on their number.
void pp_sum_listed_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type,
                            const uint32_t *samples, size_t count, pp_stack_sums *sums);
void pp_sum_range_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type, size_t first,
                           size_t end, pp_stack_sums *sums);

#endif
