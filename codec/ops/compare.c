#include "ops/compare.h"

#include <math.h>

#include "ops/top_by.h"

static void scale_measurements(pp_measurements *values, int64_t factor) {
    for (pp_side side = 0; side < PP_SIDES; side++)
        pp_series_scale(&values->sides[side], (double)factor);
}

// Takes in the unit and the tick of one more profile, and the runs so far to the finest unit.
static void add_unit(pp_runs *runs, pp_str unit, uint64_t tick) {
    pp_add_run_unit(runs->pool, &runs->unit, unit, tick);
    pp_factors factors = runs->unit.range.factors;
    scale_measurements(&runs->totals, factors.first);
    if (factors.first > 1 && !pp_is_share(runs->measure))
        for (size_t i = 0; i < runs->functions.len; i++)
            scale_measurements(&runs->functions.at[i], factors.first);
}

// Returns the number that each of a report's names has among those of the runs, or NULL.
static uint32_t *add_names(pp_runs *runs, const pp_report_names *names) {
    uint32_t *numbers = pp_join_names(&runs->names, names);
    pp_extend_zeroed(runs->pool, &runs->functions, runs->names.len);
    return numbers;
}

static void add_value(const pp_runs *runs, pp_series *series, pp_sum value) {
    pp_series_add(series, (double)value * (double)runs->unit.range.factors.second, 1);
}

static void add_row(pp_runs *runs, pp_side side, const uint32_t *numbers, const pp_top_row *row,
                    pp_sum percent_total) {
    pp_series *series = &runs->functions.at[numbers[row->name]].sides[side];
    int64_t value = runs->measure == PP_CUM || runs->measure == PP_CUM_PCT ? row->cum : row->flat;
    if (pp_is_share(runs->measure))
        pp_series_add(series, pp_percent(value, percent_total), 1);
    else
        add_value(runs, series, value);
}

struct run_top {
    size_t end; // Its rows end here.
    pp_sum total, percent_total;
};

struct pp_run_tops {
    pp_str unit;
    uint64_t tick;
    pp_report_names names;
    pp_top_rows rows;
    PP_VEC(struct run_top) runs;
};

static pp_group group_of_range(const pp_profile *profile, uint32_t type, size_t first, size_t end,
                               bool may_have_base) {
    pp_group group = {0};
    for (size_t i = first; i < end; i++)
        pp_add_to_group(&group, pp_value_at(profile, i, type),
                        may_have_base && pp_is_base_sample(profile, i));
    return group;
}

pp_run_tops *pp_make_run_tops(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    const pp_profile *profile = frames->profile;
    pp_run_tops *tops = pp_alloc(pool, 1, sizeof *tops);
    if (!tops)
        return NULL;
    *tops = (pp_run_tops){pp_copy(pool, pp_type_unit(profile, type)),
                          .tick = pp_type_divisor(profile, type)};
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_top_job *job = pp_top_job_new(&scratch, frames, PP_FUNCTIONS);
    pp_stack_sums sums = {0};
    bool may_have_base = pp_may_have_base(profile);
    for (size_t i = 0, first = 0; i < pp_max(profile->members.len, 1) && pp_ok(pool->ctx); i++) {
        size_t end = profile->members.len > 0 ? profile->members.at[i].end : profile->sample_count;
        size_t first_row = tops->rows.len;
        pp_sum_range_by_stack(&scratch, profile, type, first, end, &sums);
        pp_add_top_rows(job, &sums, pool, &tops->rows);
        pp_drop_zero_rows(&tops->rows, first_row);
        pp_group group = group_of_range(profile, type, first, end, may_have_base);
        pp_push(pool, &tops->runs,
                (struct run_top){tops->rows.len, group.total, pp_group_percent_total(&group)});
        first = end;
    }
    pp_top_job_end(job);
    pp_pool_free(&scratch);
    return pp_report_names_init(pool, &frames->names, &tops->names) ? tops : NULL;
}

bool pp_add_run_tops(pp_runs *runs, pp_side side, const pp_run_tops *tops) {
    add_unit(runs, tops->unit, tops->tick);
    uint32_t *numbers = add_names(runs, &tops->names);
    for (size_t i = 0, row = 0; i < tops->runs.len; i++) {
        const struct run_top *run = &tops->runs.at[i];
        for (; row < run->end && pp_proceed(runs->pool->ctx, 32); row++)
            add_row(runs, side, numbers, &tops->rows.at[row], run->percent_total);
        add_value(runs, &runs->totals.sides[side], run->total);
    }
    pp_release(runs->pool, numbers);
    return pp_ok(runs->pool->ctx);
}

