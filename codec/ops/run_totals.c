#include "ops/run_totals.h"

#include "model/types.h"
#include "model/units.h"

struct run_sum {
    pp_sum sum;
    int64_t time_nanos;
};

struct pp_part_sums {
    pp_str unit;
    PP_VEC(struct run_sum) runs;
};

pp_part_sums *pp_sum_part(pp_pool *pool, const pp_profile *profile, uint32_t type) {
    pp_part_sums *sums = pp_alloc_zeroed(pool, 1, sizeof *sums);
    if (!sums)
        return NULL;
    sums->unit = pp_copy(pool, pp_type_unit(profile, type));
    for (size_t i = 0, sample = 0; i < pp_max(profile->members.len, 1); i++) {
        pp_member member = profile->members.len > 0
                               ? profile->members.at[i]
                               : (pp_member){profile->sample_count, profile->header.time_nanos};
        struct run_sum run = {.time_nanos = member.time_nanos};
        for (; sample < member.end; sample++)
            run.sum += pp_value_at(profile, sample, type);
        pp_push(pool, &sums->runs, run);
    }
    return pp_ok(pool->ctx) ? sums : NULL;
}

static void take_unit(pp_run_totals *totals, pp_str unit) {
    pp_add_run_unit(totals->pool, &totals->unit, unit, 0);
    int64_t factor = totals->unit.range.factors.first;
    for (size_t i = 0; factor > 1 && i < totals->runs.len; i++)
        totals->runs.at[i].total = pp_convert(totals->pool->ctx, totals->runs.at[i].total, factor);
}

static void add_run(pp_run_totals *totals, pp_run_name name, struct run_sum run) {
    pp_pool *pool = totals->pool;
    int64_t total =
        pp_convert(pool->ctx, pp_narrow(pool->ctx, run.sum), totals->unit.range.factors.second);
    pp_push(pool, &totals->runs,
            (pp_run_total){pp_repair(pool, pp_copy(pool, name.source)), total});
    pp_push(pool, &totals->places, (pp_run_place){name.position, run.time_nanos});
}

size_t pp_add_part_sums(pp_run_totals *totals, const pp_run_name *names, const pp_part_sums *sums) {
    size_t last = 0;
    take_unit(totals, sums->unit);
    for (size_t i = 0; i < sums->runs.len && pp_ok(totals->pool->ctx); last = i++)
        add_run(totals, names[i], sums->runs.at[i]);
    return last;
}

void pp_add_labelled_sums(pp_run_totals *totals, const pp_profile *profile, uint32_t type,
                          pp_str source) {
    pp_pool scratch = pp_pool_for(totals->pool->ctx, "the report");
    pp_labelled_runs runs;
    take_unit(totals, pp_type_unit(profile, type));
    if (!pp_has_labelled_runs(&scratch, profile))
        add_run(totals, (pp_run_name){source, 0},
                (struct run_sum){pp_type_total(profile, type), profile->header.time_nanos});
    else if (pp_find_labelled_runs(&scratch, profile, type, &runs))
        for (size_t i = 0; i < runs.groups.len && pp_proceed(scratch.ctx, 64); i++) {
            const pp_group *group = &runs.groups.at[runs.order[i]];
            add_run(totals, (pp_run_name){pp_run_label(&scratch, group), i},
                    (struct run_sum){group->total, 0});
        }
    pp_pool_free(&scratch);
}
