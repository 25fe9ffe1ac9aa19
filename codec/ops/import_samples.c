// This loop copies all samples. It takes them in batches, whose lookups wait for memory together.
#include "ops/import.h"

// This stands for the copy of a stack whose samples are removed.
#define LEFT_OUT (PP_NONE - 1)

struct copy {
    pp_importer *importer;
    const pp_sample_route *route;
    uint32_t *places;
    uint32_t *stacks, *label_sets; // Each has the number of its copy, or PP_NONE.

    // The batch has samples, and the stacks that they are the first to have.
    pp_sample samples[PP_BATCH];
    size_t sample_count, stack_count;
    uint32_t new_stacks[PP_BATCH];
    size_t stack_starts[PP_BATCH + 1];
    pp_indexes locations;
};

static void import_new_stacks(struct copy *copy) {
    pp_builder *builder = copy->importer->builder;
    pp_import_locations(copy->importer, copy->locations.at, copy->locations.len);
    pp_locations stacks[PP_BATCH];
    uint32_t numbers[PP_BATCH];
    for (size_t i = 0; i < copy->stack_count; i++)
        stacks[i] = (pp_locations){copy->locations.at + copy->stack_starts[i],
                                   copy->stack_starts[i + 1] - copy->stack_starts[i]};
    if (copy->route->sums)
        pp_share_stacks(builder, stacks, copy->stack_count, numbers);
    for (size_t i = 0; i < copy->stack_count; i++)
        copy->stacks[copy->new_stacks[i]] =
            copy->route->sums ? numbers[i] : pp_add_stack(builder, stacks[i]);
    copy->stack_count = copy->locations.len = 0;
}

static void import_batch(struct copy *copy) {
    pp_builder *builder = copy->importer->builder;
    import_new_stacks(copy);
    for (pp_sample *sample = copy->samples; sample < copy->samples + copy->sample_count; sample++) {
        uint32_t *set = &copy->label_sets[sample->labels];
        if (*set == PP_NONE)
            *set = pp_import_label_set(copy->importer, sample->labels, copy->route->sums);
        sample->labels = *set;
        sample->stack = copy->stacks[sample->stack];
        if (copy->route->sums)
            pp_prefetch_sum(builder, sample);
        else
            pp_add_sample(builder, sample);
    }
    for (size_t i = 0; copy->route->sums && i < copy->sample_count; i++) {
        uint32_t place = pp_sum_sample(builder, &copy->samples[i]);
        if (copy->places)
            *copy->places++ = place;
    }
    copy->sample_count = 0;
}

static void take_stack(struct copy *copy, uint32_t stack) {
    const pp_sample_route *route = copy->route;
    if (!route->edit_stack) {
        pp_locations whole = pp_stack_at(copy->importer->from, stack);
        pp_append(&copy->importer->pool, &copy->locations, whole.at, whole.depth);
    } else if (!route->edit_stack(route->editor, stack, &copy->importer->pool, &copy->locations)) {
        copy->stacks[stack] = LEFT_OUT;
        return;
    }
    copy->stacks[stack] = 0; // It gets its number with the batch, and must only be taken once.
    copy->new_stacks[copy->stack_count++] = stack;
    copy->stack_starts[copy->stack_count] = copy->locations.len;
}

static void import_range(struct copy *copy, size_t first, size_t end) {
    const pp_profile *from = copy->importer->from;
    const pp_sample_route *route = copy->route;
    pp_context *ctx = copy->importer->pool.ctx;
    for (size_t i = first; i < end && pp_proceed(ctx, from->types.len); i++) {
        pp_sample sample = pp_sample_at(from, i);
        bool is_wanted = !route->is_removed || !route->is_removed[i];
        if (is_wanted && copy->stacks[sample.stack] == PP_NONE)
            take_stack(copy, sample.stack);
        if (is_wanted && copy->stacks[sample.stack] != LEFT_OUT)
            copy->samples[copy->sample_count++] = sample;
        if ((copy->sample_count == PP_BATCH || i + 1 == end) && pp_ok(ctx))
            import_batch(copy);
    }
}

void pp_import_samples(pp_importer *importer, const pp_sample_route *route) {
    const pp_profile *from = importer->from;
    pp_profile *to = importer->builder->profile;
    pp_pool *pool = &importer->pool;
    struct copy copy = {.importer = importer, .route = route, .places = route->places};
    copy.stacks = pp_alloc_none(pool, pp_stack_count(from) + route->added_stacks);
    copy.label_sets = pp_alloc_none(pool, from->label_starts.len - 1);
    pp_reserve(pool, &copy.locations, 1);
    size_t done = 0;
    for (size_t i = 0; i < from->members.len; done = from->members.at[i++].end) {
        import_range(&copy, done, from->members.at[i].end);
        pp_push(&to->pool, &to->members,
                (pp_member){to->sample_count, from->members.at[i].time_nanos});
    }
    import_range(&copy, done, from->sample_count);
}
