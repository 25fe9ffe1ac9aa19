// pprof_causes and pprof_changes: the functions that account for a difference between two sets of
// runs, and for each change in a sequence of them.
#include "ops/causes/causes.h"
#include "tables/list.h"
#include "tables/options.h"
#include "tables/runs.h"

// pprof_changes has the first four, and then those of pprof_causes.
enum { RUN, SOURCE, TIME_NANOS, RUNS, FIRST_SHARED };
enum { NAME, VERDICT, BASE_MEAN, MEAN, UNIT, BASE_PCT, PCT, IMPACT_PCT, P, ALIKE };

#define CAUSE_COLUMNS(first)                                                                       \
    [(first) + NAME] = {"name", PP_TEXT, PP_BY_NAME},                                              \
               [(first) + VERDICT] = {"verdict", PP_TEXT, PP_BY_VALUE},                            \
               [(first) + BASE_MEAN] = {"base_mean", PP_REAL, PP_BY_VALUE},                        \
               [(first) + MEAN] = {"mean", PP_REAL, PP_BY_VALUE},                                  \
               [(first) + UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},                                  \
               [(first) + BASE_PCT] = {"base_pct", PP_REAL, PP_BY_VALUE},                          \
               [(first) + PCT] = {"pct", PP_REAL, PP_BY_VALUE},                                    \
               [(first) + IMPACT_PCT] = {"impact_pct", PP_REAL, PP_BY_VALUE},                      \
               [(first) + P] = {"p", PP_REAL, PP_BY_VALUE},                                        \
               [(first) + ALIKE] = {"alike", PP_TEXT, PP_BY_VALUE}

static const char *const verdicts[] = {
    [PP_GREW] = "grew", [PP_SHRANK] = "shrank", [PP_MOVED] = "moved", [PP_PASSED] = "passed"};

struct runs {
    pp_history history;
    size_t base_runs; // It stays 0 for a sequence.
};

static void *summarize(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    return pp_make_digest(pool, frames, type);
}

static size_t take(void *runs, pp_side side, const pp_run_name *names, const void *digest) {
    (void)side;
    return pp_add_digest(&((struct runs *)runs)->history, names, digest);
}

static void take_labelled(void *runs, pp_side side, const pp_frames *frames, uint32_t type) {
    (void)side;
    pp_add_labelled_digests(&((struct runs *)runs)->history, frames, type);
}

static void end_side(void *state, pp_side side) {
    struct runs *runs = state;
    pp_history *history = &runs->history;
    size_t count = history->runs.len - runs->base_runs;
    bool is_side = side == PP_BASE_SIDE || runs->base_runs > 0;
    if ((is_side ? pp_check_side : pp_check_sequence)(history->pool->ctx, count))
        pp_order_runs(history, runs->base_runs);
    if (side == PP_BASE_SIDE)
        runs->base_runs = count;
}

static void open_causes(pp_view *view) {
    pp_pool *pool = &view->derived.pool;
    pp_pool scratch = pp_pool_for(pool->ctx, "the runs");
    struct runs runs = {.history = pp_history_in(&scratch)};
    pp_causes *causes = pp_new_state(view, sizeof *causes);
    if (causes &&
        pp_visit_runs(view, (pp_run_visitor){&runs, summarize, take, take_labelled, end_side})) {
        pp_find_causes(pool, &runs.history, runs.base_runs, causes);
        view->rows = causes->len;
        view->unit = pp_repair(pool, pp_copy(pool, runs.history.unit.range.finest));
        pp_blame_source(view->source);
    }
    pp_pool_free(&scratch);
}

static const pp_cause *cause_at(const pp_view *view, size_t row) {
    const pp_causes *causes = view->state;
    return &causes->at[causes->order[row]];
}

static pp_cell causes_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    const pp_cause *cause = cause_at(view, row);
    switch (column) {
    case NAME:
        return pp_text_cell(cause->name);
    case VERDICT:
        return pp_text_cell(pp_cstr(verdicts[cause->kind]));
    case BASE_MEAN:
        return pp_real_cell(cause->base_mean);
    case MEAN:
        return pp_real_cell(cause->mean);
    case UNIT:
        return pp_text_cell(view->unit);
    case BASE_PCT:
        return pp_real_cell(cause->base_pct);
    case PCT:
        return pp_real_cell(cause->pct);
    case IMPACT_PCT:
        return pp_real_cell(cause->impact_pct);
    case P:
        return pp_real_cell(cause->p);
    default: // ALIKE
        return pp_text_cell(cause->alike);
    }
}

static pp_cell changes_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const pp_cause *cause = cause_at(view, row);
    switch (column) {
    case RUN:
        return pp_unsigned_cell(cause->run + 1);
    case SOURCE:
        return pp_text_cell(cause->source);
    case TIME_NANOS:
        return pp_cell_unless_zero(cause->time_nanos);
    case RUNS:
        return pp_unsigned_cell(cause->runs);
    default:
        return causes_cell(view, row, column - FIRST_SHARED, scratch);
    }
}

const pp_table pp_causes_table = {
    .name = "pprof_causes",
    .summary = "The fewest functions that account for the difference between two sets of runs.",
    .example = "WITH runs(list) AS (SELECT json_array('cpu.pb.gz', 'cpu.pb.gz')) "
               "SELECT name, verdict, impact_pct FROM runs, pprof_causes(list, list)",
    .arguments = {&pp_base_runs_argument, &pp_runs_argument, &pp_type_of_runs_argument,
                  &pp_options_argument},
    .columns = {CAUSE_COLUMNS(0)},
    .stands_alone = true,
    .open = open_causes,
    .cell = causes_cell,
};

const pp_table pp_changes_table = {
    .name = "pprof_changes",
    .summary = "When a sequence of runs changed, and the functions that account for it.",
    .example = "SELECT run, source, name, verdict, impact_pct FROM pprof_changes((SELECT "
               "json_group_array('cpu.pb.gz') FROM json_each('[1,2,3,4,5,6,7,8,9,10]')))",
    .arguments = {&pp_runs_argument, &pp_type_of_runs_argument, &pp_options_argument},
    .columns =
        {
            [RUN] = {"run", PP_INTEGER, PP_BY_VALUE},
            [SOURCE] = {"source", PP_TEXT, PP_BY_NAME},
            [TIME_NANOS] = {"time_nanos", PP_INTEGER, PP_BY_VALUE},
            [RUNS] = {"runs", PP_INTEGER, PP_BY_VALUE},
            CAUSE_COLUMNS(FIRST_SHARED),
        },
    .stands_alone = true,
    .blames_parts = true,
    .open = open_causes,
    .cell = changes_cell,
};
