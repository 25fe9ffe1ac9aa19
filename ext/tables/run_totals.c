// pprof_runs: a row for each run of a sequence, with its total.
#include "ops/run_totals.h"
#include "tables/list.h"
#include "tables/options.h"
#include "tables/runs.h"

enum { RUN, SOURCE, TIME_NANOS, TOTAL, UNIT };

struct state {
    pp_run_totals totals;
    const uint32_t *order;
};

static void *summarize(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    return pp_sum_part(pool, frames->profile, type);
}

static size_t take(void *view, pp_side side, const pp_run_name *names, const void *sums) {
    (void)side;
    struct state *state = ((pp_view *)view)->state;
    return pp_add_part_sums(&state->totals, names, sums);
}

static void take_labelled(void *opaque, pp_side side, const pp_frames *frames, uint32_t type) {
    (void)side;
    const pp_view *view = opaque;
    struct state *state = view->state;
    pp_add_labelled_sums(&state->totals, frames->profile, type,
                         pp_cstr(pp_name_source(view->source->key).text));
}

static void put_in_order(void *view, pp_side side) {
    (void)side;
    struct state *state = ((pp_view *)view)->state;
    state->order =
        pp_run_order(state->totals.pool, state->totals.places.at, state->totals.places.len);
}

static void open_runs(pp_view *view) {
    pp_pool *pool = &view->derived.pool;
    struct state *state = pp_new_state(view, sizeof *state);
    if (!state)
        return;
    state->totals.pool = pool;
    if (pp_visit_runs(view, (pp_run_visitor){view, summarize, take, take_labelled, put_in_order})) {
        view->rows = state->totals.runs.len;
        view->unit = pp_repair(pool, state->totals.unit.range.finest);
    }
}

static pp_cell runs_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    const struct state *state = view->state;
    uint32_t run = state->order[row];
    switch (column) {
    case RUN:
        return pp_unsigned_cell(row + 1);
    case SOURCE:
        return pp_text_cell(state->totals.runs.at[run].source);
    case TIME_NANOS:
        return pp_cell_unless_zero(state->totals.places.at[run].time_nanos);
    case TOTAL:
        return pp_integer_cell(state->totals.runs.at[run].total);
    default: // UNIT
        return pp_text_cell(view->unit);
    }
}

const pp_table pp_runs_table = {
    .name = "pprof_runs",
    .summary = "The total of each run of a sequence, or of what a filter keeps of it.",
    .example = "SELECT run, source, total FROM pprof_runs('cpu*.pb.gz', NULL, "
               "json_array('focus=main'))",
    .arguments = {&pp_runs_argument, &pp_type_of_runs_argument, &pp_options_argument},
    .columns =
        {
            [RUN] = {"run", PP_INTEGER, PP_BY_ROW_NUMBER},
            [SOURCE] = {"source", PP_TEXT, PP_BY_NAME},
            [TIME_NANOS] = {"time_nanos", PP_INTEGER, PP_BY_VALUE},
            [TOTAL] = {"total", PP_INTEGER, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
        },
    .stands_alone = true,
    .blames_parts = true,
    .open = open_runs,
    .cell = runs_cell,
};
