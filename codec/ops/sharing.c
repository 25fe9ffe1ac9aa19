// Stacks and labels each go through a builder of their own, which finds the equal ones. What it has
// built is kept only if that is at most half as many.
#include "ops/sharing.h"

#include "base/parallel.h"
#include "model/builder.h"

enum { FEWEST_SAMPLES = PP_TASK_SIZE(1 << 15) };

// Builds some columns of `shared` in the builder's profile, or returns false and leaves them.
typedef bool column_sharer(pp_builder *builder, pp_profile *shared);

static bool share_stacks(pp_builder *builder, pp_profile *shared) {
    pp_profile *built = builder->profile;
    size_t count = shared->sample_count;
    uint32_t *numbers =
        pp_stack_count(shared) > count / 2 ? pp_alloc(&built->pool, count, sizeof *numbers) : NULL;
    if (!numbers)
        return false;
    for (size_t first = 0; first < count; first += PP_BATCH) {
        pp_locations stacks[PP_BATCH];
        size_t batch = pp_min(count - first, PP_BATCH);
        for (size_t i = 0; i < batch; i++)
            stacks[i] = pp_stack_of(shared, first + i);
        pp_share_stacks(builder, stacks, batch, numbers + first);
        if (!pp_ok(builder->ctx) || pp_stack_count(built) > count / 2)
            return false;
    }
    shared->stacks = built->stacks;
    shared->stack_starts = built->stack_starts;
    shared->stack_of = (pp_indexes){numbers, count, count};
    return true;
}

static bool share_labels(pp_builder *builder, pp_profile *shared) {
    pp_profile *built = builder->profile;
    size_t count = shared->labels_of.len;
    size_t sets = shared->label_starts.len - 1;
    uint32_t *numbers =
        sets > shared->sample_count / 2 ? pp_alloc(&built->pool, count, sizeof *numbers) : NULL;
    if (!numbers)
        return false;
    for (size_t i = 0; i < count; i++) {
        pp_label_list set = pp_labels_of(shared, i);
        numbers[i] = pp_add_labels(builder, set.at, set.len);
        if (!pp_ok(builder->ctx) || built->label_starts.len > sets / 2)
            return false;
    }
    memcpy(&shared->labels, &built->labels, sizeof shared->labels);
    shared->label_starts = built->label_starts;
    shared->labels_of = (pp_indexes){numbers, count, count};
    return true;
}

// Whatever can be done with the shared columns can be done without, so max_bytes is no error here.
static bool share(pp_pool *pool, pp_profile *shared, column_sharer *sharer) {
    pp_builder builder;
    bool is_shared = false;
    if (pp_builder_init(&builder, pool->ctx)) {
        is_shared = sharer(&builder, shared);
        pp_pool_free(&builder.scratch);
        if (is_shared)
            pp_pool_move(pool, &builder.profile->pool);
        else
            pp_profile_free(builder.profile);
    }
    pp_recover_unless_aborted(pool->ctx);
    return is_shared;
}

const pp_profile *pp_with_sharing(pp_pool *pool, const pp_profile *profile) {
    pp_profile *shared =
        profile->sample_count < FEWEST_SAMPLES ? NULL : pp_alloc(pool, 1, sizeof *shared);
    if (!shared)
        return profile;
    *shared = *profile;
    bool has_stacks = share(pool, shared, share_stacks);
    bool has_labels = share(pool, shared, share_labels);
    return has_stacks || has_labels ? shared : profile;
}
