// One pass over the samples finds the groups and their members; a counting sort then lists those.
#include "ops/groups.h"

#include "base/ranking.h"
#include "model/types.h"

struct member {
    uint32_t sample, group;
};

struct grouping {
    pp_pool *pool, *scratch;
    pp_grouper grouper;
    const pp_profile *profile;
    uint32_t type, key;
    bool joins_values;
    pp_buffer list;              // of one sample's values
    bool may_have_base, is_base; // The second is about the sample that is being placed.
    uint32_t unlabelled;
    PP_VEC(struct member) members;
};

static uint32_t group_of_list(struct grouping *job, pp_label_list labels) {
    job->list.len = 0;
    pp_put_label_values(&job->list, &job->grouper.labels, labels, job->key, false);
    return pp_group_of_text(&job->grouper, job->key, pp_contents(&job->list));
}

static void join(struct grouping *job, uint32_t number, uint32_t sample) {
    if (!pp_joins_group(&job->grouper, number, sample))
        return;
    pp_push(job->scratch, &job->members, (struct member){sample, number});
    pp_add_to_group(&job->grouper.found.at[number], pp_value_at(job->profile, sample, job->type),
                    job->is_base);
}

static void place_sample(struct grouping *job, uint32_t index) {
    const pp_labels *keys = &job->grouper.labels;
    pp_label_list labels = pp_labels_of(job->profile, index);
    job->is_base = job->may_have_base && pp_is_base_sample(job->profile, index);
    size_t before = job->members.len;
    size_t values = 0;
    for (size_t i = 0; job->joins_values && i < labels.len; i++)
        values += pp_label_key(keys, &labels.at[i]) == job->key;
    if (values > 1)
        join(job, group_of_list(job, labels), index);
    for (size_t i = 0; values <= 1 && i < labels.len; i++)
        if (pp_label_key(keys, &labels.at[i]) == job->key)
            join(job, pp_group_of_label(&job->grouper, pp_label_at(labels, i)), index);
    if (job->members.len == before) {
        if (job->unlabelled == PP_NONE)
            job->unlabelled = pp_unlabelled_group(&job->grouper, job->key);
        join(job, job->unlabelled, index);
    }
}

static int compare_groups(const void *items, uint32_t a, uint32_t b) {
    const pp_group *groups = items;
    return pp_group_order(&groups[a], &groups[b]);
}

static const uint32_t *list_samples(struct grouping *job, pp_groups *groups) {
    pp_groups found = job->grouper.found;
    const uint32_t *order = pp_sorted(job->scratch, found.len, compare_groups, found.at);
    uint32_t *samples = pp_alloc(job->scratch, job->members.len, sizeof *samples);
    if (!order || !samples || !pp_reserve(job->pool, groups, found.len))
        return NULL;
    for (uint32_t i = 0, first = 0; i < found.len; i++) {
        pp_group *group = &found.at[order[i]];
        group->first = first;
        first += group->count;
        groups->at[groups->len++] = *group;
    }
    for (size_t i = 0; i < job->members.len; i++)
        samples[found.at[job->members.at[i].group].first++] = job->members.at[i].sample;
    return samples;
}

const uint32_t *pp_group_samples(pp_pool *pool, pp_pool *scratch, const pp_profile *profile,
                                 uint32_t type, pp_grouping rule, pp_groups *groups) {
    *groups = (pp_groups){0};
    struct grouping job = {.pool = pool,
                           .scratch = scratch,
                           .profile = profile,
                           .type = type,
                           .joins_values = rule.joins_values,
                           .list = pp_buffer_in(scratch),
                           .may_have_base = pp_may_have_base(profile),
                           .unlabelled = PP_NONE};
    if (pp_grouper_init(pool, scratch, profile, &job.grouper))
        job.key = pp_label_key_named(pool->ctx, &job.grouper.labels, rule.key);
    job.grouper.step = rule.step;
    job.grouper.origin = rule.origin;
    pp_reserve(scratch, &job.members, profile->sample_count);
    for (uint32_t i = 0; i < profile->sample_count && pp_proceed(pool->ctx, 8); i++)
        place_sample(&job, i);
    return list_samples(&job, groups);
}
