#include "ops/run_rules.h"

#include "base/ranking.h"
#include "model/labels.h"
#include "parse/decimal.h"

#define HOW_TO_GIVE_RUNS                                                                           \
    "give a glob or a list, as from json_group_array(profile), with one part for each run; or "    \
    "label the runs: "                                                                             \
    "pprof_merge(pprof_filter(data, 'tag=run=' || id))"

static int compare_positions(const void *items, uint32_t a, uint32_t b) {
    const pp_run_place *places = items;
    return PP_ORDER(places[a].position, places[b].position);
}

static int compare_times(const void *items, uint32_t a, uint32_t b) {
    const pp_run_place *places = items;
    int order = PP_ORDER(places[a].time_nanos, places[b].time_nanos);
    return order ? order : compare_positions(items, a, b);
}

const uint32_t *pp_run_order(pp_pool *pool, const pp_run_place *places, size_t count) {
    bool have_times = true;
    for (size_t i = 0; i < count; i++)
        have_times &= places[i].time_nanos != 0;
    return pp_sorted(pool, count, have_times ? compare_times : compare_positions, places);
}

static uint64_t scaled_tick(pp_context *ctx, uint64_t tick, int64_t factor) {
    return factor == 1 ? tick : (uint64_t)pp_narrow(ctx, (pp_sum)tick * factor);
}

void pp_add_run_unit(pp_pool *pool, pp_run_unit *so_far, pp_str unit, uint64_t tick) {
    unit = pp_copy(pool, unit);
    if (!so_far->range.finest.at)
        so_far->range = pp_unit_range_of(unit);
    else if (!pp_extend_range(&so_far->range, unit))
        pp_fail(pool->ctx, PP_BAD_ARGUMENT, "its unit is '%s', but that of another run is '%s'",
                pp_excerpt(unit).text, pp_excerpt(so_far->range.finest).text);
    pp_factors factors = so_far->range.factors;
    so_far->tick = pp_common_divisor(scaled_tick(pool->ctx, so_far->tick, factors.first),
                                     scaled_tick(pool->ctx, tick, factors.second));
}

bool pp_has_labelled_runs(pp_pool *scratch, const pp_profile *profile) {
    pp_labels labels;
    return pp_labels_init(scratch, profile, &labels) &&
           pp_names_find(&labels.keys, PP_BY_RUN.key) != PP_NONE;
}

// Returns a key that sorts as the number does.
static uint64_t sort_key(int64_t number) {
    return (uint64_t)number ^ (uint64_t)1 << 63;
}

static bool is_numbered(const pp_group *group, int64_t *number) {
    pp_str text = group->text;
    *number = group->number;
    return group->kind == PP_NUMBER_LABEL || (pp_take_integer(&text, number) && text.len == 0);
}

static const uint32_t *order_labels(pp_pool *pool, const pp_groups *groups,
                                    const uint32_t *samples) {
    uint64_t *keys = pp_alloc(pool, groups->len, sizeof *keys);
    if (!keys)
        return NULL;
    size_t numbered = 0;
    for (int64_t number; numbered < groups->len && is_numbered(&groups->at[numbered], &number);)
        keys[numbered++] = sort_key(number);
    for (size_t i = 0; numbered < groups->len && i < groups->len; i++)
        keys[i] = samples[groups->at[i].first];
    return pp_sorted_by_wide_key(pool, groups->len, keys);
}

bool pp_find_labelled_runs(pp_pool *pool, const pp_profile *profile, uint32_t type,
                           pp_labelled_runs *runs) {
    runs->samples = pp_group_samples(pool, pool, profile, type, PP_BY_RUN, &runs->groups);
    if (!runs->samples || !pp_check_all_labelled(pool->ctx, &runs->groups))
        return false;
    runs->order = order_labels(pool, &runs->groups, runs->samples);
    return runs->order != NULL;
}

pp_str pp_run_label(pp_pool *pool, const pp_group *group) {
    if (group->kind == PP_TEXT_LABEL)
        return group->text;
    pp_buffer number = pp_buffer_in(pool);
    pp_put_int(&number, group->number);
    return pp_contents(&number);
}

bool pp_check_all_labelled(pp_context *ctx, const pp_groups *runs) {
    return runs->at[0].kind != PP_UNLABELLED ||
           pp_fail(ctx, PP_BAD_ARGUMENT,
                   "only some samples have the label 'run'; " HOW_TO_GIVE_RUNS);
}

bool pp_check_side(pp_context *ctx, size_t runs) {
    return runs >= 2 ||
           pp_fail(ctx, PP_BAD_ARGUMENT,
                   "this is one run, and a comparison needs two or more; " HOW_TO_GIVE_RUNS);
}

// A profile without the label adds no run, but is one to its user.
bool pp_check_sequence(pp_context *ctx, size_t runs) {
    return runs >= 10 ||
           pp_fail(ctx, PP_BAD_ARGUMENT,
                   "a search for changes needs 10 runs or more, not %zu; " HOW_TO_GIVE_RUNS,
                   pp_max(runs, 1));
}