// A profile without the label adds no run, which pp_check_side() then refuses.
bool pp_add_labelled_runs(pp_runs *runs, pp_side side, const pp_frames *frames, uint32_t type) {
    pp_context *ctx = runs->pool->ctx;
    pp_pool scratch = pp_pool_for(ctx, "the report");
    pp_top_by by = {0};
    add_unit(runs, pp_type_unit(frames->profile, type), pp_type_divisor(frames->profile, type));
    if (pp_has_labelled_runs(&scratch, frames->profile) &&
        pp_top_by_init(&scratch, frames, type, PP_FUNCTIONS, PP_BY_RUN, &by))
        pp_check_all_labelled(ctx, &by.groups);
    const uint32_t *numbers = add_names(runs, &by.names);
    for (size_t i = 0; i < by.rows.len && pp_proceed(ctx, 32); i++)
        add_row(runs, side, numbers, &by.rows.at[i],
                pp_group_percent_total(&by.groups.at[by.group_of_row.at[i]]));
    for (size_t i = 0; i < by.groups.len; i++)
        add_value(runs, &runs->totals.sides[side], by.groups.at[i].total);
    pp_pool_free(&scratch);
    return pp_ok(ctx);
}

// The names include those of files, and of functions without a value, which are in no run.
static bool is_worth_testing(const pp_runs *runs, const pp_measurements *function) {
    if (function->sides[0].count + function->sides[1].count == 0)
        return false;
    for (pp_side side = 0; side < PP_SIDES; side++) {
        const pp_series *totals = &runs->totals.sides[side];
        double whole = pp_is_share(runs->measure) ? 100 * (double)totals->count : totals->sum;
        if (100 * fabs(function->sides[side].sum) >= fabs(whole))
            return true;
    }
    return false;
}

// Returns the least step that a value can take, in the measure's unit.
static double tick_in_measure(const pp_runs *runs) {
    const pp_series *totals = runs->totals.sides;
    double mean = (totals[0].sum + totals[1].sum) / (double)(totals[0].count + totals[1].count);
    if (!pp_is_share(runs->measure))
        return (double)runs->unit.tick;
    return mean == 0 ? 0 : 100 * (double)runs->unit.tick / mean;
}

// A count of ticks is at least as noisy as a Poisson variable, whose variance is its mean.
static pp_change test(const pp_runs *runs, pp_str name, pp_measurements values) {
    for (pp_side side = 0; side < PP_SIDES; side++)
        pp_series_add(&values.sides[side], 0,
                      runs->totals.sides[side].count - values.sides[side].count);
    const pp_series *base = &values.sides[PP_BASE_SIDE];
    const pp_series *other = &values.sides[PP_PROFILE_SIDE];
    pp_test_result result = pp_welch(
        base, other, tick_in_measure(runs) * (fabs(pp_mean(base)) + fabs(pp_mean(other))) / 2);
    return (pp_change){name, false, pp_mean(base), pp_mean(other), result.margin, result.p, 1};
}

static int compare_p(const void *items, uint32_t a, uint32_t b) {
    const pp_change *rows = items;
    return PP_ORDER(rows[a].p, rows[b].p);
}

// Sets each q by Benjamini and Hochberg's method, which bounds the share of false alarms.
static void adjust(pp_pool *pool, pp_change *rows, size_t count) {
    uint32_t *order = pp_sorted(pool, count, compare_p, rows);
    double q = 1;
    for (size_t rank = count; order && rank > 0; rank--) {
        pp_change *row = &rows[order[rank - 1]];
        row->q = q = fmin(q, row->p * (double)count / (double)rank);
    }
    pp_release(pool, order);
}

static int compare_changes(const void *items, uint32_t a, uint32_t b) {
    const pp_change *x = (const pp_change *)items + a;
    const pp_change *y = (const pp_change *)items + b;
    int order = PP_ORDER(y->is_total, x->is_total);
    order = order ? order : PP_ORDER(x->q, y->q);
    order = order ? order : PP_ORDER(fabs(y->mean - y->base_mean), fabs(x->mean - x->base_mean));
    return order ? order : pp_compare(x->name, y->name);
}

bool pp_compare_runs(pp_pool *pool, const pp_runs *runs, pp_changes *changes) {
    *changes = (pp_changes){.runs = {runs->totals.sides[0].count, runs->totals.sides[1].count}};
    if (!pp_is_share(runs->measure) &&
        pp_push(pool, &changes->rows, test(runs, PP_STR("<total>"), runs->totals)))
        changes->rows.at[0].is_total = true;
    for (size_t i = 0; i < runs->names.len && pp_proceed(pool->ctx, 256); i++) {
        const pp_measurements *function = &runs->functions.at[i];
        if (is_worth_testing(runs, function))
            pp_push(pool, &changes->rows, test(runs, pp_copy(pool, runs->names.at[i]), *function));
    }
    adjust(pool, changes->rows.at, changes->rows.len);
    changes->order = pp_sorted(pool, changes->rows.len, compare_changes, changes->rows.at);
    return changes->order != NULL;
}
