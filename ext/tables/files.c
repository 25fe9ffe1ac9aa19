// pprof_files: the files of a glob or a list. Files are only decoded if a column needs that, and a
// file's error is a value of its row.
#include "base/parallel.h"
#include "sources/together.h"
#include "tables/list.h"

// The profiles that are decoded ahead of their rows must fit what the cache keeps of profiles read
// in passing. A join that opens them would otherwise decode them again.
enum { BYTES_AHEAD = 3 << 20 };

enum { PATH, SIZE, FORMAT, TIME_NANOS, DURATION_NANOS, ERROR };

struct summary {
    const char *format; // This is NULL if the file does not load.
    int64_t time_nanos, duration_nanos;
    pp_str error;
};

struct state {
    pp_listing listing;
    struct summary *summaries; // Each is zeroed until its file is decoded.
    size_t first, end;         // These are the rows that were decoded last.
    size_t largest;            // This is the memory that the largest profile so far has taken.
};

static const pp_argument pattern_argument = {"pattern", .example = "'profiles/*.pb.gz'"};

static void open_files(pp_view *view) {
    pp_cell pattern = view->arguments[0];
    if (pattern.type != PP_TEXT) {
        pp_fail_with_usage(&view->connection->ctx, view->table, &pattern_argument, "must be text");
        return;
    }
    pp_pool *pool = &view->derived.pool;
    struct state *state = pp_new_state(view, sizeof *state);
    if (state && pp_list_source(view->connection, pool, pattern.bytes, &state->listing)) {
        const pp_files *files = &state->listing.files;
        bool is_listed = pp_has_parts(&state->listing) || pp_can_be_read_again(files->at) ||
                         files->at[0].kind == PP_OUT_OF_REACH;
        view->rows = is_listed ? files->len : 0;
        state->summaries = pp_alloc_zeroed(pool, view->rows, sizeof *state->summaries);
    }
    pp_blame(pool->ctx, "%s", pp_name_source(pattern).text);
}

static bool is_summarized(const struct summary *summary) {
    return summary->format || summary->error.len > 0;
}

static void summarize(void *opaque, size_t number, const pp_source *source) {
    pp_view *view = opaque;
    struct state *state = view->state;
    struct summary *summary = &state->summaries[state->first + number];
    if (!source || !pp_ok(&view->connection->ctx)) {
        summary->error = pp_tolerate_error(&view->derived.pool);
        return;
    }
    const pp_profile *profile = source->profile;
    *summary = (struct summary){pp_copy(&view->derived.pool, pp_cstr(profile->format)).at,
                                profile->header.time_nanos,
                                profile->header.duration_nanos,
                                {0}};
    state->largest = pp_max(state->largest, profile->pool.bytes);
}

// While the rows are read in their order, twice as many are decoded each time. That holds for one
// thread too, since pprof_warnings shows which files were decoded.
static void summarize_from(pp_view *view, size_t row) {
    struct state *state = view->state;
    pp_context *ctx = &view->connection->ctx;
    size_t count = row == state->end ? 2 * (state->end - state->first) : 1;
    count = pp_min(pp_min(count, PP_MAX_THREADS), BYTES_AHEAD / (state->largest + 1));
    state->first = row;
    state->end = pp_min(row + pp_max(count, 1), view->rows);
    pp_hold holds[PP_MAX_THREADS] = {{0}};
    for (size_t i = row; i < state->end && pp_ok(ctx); i++)
        if (!is_summarized(&state->summaries[i]) &&
            !pp_hold_part(view->connection, &holds[i - row], state->listing.files.at[i]))
            summarize(view, i - row, NULL);
    pp_decode_together(view->connection, holds, state->end - row, summarize, view);
}

static pp_cell files_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const struct state *state = view->state;
    const pp_file *file = &state->listing.files.at[row];
    struct summary *summary = &state->summaries[row];
    if (column > SIZE && !is_summarized(summary))
        summarize_from(view, row);
    switch (column) {
    case PATH:
        return pp_repaired_cell(scratch, pp_cstr(file->path));
    case SIZE:
        return file->kind == PP_REGULAR ? pp_integer_cell(file->size) : pp_null_cell();
    case FORMAT:
        return summary->format ? pp_text_cell(pp_cstr(summary->format)) : pp_null_cell();
    case TIME_NANOS:
        return pp_cell_unless_zero(summary->time_nanos);
    case DURATION_NANOS:
        return pp_cell_unless_zero(summary->duration_nanos);
    default: // ERROR
        return summary->format ? pp_null_cell() : pp_text_cell(summary->error);
    }
}

const pp_table pp_files_table = {
    .name = "pprof_files",
    .summary = "The files of a glob or a list, each with its format or its error.",
    .example = "SELECT path, format, error FROM pprof_files('*.pb.gz')",
    .arguments = {&pattern_argument},
    .columns =
        {
            [PATH] = {"path", PP_TEXT, PP_BY_NAME},
            [SIZE] = {"size", PP_INTEGER, PP_BY_VALUE},
            [FORMAT] = {"format", PP_TEXT, PP_BY_SCAN},
            [TIME_NANOS] = {"time_nanos", PP_INTEGER, PP_BY_SCAN},
            [DURATION_NANOS] = {"duration_nanos", PP_INTEGER, PP_BY_SCAN},
            [ERROR] = {"error", PP_TEXT, PP_BY_SCAN},
        },
    .lists_sources = true,
    .open = open_files,
    .cell = files_cell,
};
