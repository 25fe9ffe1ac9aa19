#include "ops/intervals.h"

struct job {
    pp_pool *pool, *scratch;
    pp_intervals *intervals;
    pp_grouper grouper;
    uint32_t key, unlabelled;
    uint32_t *sole_groups; // A set of labels has one once it is known to be in only that group.
    pp_keys rows;          // Each is a group and a slot.
    // Times mostly come in order, so each group's latest row saves most lookups.
    pp_indexes latest_rows;
};

// The width is the least of 1, 2, 5, 10, 20 and so on that will do, and each interval starts at a
// multiple of it. The span is not empty, and has no time below 0.
static void divide(pp_time_span span, uint32_t slots, pp_intervals *intervals) {
    pp_sum width = 1;
    for (int turn = 0; span.last / width - span.first / width >= slots; turn++)
        width = turn % 3 == 1 ? width / 2 * 5 : width * 2;
    intervals->width = width;
    intervals->start = span.first / width * width;
    intervals->last_slot = (uint32_t)((span.last - intervals->start) / width);
}

static void add_to_other_row(struct job *job, uint32_t group, uint32_t slot, int64_t value) {
    pp_intervals *intervals = job->intervals;
    uint32_t row = pp_keys_add(&job->rows, (uint64_t[]){(uint64_t)group << 32 | slot});
    if (row == intervals->rows.len)
        pp_push(job->pool, &intervals->rows, (pp_interval){0, group, slot});
    if (pp_extend_with(job->scratch, &job->latest_rows, (size_t)group + 1, PP_NONE)) {
        job->latest_rows.at[group] = row;
        intervals->rows.at[row].total += value;
    }
}

PP_INLINE void add_to_row(struct job *job, uint32_t group, uint32_t slot, int64_t value) {
    pp_interval *rows = job->intervals->rows.at;
    uint32_t latest = group < job->latest_rows.len ? job->latest_rows.at[group] : PP_NONE;
    if (latest != PP_NONE && rows[latest].slot == slot)
        rows[latest].total += value;
    else
        add_to_other_row(job, group, slot, value);
}

static void add_by_labels(struct job *job, uint32_t index, uint32_t slot, int64_t value) {
    pp_grouper *grouper = &job->grouper;
    pp_sample sample = pp_sample_at(grouper->labels.profile, index);
    pp_label_list labels = pp_labels_of(grouper->labels.profile, index);
    uint32_t group = job->unlabelled;
    size_t values = 0;
    bool is_time = false;
    for (size_t i = 0; i < labels.len && pp_proceed(job->pool->ctx, 1); i++) {
        if (pp_label_key(&grouper->labels, &labels.at[i]) != job->key)
            continue;
        values++;
        is_time |= labels.at[i].is_time;
        group = pp_group_of_label(grouper, pp_label_at(labels, i));
        if (pp_joins_group(grouper, group, index))
            add_to_row(job, group, slot, value);
    }
    if (values == 0)
        add_to_row(job, group, slot, value);
    if (values <= 1 && !is_time)
        job->sole_groups[sample.labels] = group;
}

// Sets the job's key and the intervals, and returns the time at which those start. It returns
// PP_NEVER if there are none.
static pp_sum plan(struct job *job, pp_interval_rule rule) {
    pp_labels original;
    pp_labels_init(job->scratch, rule.choice.original, &original);
    pp_time_span span = pp_time_span_of(job->scratch, &original);
    if (span.first == PP_NEVER)
        return PP_NEVER;
    job->key = rule.key ? pp_names_find(&job->grouper.labels.keys, *rule.key) : PP_NONE;
    if (rule.key && job->key == PP_NONE) // It is no error if an option has removed the key.
        pp_label_key_named(job->pool->ctx, &original, *rule.key);
    job->unlabelled = pp_unlabelled_group(&job->grouper, job->key);
    pp_time_span shown = pp_overlap((pp_time_span){0, span.last - span.first}, rule.choice.window);
    if (shown.first > shown.last)
        return PP_NEVER;
    divide(shown, rule.slots, job->intervals);
    return span.first + job->intervals->start;
}

static void add_samples(struct job *job, pp_interval_rule rule) {
    pp_context *ctx = job->pool->ctx;
    const pp_labels *labels = &job->grouper.labels;
    pp_sum origin = plan(job, rule);
    pp_sum width = job->intervals->width;
    pp_clock clock;
    job->sole_groups = pp_alloc_none(job->scratch, labels->profile->label_starts.len - 1);
    if (origin == PP_NEVER || !pp_clock_init(job->scratch, labels, &clock))
        return;
    const pp_profile profile = *labels->profile; // The compiler keeps a copy's fields in registers.
    clock.profile = &profile;
    uint32_t slot = 0;
    pp_time_span current = {origin, origin + width - 1};
    pp_sum time;
    for (uint32_t i = 0; i < profile.sample_count && pp_ok(ctx); i++) {
        if (rule.choice.is_removed[i] || !pp_read_time(&clock, i, &time))
            continue;
        if (!pp_is_within(current, time)) {
            pp_proceed(ctx, 8);
            slot = (uint32_t)((time - origin) / width);
            current.first = origin + slot * width;
            current.last = current.first + width - 1;
        }
        pp_sample sample = pp_sample_at(&profile, i);
        if (job->sole_groups[sample.labels] == PP_NONE)
            add_by_labels(job, i, slot, sample.values[rule.type]);
        else
            add_to_row(job, job->sole_groups[sample.labels], slot, sample.values[rule.type]);
    }
}

static int compare_rows(const void *items, uint32_t a, uint32_t b) {
    const pp_intervals *intervals = items;
    const pp_interval *first = &intervals->rows.at[a];
    const pp_interval *second = &intervals->rows.at[b];
    return first->group == second->group ? PP_ORDER(first->slot, second->slot)
                                         : pp_group_order(&intervals->groups.at[first->group],
                                                          &intervals->groups.at[second->group]);
}

bool pp_intervals_init(pp_pool *pool, pp_interval_rule rule, pp_intervals *intervals) {
    *intervals = (pp_intervals){0};
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    struct job job = {pool, &scratch, intervals, .rows = pp_keys_in(&scratch, 1)};
    if (pp_grouper_init(pool, &scratch, rule.choice.profile, &job.grouper))
        add_samples(&job, rule);
    pp_append(pool, &intervals->groups, job.grouper.found.at, job.grouper.found.len);
    pp_pool_free(&scratch);
    return pp_ranking_init(pool, &intervals->ranking, intervals->rows.len, compare_rows, intervals);
}
