#include "ops/stack_sums.h"

static uint32_t *open_entry(const pp_stack_sums *sums, uint32_t stack, int64_t value) {
    return &sums->open_entries[2 * (size_t)stack + (value < 0)];
}

// Adds up the samples from `first` up to `end` of the list, or of the profile if that is NULL.
static void sum_samples(pp_pool *pool, const pp_profile *profile, uint32_t type,
                        const uint32_t *samples, size_t first, size_t end, pp_stack_sums *sums) {
    if (!sums->open_entries)
        sums->open_entries = pp_alloc_none(pool, 2 * pp_stack_count(profile));
    for (size_t i = 0; i < sums->count; i++)
        *open_entry(sums, sums->stacks.at[i], sums->values.at[i]) = PP_NONE;
    sums->stacks.len = sums->values.len = 0;
    for (size_t i = first; i < end && pp_proceed(pool->ctx, 1); i++) {
        size_t sample = samples ? samples[i] : i;
        int64_t value = pp_value_at(profile, sample, type);
        uint32_t *entry = open_entry(sums, pp_stack_number(profile, sample), value);
        int64_t sum;
        if (*entry < sums->values.len &&
            !__builtin_add_overflow(sums->values.at[*entry], value, &sum)) {
            sums->values.at[*entry] = sum;
        } else {
            *entry = (uint32_t)sums->stacks.len;
            pp_push(pool, &sums->stacks, pp_stack_number(profile, sample));
            pp_push(pool, &sums->values, value);
        }
    }
    sums->count = pp_ok(pool->ctx) ? sums->stacks.len : 0;
}

void pp_sum_listed_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type,
                            const uint32_t *samples, size_t count, pp_stack_sums *sums) {
    sum_samples(pool, profile, type, samples, 0, count, sums);
}

void pp_sum_range_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type, size_t first,
                           size_t end, pp_stack_sums *sums) {
    sum_samples(pool, profile, type, NULL, first, end, sums);
}

pp_stack_sums pp_sum_by_stack(pp_pool *pool, const pp_profile *profile, uint32_t type) {
    pp_stack_sums sums = {0};
    if (profile->sample_count > pp_stack_count(profile))
        pp_sum_range_by_stack(pool, profile, type, 0, profile->sample_count, &sums);
    else if (pp_ok(pool->ctx))
        sums = (pp_stack_sums){profile->sample_count, profile, .type = type};
    return sums;
}
