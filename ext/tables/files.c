// pprof_files: a glob's files. A file is only decoded if a column needs that, and its error is a
// value of the row.
#include "tables/list.h"

enum { PATH, SIZE, FORMAT, TIME_NANOS, DURATION_NANOS, ERROR };

struct summary {
    const char *format; // NULL if it does not load
    int64_t time_nanos, duration_nanos;
    pp_str error;
};

struct state {
    pp_listing listing;
    struct summary *summaries; // zeroed until the file is decoded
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
    if (state && pp_check_sandbox(view->connection) &&
        pp_list(pool, pattern.bytes, &state->listing)) {
        const pp_files *files = &state->listing.files;
        bool is_listed = state->listing.is_glob || files->at[0].kind == PP_REGULAR ||
                         files->at[0].kind == PP_OUT_OF_REACH;
        view->rows = is_listed ? files->len : 0;
        state->summaries = pp_alloc_zeroed(pool, view->rows, sizeof *state->summaries);
    }
    pp_blame(pool->ctx, "%s", pp_name_source(pattern).text);
}

static void summarize(pp_view *view, const char *path, struct summary *summary) {
    pp_hold hold = {0};
    if (pp_hold_source(view->connection, &hold, pp_text_cell(pp_cstr(path)), PP_IN_PASSING)) {
        const pp_profile *profile = hold.source->profile;
        *summary = (struct summary){
            profile->format, profile->header.time_nanos, profile->header.duration_nanos, {0}};
        pp_let_go(view->connection, &hold);
    } else {
        summary->error = pp_tolerate_error(&view->derived.pool);
    }
}

static pp_cell time_cell(int64_t nanos) {
    return nanos ? pp_integer_cell(nanos) : pp_null_cell();
}

static pp_cell files_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const struct state *state = view->state;
    const pp_file *file = &state->listing.files.at[row];
    struct summary *summary = &state->summaries[row];
    if (column > SIZE && !summary->format && summary->error.len == 0)
        summarize(view, file->path, summary);
    switch (column) {
    case PATH:
        return pp_repaired_cell(scratch, pp_cstr(file->path));
    case SIZE:
        return file->kind == PP_REGULAR ? pp_integer_cell(file->size) : pp_null_cell();
    case FORMAT:
        return summary->format ? pp_text_cell(pp_cstr(summary->format)) : pp_null_cell();
    case TIME_NANOS:
        return time_cell(summary->time_nanos);
    case DURATION_NANOS:
        return time_cell(summary->duration_nanos);
    default: // ERROR
        return summary->format ? pp_null_cell() : pp_text_cell(summary->error);
    }
}

const pp_table pp_files_table = {
    .name = "pprof_files",
    .summary = "The files that match a glob, each with its format or its error.",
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
