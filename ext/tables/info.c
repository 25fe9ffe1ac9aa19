// pprof_info: what a profile is, in one row.
#include "model/types.h"
#include "tables/list.h"

enum {
    FORMAT,
    TIME_NANOS,
    DURATION_NANOS,
    PERIOD,
    PERIOD_TYPE,
    PERIOD_UNIT,
    DEFAULT_TYPE,
    UNIT,
    TOTAL,
    SAMPLES,
    WARNINGS,
    COLUMNS
};

struct state {
    pp_cell cells[COLUMNS];
    pp_sum total; // narrowed when it is read, so that one that is too large hides nothing else
};

static pp_cell text_if(bool is_set, pp_pool *pool, pp_str bytes) {
    return is_set ? pp_text_cell(pp_repair(pool, pp_copy(pool, bytes))) : pp_null_cell();
}

static pp_cell text_if_set(pp_pool *pool, pp_str bytes) {
    return text_if(bytes.len > 0, pool, bytes);
}

static void open_info(pp_view *view) {
    pp_pool *pool = &view->derived.pool;
    const pp_profile *profile = view->profile;
    const pp_header *header = &profile->header;
    bool has_type = view->type != PP_NONE;
    struct state *state = pp_new_state(view, sizeof *state);
    if (!state)
        return;
    *state = (struct state){
        {
            [FORMAT] = pp_text_cell(pp_cstr(profile->format)),
            [TIME_NANOS] = pp_cell_unless_zero(header->time_nanos),
            [DURATION_NANOS] = pp_cell_unless_zero(header->duration_nanos),
            [PERIOD] = pp_cell_unless_zero(header->period),
            [PERIOD_TYPE] = text_if_set(pool, pp_string_at(profile, header->period_type.type)),
            [PERIOD_UNIT] = text_if_set(pool, pp_string_at(profile, header->period_type.unit)),
            [DEFAULT_TYPE] = text_if(has_type, pool, pp_type_name(profile, view->type)),
            [UNIT] = text_if(has_type, pool, view->unit),
            [SAMPLES] = pp_unsigned_cell(profile->sample_count),
            [WARNINGS] = pp_unsigned_cell(profile->warnings.len),
        },
        pp_type_total(profile, view->type),
    };
    view->rows = 1;
}

static pp_cell info_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    (void)row;
    const struct state *state = view->state;
    if (column == TOTAL && view->type != PP_NONE)
        return pp_integer_cell(pp_narrow(scratch->pool->ctx, state->total));
    return state->cells[column];
}

const pp_table pp_info_table = {
    .name = "pprof_info",
    .summary = "A profile's format, time, default sample type and size, in one row.",
    .example = "SELECT * FROM pprof_info('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [FORMAT] = {"format", PP_TEXT, PP_BY_SCAN},
            [TIME_NANOS] = {"time_nanos", PP_INTEGER, PP_BY_SCAN},
            [DURATION_NANOS] = {"duration_nanos", PP_INTEGER, PP_BY_SCAN},
            [PERIOD] = {"period", PP_INTEGER, PP_BY_SCAN},
            [PERIOD_TYPE] = {"period_type", PP_TEXT, PP_BY_SCAN},
            [PERIOD_UNIT] = {"period_unit", PP_TEXT, PP_BY_SCAN},
            [DEFAULT_TYPE] = {"default_type", PP_TEXT, PP_BY_SCAN},
            [UNIT] = {"unit", PP_TEXT, PP_BY_SCAN},
            [TOTAL] = {"total", PP_INTEGER, PP_BY_SCAN},
            [SAMPLES] = {"samples", PP_INTEGER, PP_BY_SCAN},
            [WARNINGS] = {"warnings", PP_INTEGER, PP_BY_SCAN},
        },
    .stands_alone = true,
    .open = open_info,
    .cell = info_cell,
};
