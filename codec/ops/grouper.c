#include "ops/grouper.h"

#include <inttypes.h>

int pp_group_order(const pp_group *a, const pp_group *b) {
    if (a->kind != b->kind)
        return PP_ORDER(a->kind, b->kind);
    return a->kind == PP_TEXT_LABEL ? pp_compare(a->text, b->text) : PP_ORDER(a->number, b->number);
}

bool pp_grouper_init(pp_pool *pool, pp_pool *scratch, const pp_profile *profile,
                     pp_grouper *grouper) {
    *grouper = (pp_grouper){.step = 1,
                            .pool = pool,
                            .scratch = scratch,
                            .values = pp_keys_in(scratch, 2),
                            .texts = pp_names_in(scratch),
                            .group_of_string = pp_alloc_none(scratch, pp_string_count(profile))};
    return pp_labels_init(scratch, profile, &grouper->labels);
}

static uint32_t find_group(pp_grouper *grouper, pp_group group, uint64_t identity) {
    uint64_t value[] = {(uint64_t)group.key << 32 | group.kind, identity};
    uint32_t number = pp_keys_add(&grouper->values, value);
    if (number == grouper->found.len) {
        pp_push(grouper->scratch, &grouper->found, group);
        pp_push(grouper->scratch, &grouper->last_members, PP_NONE);
    }
    return pp_ok(grouper->pool->ctx) ? number : PP_NONE;
}

static uint32_t group_of_number(pp_grouper *grouper, uint32_t key, pp_label label) {
    int64_t step = grouper->step;
    pp_groups *found = &grouper->found;
    // Times come in order, so most fall into the newest group.
    const pp_group *newest = found->len > 0 ? &found->at[found->len - 1] : NULL;
    if (newest && newest->kind == PP_NUMBER_LABEL && newest->key == key &&
        label.num >= newest->least &&
        (uint64_t)label.num - (uint64_t)newest->number < (uint64_t)step)
        return (uint32_t)found->len - 1;
    int64_t excess = step == 1 ? 0 : (int64_t)(((pp_sum)label.num - grouper->origin) % step);
    pp_group group = {PP_NUMBER_LABEL, key, .least = label.num, .unit = label.num_unit};
    if (__builtin_sub_overflow(label.num, excess < 0 ? excess + step : excess, &group.number))
        pp_fail(grouper->pool->ctx, PP_OVERFLOW,
                "integer overflow: the label %" PRId64 " does not fit 64 bits when rounded down",
                label.num);
    uint32_t number = find_group(grouper, group, (uint64_t)group.number);
    if (number != PP_NONE && label.num < found->at[number].least)
        found->at[number].least = label.num;
    return number;
}

uint32_t pp_group_of_text(pp_grouper *grouper, uint32_t key, pp_str bytes) {
    pp_str text = pp_repair(grouper->pool, pp_copy(grouper->pool, bytes));
    return find_group(grouper, (pp_group){PP_TEXT_LABEL, key, .text = text},
                      pp_names_add(&grouper->texts, text));
}

uint32_t pp_group_of_label(pp_grouper *grouper, pp_label label) {
    uint32_t key = pp_label_key(&grouper->labels, &label);
    if (pp_label_is_number(&grouper->labels, &label))
        return group_of_number(grouper, key, label);
    uint32_t *group = &grouper->group_of_string[label.str];
    if (*group == PP_NONE)
        *group = pp_group_of_text(grouper, key, pp_string_at(grouper->labels.profile, label.str));
    else if (grouper->found.at[*group].key != key)
        *group = find_group(grouper,
                            (pp_group){PP_TEXT_LABEL, key, .text = grouper->found.at[*group].text},
                            pp_key(&grouper->values, *group)[1]);
    return *group;
}

uint32_t pp_unlabelled_group(pp_grouper *grouper, uint32_t key) {
    return find_group(grouper, (pp_group){PP_UNLABELLED, key, .count = 0}, 0);
}
