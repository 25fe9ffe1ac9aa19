// pprof_compare: which differences between two sets of runs are more than noise.
#include <math.h>

#include "ops/compare.h"
#include "tables/list.h"
#include "tables/options.h"
#include "tables/runs.h"

enum {
    NAME,
    VERDICT,
    BASE_MEAN,
    MEAN,
    DELTA,
    DELTA_PCT,
    DELTA_LOW,
    DELTA_HIGH,
    P,
    Q,
    UNIT,
    BASE_RUNS,
    RUNS
};

static const char *const measure_names[] = {
    [PP_CUM] = "cum", [PP_FLAT] = "flat", [PP_CUM_PCT] = "cum_pct", [PP_FLAT_PCT] = "flat_pct"};

struct state {
    pp_measure measure;
    pp_changes changes;
};

static pp_cell take_measure(pp_view *view, pp_cell value) {
    struct state *state = pp_new_state(view, sizeof *state);
    pp_cell fallback = pp_text_cell(pp_cstr(measure_names[PP_CUM]));
    for (pp_measure each = PP_CUM; state && each < PP_COUNT(measure_names); each++) {
        state->measure = each;
        if (value.type == PP_NULL ||
            pp_same_cell(value, pp_text_cell(pp_cstr(measure_names[each]))))
            return fallback;
    }
    pp_fail(&view->connection->ctx, PP_BAD_ARGUMENT,
            "pprof_compare: measure must be cum, flat, cum_pct or flat_pct");
    return fallback;
}

static void *summarize(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    return pp_make_run_tops(pool, frames, type);
}

static size_t take(void *runs, pp_side side, const pp_run_name *names, const void *tops) {
    (void)names;
    pp_add_run_tops(runs, side, tops);
    return 0;
}

static void take_labelled(void *runs, pp_side side, const pp_frames *frames, uint32_t type) {
    pp_add_labelled_runs(runs, side, frames, type);
}

static void check(void *state, pp_side side) {
    const pp_runs *runs = state;
    pp_check_side(runs->pool->ctx, runs->totals.sides[side].count);
}

static void open_compare(pp_view *view) {
    struct state *state = view->state;
    pp_pool *pool = &view->derived.pool;
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_runs runs = pp_runs_in(&scratch, state->measure);
    if (pp_visit_runs(view, (pp_run_visitor){&runs, summarize, take, take_labelled, check})) {
        if (!pp_compare_runs(pool, &runs, &state->changes))
            pp_blame_source(view->source);
        view->rows = state->changes.rows.len;
        view->unit = pp_is_share(state->measure)
                         ? PP_STR("percent")
                         : pp_repair(pool, pp_copy(pool, runs.unit.range.finest));
    }
    pp_pool_free(&scratch);
}

static const char *verdict(const pp_change *change) {
    if (change->q >= PP_SIGNIFICANCE)
        return "unclear";
    return change->mean > change->base_mean ? "grew" : "shrank";
}

static pp_cell compare_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    const pp_changes *changes = &((const struct state *)view->state)->changes;
    const pp_change *at = &changes->rows.at[changes->order[row]];
    double delta = at->mean - at->base_mean;
    switch (column) {
    case NAME:
        return pp_text_cell(at->name);
    case VERDICT:
        return pp_text_cell(pp_cstr(verdict(at)));
    case BASE_MEAN:
        return pp_real_cell(at->base_mean);
    case MEAN:
        return pp_real_cell(at->mean);
    case DELTA:
        return pp_real_cell(delta);
    case DELTA_PCT:
        return at->base_mean == 0 ? pp_null_cell()
                                  : pp_real_cell(100 * delta / fabs(at->base_mean));
    case DELTA_LOW:
        return pp_real_cell(delta - at->margin);
    case DELTA_HIGH:
        return pp_real_cell(delta + at->margin);
    case P:
        return pp_real_cell(at->p);
    case Q:
        return pp_real_cell(at->q);
    case UNIT:
        return pp_text_cell(view->unit);
    default: // BASE_RUNS, RUNS
        return pp_unsigned_cell(changes->runs[column == RUNS ? PP_PROFILE_SIDE : PP_BASE_SIDE]);
    }
}

static const pp_argument measure_argument = {"measure", .take = take_measure};

const pp_table pp_compare_table = {
    .name = "pprof_compare",
    .summary = "Which functions differ between two sets of runs by more than noise.",
    .example = "WITH runs(merged) AS (SELECT pprof_merge(pprof_filter('cpu.pb.gz', 'tag=run=' || "
               "column1)) FROM (VALUES (1), (2))) SELECT name, verdict, delta_pct, q FROM runs, "
               "pprof_compare(merged, merged) LIMIT 5",
    .arguments = {&pp_base_runs_argument, &pp_runs_argument, &pp_type_of_runs_argument,
                  &measure_argument, &pp_options_argument},
    .columns =
        {
            [NAME] = {"name", PP_TEXT, PP_BY_NAME},
            [VERDICT] = {"verdict", PP_TEXT, PP_BY_VALUE},
            [BASE_MEAN] = {"base_mean", PP_REAL, PP_BY_VALUE},
            [MEAN] = {"mean", PP_REAL, PP_BY_VALUE},
            [DELTA] = {"delta", PP_REAL, PP_BY_VALUE},
            [DELTA_PCT] = {"delta_pct", PP_REAL, PP_BY_VALUE},
            [DELTA_LOW] = {"delta_low", PP_REAL, PP_BY_VALUE},
            [DELTA_HIGH] = {"delta_high", PP_REAL, PP_BY_VALUE},
            [P] = {"p", PP_REAL, PP_BY_VALUE},
            [Q] = {"q", PP_REAL, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
            [BASE_RUNS] = {"base_runs", PP_INTEGER, PP_BY_VALUE},
            [RUNS] = {"runs", PP_INTEGER, PP_BY_VALUE},
        },
    .stands_alone = true,
    .open = open_compare,
    .cell = compare_cell,
};
