// pprof_compare: which differences between two sets of runs are more than noise. The files of a
// glob are decoded one at a time, and never merged.
#include <math.h>

#include "model/types.h"
#include "ops/compare.h"
#include "tables/list.h"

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

static size_t file_count(const pp_source *source) {
    return source->listing.is_glob ? source->listing.files.len : 1;
}

// One of a glob's files, which is put in `hold`, or else the source itself. NULL on failure.
static pp_source *decode_part(pp_view *view, pp_source *source, size_t file, pp_hold *hold) {
    if (!source->listing.is_glob)
        return pp_decode_source(view->connection, source) ? source : NULL;
    pp_cell path = pp_text_cell(pp_cstr(source->listing.files.at[file].path));
    pp_hold_source(view->connection, hold, path, PP_IN_PASSING);
    return hold->source;
}

static pp_cell choose_type(pp_view *view, const pp_source *base, const pp_source *source,
                           pp_cell value) {
    bool is_given = value.type != PP_NULL;
    uint32_t type =
        is_given ? pp_source_type(source, value)
                 : pp_default_common_type(&view->connection->ctx, base->profile, source->profile);
    pp_blame_source(is_given ? source : base);
    return pp_choose_type(view, source->profile, type, PP_STR(""));
}

// The first run of each side decides.
static pp_cell take_type(pp_view *view, pp_cell value) {
    pp_hold holds[PP_SIDES] = {{0}};
    const pp_source *base = decode_part(view, view->base, 0, &holds[0]);
    const pp_source *source = base ? decode_part(view, view->source, 0, &holds[1]) : NULL;
    if (source)
        value = choose_type(view, base, source, value);
    pp_let_go(view->connection, &holds[0]);
    pp_let_go(view->connection, &holds[1]);
    return value;
}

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

// `first` is the profile in which the view's type was chosen.
static void add_side(pp_view *view, const pp_profile *first, pp_runs *runs, pp_side side) {
    pp_context *ctx = &view->connection->ctx;
    pp_source *source = side == PP_BASE_SIDE ? view->base : view->source;
    pp_hold hold = {0};
    pp_source *part;
    for (size_t i = 0;
         i < file_count(source) && pp_poll(ctx) && (part = decode_part(view, source, i, &hold));
         i++) {
        const pp_frames *frames = pp_source_frames(part);
        pp_type_pair types;
        if (frames && pp_pair_types(ctx, part->profile, first, view->type, &types))
            (part == source ? pp_add_labelled_runs : pp_add_run)(runs, side, frames,
                                                                 types.base_type);
        pp_blame_source(part);
    }
    pp_let_go(view->connection, &hold);
    if (pp_ok(ctx) && !pp_check_runs(runs, side))
        pp_blame_source(source);
}

static void open_compare(pp_view *view) {
    struct state *state = view->state;
    pp_pool *pool = &view->derived.pool;
    pp_hold hold = {0};
    const pp_source *first = decode_part(view, view->source, 0, &hold);
    if (!first)
        return;
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    pp_runs runs = pp_runs_in(&scratch, state->measure, pp_type_unit(first->profile, view->type));
    add_side(view, first->profile, &runs, PP_BASE_SIDE);
    add_side(view, first->profile, &runs, PP_PROFILE_SIDE);
    if (pp_ok(pool->ctx) && !pp_compare_runs(pool, &runs, &state->changes))
        pp_blame_source(view->source);
    view->rows = state->changes.rows.len;
    view->unit =
        pp_is_share(state->measure) ? PP_STR("percent") : pp_repair(pool, pp_copy(pool, runs.unit));
    pp_pool_free(&scratch);
    pp_let_go(view->connection, &hold);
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

static const pp_argument base_argument = {"base", "'old/*.pb.gz'", .role = PP_BASE_SOURCE};
static const pp_argument profile_argument = {"profile", "'new/*.pb.gz'", .role = PP_MAIN_SOURCE};
static const pp_argument type_argument = {"sample_type", .take = take_type};
static const pp_argument measure_argument = {"measure", .take = take_measure};

const pp_table pp_compare_table = {
    .name = "pprof_compare",
    .summary = "Which functions differ between two sets of runs by more than noise.",
    .example = "WITH runs(merged) AS (SELECT pprof_merge(pprof_filter('cpu.pb.gz', 'tag=run=' || "
               "column1)) FROM (VALUES (1), (2))) SELECT name, verdict, delta_pct, q FROM runs, "
               "pprof_compare(merged, merged) LIMIT 5",
    .arguments = {&base_argument, &profile_argument, &type_argument, &measure_argument},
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
