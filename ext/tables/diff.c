// pprof_diff: two tops side by side, the largest change first.
#include "ops/diff.h"
#include "model/types.h"
#include "tables/list.h"

enum {
    NAME,
    FLAT_DELTA,
    CUM_DELTA,
    BASE_FLAT,
    FLAT,
    BASE_CUM,
    CUM,
    BASE_FLAT_PCT,
    FLAT_PCT,
    BASE_CUM_PCT,
    CUM_PCT,
    UNIT,
    FILENAME,
    LINE
};

static bool top_of(pp_pool *pool, pp_source *source, uint32_t type, pp_granularity granularity,
                   pp_top *top) {
    const pp_frames *frames = pp_source_frames(source);
    if (frames && pp_top_init(pool, frames, type, granularity, top))
        return true;
    pp_blame_source(source);
    return false;
}

static void open_diff(pp_view *view) {
    pp_pool scratch = pp_pool_for(&view->connection->ctx, "the report");
    pp_top base;
    pp_top top;
    if (top_of(&scratch, view->base, view->base_type, view->granularity, &base) &&
        top_of(&scratch, view->source, view->type, view->granularity, &top)) {
        pp_diff *diff = pp_new_state(view, sizeof *diff);
        if (diff && pp_diff_init(&view->derived.pool, &base, &top, view->granularity, diff))
            view->rows = diff->rows.len;
        pp_blame_source(view->source);
    }
    pp_pool_free(&scratch);
}

static pp_cell diff_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)scratch;
    pp_diff *diff = view->state;
    const pp_diff_row *at = pp_diff_at(diff, row);
    switch (column) {
    case NAME:
        return pp_text_cell(at->delta.name);
    case FLAT_DELTA:
        return pp_integer_cell(at->delta.flat);
    case CUM_DELTA:
        return pp_integer_cell(at->delta.cum);
    case BASE_FLAT:
        return pp_integer_cell(at->base_flat);
    case FLAT:
        return pp_integer_cell(at->flat);
    case BASE_CUM:
        return pp_integer_cell(at->base_cum);
    case CUM:
        return pp_integer_cell(at->cum);
    case BASE_FLAT_PCT:
        return pp_real_cell(pp_percent(at->base_flat, diff->base_total));
    case FLAT_PCT:
        return pp_real_cell(pp_percent(at->flat, diff->total));
    case BASE_CUM_PCT:
        return pp_real_cell(pp_percent(at->base_cum, diff->base_total));
    case CUM_PCT:
        return pp_real_cell(pp_percent(at->cum, diff->total));
    case UNIT:
        return pp_text_cell(view->unit);
    case FILENAME:
        return pp_text_cell(at->delta.filename);
    default: // LINE
        return pp_integer_cell(at->delta.line);
    }
}

const pp_table pp_diff_table = {
    .name = "pprof_diff",
    .arguments = {PP_BASE, PP_PROFILE, PP_SAMPLE_TYPE, PP_GRANULARITY},
    .columns =
        {
            [NAME] = {"name", PP_TEXT, PP_BY_NAME},
            [FLAT_DELTA] = {"flat_delta", PP_INTEGER, PP_BY_SCAN},
            [CUM_DELTA] = {"cum_delta", PP_INTEGER, PP_BY_SCAN},
            [BASE_FLAT] = {"base_flat", PP_INTEGER, PP_BY_SCAN},
            [FLAT] = {"flat", PP_INTEGER, PP_BY_SCAN},
            [BASE_CUM] = {"base_cum", PP_INTEGER, PP_BY_SCAN},
            [CUM] = {"cum", PP_INTEGER, PP_BY_SCAN},
            [BASE_FLAT_PCT] = {"base_flat_pct", PP_REAL, PP_BY_SCAN},
            [FLAT_PCT] = {"flat_pct", PP_REAL, PP_BY_SCAN},
            [BASE_CUM_PCT] = {"base_cum_pct", PP_REAL, PP_BY_SCAN},
            [CUM_PCT] = {"cum_pct", PP_REAL, PP_BY_SCAN},
            [UNIT] = {"unit", PP_TEXT, PP_BY_SCAN},
            [FILENAME] = {"filename", PP_TEXT, PP_BY_SCAN},
            [LINE] = {"line", PP_INTEGER, PP_BY_SCAN},
        },
    .open = open_diff,
    .cell = diff_cell,
};
