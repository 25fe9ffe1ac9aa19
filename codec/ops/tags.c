// The samples are added up by their sets of labels first, so each set is read once.
#include "ops/tags.h"

#include "model/types.h"

// This adds up some samples: those of one set of labels, or all that have one key.
struct share {
    pp_sum total;
    uint32_t count;
    uint32_t last_set; // It makes a set with several values of a key count once.
};

static void add_set(pp_grouper *grouper, uint32_t set, struct share share, uint32_t time_key,
                    struct share *of_key) {
    pp_label_list labels = pp_label_set_at(grouper->labels.profile, set, 0);
    for (size_t i = 0; i < labels.len && pp_proceed(grouper->pool->ctx, 1); i++) {
        uint32_t key = pp_label_key(&grouper->labels, &labels.at[i]);
        if (key == time_key)
            continue;
        uint32_t group = pp_group_of_label(grouper, labels.at[i]);
        if (pp_joins_group(grouper, group, set))
            grouper->found.at[group].total += share.total;
        if (of_key[key].count == 0 || of_key[key].last_set != set)
            of_key[key] = (struct share){of_key[key].total + share.total,
                                         of_key[key].count + share.count, set};
    }
}

static void find_groups(pp_grouper *grouper, pp_pool *scratch, uint32_t type,
                        const bool *is_removed) {
    const pp_profile *profile = grouper->labels.profile;
    uint32_t time_key = pp_names_find(&grouper->labels.keys, PP_TIME_KEY);
    if (grouper->labels.keys.len == (time_key != PP_NONE))
        return;
    size_t sets = profile->label_starts.len - 1;
    struct share *of_set = pp_alloc_zeroed(scratch, sets, sizeof *of_set);
    struct share *of_key = pp_alloc_zeroed(scratch, grouper->labels.keys.len, sizeof *of_key);
    uint32_t *used = pp_alloc(scratch, sets, sizeof *used); // They go by their first samples.
    if (!of_set || !of_key || !used)
        return;
    size_t used_count = 0;
    struct share all = {0};
    for (size_t i = 0; i < profile->sample_count; i++) {
        if (is_removed[i])
            continue;
        pp_sample sample = pp_sample_at(profile, i);
        of_set[sample.labels].total += sample.values[type];
        if (of_set[sample.labels].count++ == 0)
            used[used_count++] = sample.labels;
        all.total += sample.values[type];
        all.count++;
    }
    for (size_t i = 0; i < used_count; i++)
        add_set(grouper, used[i], of_set[used[i]], time_key, of_key);
    for (uint32_t key = 0; key < grouper->labels.keys.len; key++) {
        if (of_key[key].count == 0 || of_key[key].count == all.count)
            continue;
        uint32_t group = pp_unlabelled_group(grouper, key);
        if (group != PP_NONE)
            grouper->found.at[group].total = all.total - of_key[key].total;
    }
}

// Many groups may share one long unit, which is copied once.
static void copy_text(pp_pool *pool, pp_pool *scratch, const pp_labels *labels, pp_tags *tags) {
    pp_str *copies = pp_alloc_zeroed(scratch, pp_string_count(labels->profile), sizeof *copies);
    tags->keys = pp_alloc(pool, labels->keys.len, sizeof *tags->keys);
    tags->units = pp_alloc(pool, tags->groups.len, sizeof *tags->units);
    for (size_t i = 0; i < labels->keys.len && pp_ok(pool->ctx); i++)
        tags->keys[i] = pp_copy(pool, labels->keys.at[i]);
    for (size_t i = 0; i < tags->groups.len && pp_ok(pool->ctx); i++) {
        pp_string unit = tags->groups.at[i].unit;
        if (!copies[unit].at)
            copies[unit] = pp_repair(pool, pp_copy(pool, pp_string_at(labels->profile, unit)));
        tags->units[i] = copies[unit];
    }
}

static pp_sum size_of(const pp_group *group) {
    return group->total < 0 ? -group->total : group->total;
}

static int compare_groups(const void *items, uint32_t a, uint32_t b) {
    const pp_tags *tags = items;
    const pp_group *first = &tags->groups.at[a];
    const pp_group *second = &tags->groups.at[b];
    if (first->key != second->key)
        return pp_compare(tags->keys[first->key], tags->keys[second->key]);
    int order = PP_ORDER(size_of(second), size_of(first));
    return order ? order : pp_group_order(first, second);
}

bool pp_tags_init(pp_pool *pool, pp_sample_choice choice, uint32_t type, pp_tags *tags) {
    *tags = (pp_tags){0};
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_grouper grouper;
    if (pp_grouper_init(pool, &scratch, choice.profile, &grouper))
        find_groups(&grouper, &scratch, type, choice.is_removed);
    pp_append(pool, &tags->groups, grouper.found.at, grouper.found.len);
    if (tags->groups.len > 0)
        tags->total = pp_percent_total_of(choice.profile, type, choice.is_removed);
    copy_text(pool, &scratch, &grouper.labels, tags);
    pp_pool_free(&scratch);
    return pp_ranking_init(pool, &tags->ranking, tags->groups.len, compare_groups, tags);
}
