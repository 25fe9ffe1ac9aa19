// pprof_frames: a row for each frame of each sample.
#include "tables/list.h"

enum {
    SAMPLE_ID,
    POSITION,
    NAME,
    FILENAME,
    LINE,
    VALUE,
    UNIT,
    IS_INLINED,
    IS_RECURSIVE,
    LOCATION_ID,
    FUNCTION_ID,
    MAPPING,
    ADDRESS
};

struct row {
    uint32_t sample;
    uint32_t frame : 31, is_recursive : 1;
};

struct state {
    const pp_frames *frames;
    struct row *rows;
    uint32_t *first_rows; // by sample
};

static void expand(pp_view *view, pp_pool *scratch, const struct state *state) {
    const pp_frames *frames = state->frames;
    uint32_t *last_sample = pp_alloc_none(scratch, frames->names.len); // that each name was seen in
    pp_indexes stack = {0};
    for (uint32_t i = 0;
         i < view->profile->sample_count && pp_expand_stack(scratch, frames, i, &stack); i++) {
        state->first_rows[i] = (uint32_t)view->rows;
        for (size_t at = stack.len; at-- > 0;) {
            uint32_t *seen = &last_sample[frames->at[stack.at[at]].name];
            state->rows[view->rows + at] = (struct row){i, stack.at[at] & INT32_MAX, *seen == i};
            *seen = i;
        }
        view->rows += stack.len;
    }
}

static void open_frames(pp_view *view) {
    pp_pool *pool = &view->derived.pool;
    struct state *state = pp_new_state(view, sizeof *state);
    if (!state || !(state->frames = pp_source_frames(view->source)))
        return;
    state->rows = pp_alloc(pool, pp_frames_total(state->frames), sizeof *state->rows);
    state->first_rows = pp_alloc(pool, view->profile->sample_count, sizeof *state->first_rows);
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    if (pp_ok(pool->ctx))
        expand(view, &scratch, state);
    pp_pool_free(&scratch);
}

static pp_cell function_id_cell(const pp_profile *profile, uint32_t line) {
    return line == PP_NONE
               ? pp_null_cell()
               : pp_unsigned_cell(profile->functions.at[profile->lines.at[line].function].id);
}

static pp_cell frames_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const struct state *state = view->state;
    const pp_frames *frames = state->frames;
    struct row at = state->rows[row];
    const pp_location *locations = view->profile->locations.at;
    const pp_frame *frame = &frames->at[at.frame];
    switch (column) {
    case SAMPLE_ID:
        return pp_integer_cell(at.sample + 1);
    case POSITION:
        return pp_unsigned_cell(row - state->first_rows[at.sample]);
    case NAME:
        return pp_text_cell(pp_frame_name(frames, at.frame));
    case FILENAME:
        return pp_text_cell(pp_frame_filename(frames, at.frame));
    case LINE:
        return pp_integer_cell(pp_frame_line(frames, at.frame));
    case VALUE:
        return pp_integer_cell(pp_value_at(view->profile, at.sample, view->type));
    case UNIT:
        return pp_text_cell(view->unit);
    case IS_INLINED:
        return pp_integer_cell(pp_frame_is_inlined(frames, at.frame));
    case IS_RECURSIVE:
        return pp_integer_cell(at.is_recursive);
    case LOCATION_ID:
        return pp_unsigned_cell(locations[frame->location].id);
    case FUNCTION_ID:
        return function_id_cell(view->profile, frame->line);
    case MAPPING:
        return pp_string_cell(view, scratch,
                              pp_mapping_file(view->profile, &locations[frame->location]));
    default: // ADDRESS
        return pp_unsigned_cell(locations[frame->location].address);
    }
}

const pp_table pp_frames_table = {
    .name = "pprof_frames",
    .summary = "Each frame of each sample, inlined calls included.",
    .example = "SELECT name, line FROM pprof_frames('cpu.pb.gz') WHERE sample_id = 1",
    .arguments = {&pp_profile_argument, &pp_sample_type_argument},
    .columns =
        {
            [SAMPLE_ID] = {"sample_id", PP_INTEGER, PP_BY_ORDER},
            [POSITION] = {"position", PP_INTEGER, PP_BY_VALUE},
            [NAME] = {"name", PP_TEXT, PP_BY_NAME},
            [FILENAME] = {"filename", PP_TEXT, PP_BY_VALUE},
            [LINE] = {"line", PP_INTEGER, PP_BY_VALUE},
            [VALUE] = {"value", PP_INTEGER, PP_BY_VALUE},
            [UNIT] = {"unit", PP_TEXT, PP_BY_VALUE},
            [IS_INLINED] = {"is_inlined", PP_INTEGER, PP_BY_VALUE},
            [IS_RECURSIVE] = {"is_recursive", PP_INTEGER, PP_BY_VALUE},
            [LOCATION_ID] = {"location_id", PP_INTEGER, PP_BY_ID},
            [FUNCTION_ID] = {"function_id", PP_INTEGER, PP_BY_ID},
            [MAPPING] = {"mapping", PP_TEXT, PP_BY_VALUE},
            [ADDRESS] = {"address", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_frames,
    .cell = frames_cell,
};
