// pprof_labels: a row for each label of each sample.
#include "model/labels.h"
#include "tables/list.h"

enum { SAMPLE_ID, KEY, STR, NUM, NUM_UNIT };

struct state {
    pp_labels labels;
    uint32_t *sample_of_label;
};

static void open_labels(pp_view *view) {
    const pp_profile *profile = view->profile;
    struct state *state = pp_new_state(view, sizeof *state);
    if (!state || !pp_labels_init(&view->derived.pool, profile, &state->labels) ||
        !(state->sample_of_label =
              pp_alloc(&view->derived.pool, profile->labels.len, sizeof(uint32_t))))
        return;
    for (uint32_t i = 0; i < profile->sample_count; i++)
        for (size_t left = pp_sample_at(profile, i).label_count; left > 0; left--)
            state->sample_of_label[view->rows++] = i;
}

static pp_cell labels_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const struct state *state = view->state;
    if (column == SAMPLE_ID)
        return pp_integer_cell(state->sample_of_label[row] + 1);
    const pp_label *label = &view->profile->labels.at[row];
    bool is_number = pp_label_is_number(&state->labels, label);
    switch (column) {
    case KEY:
        return pp_text_cell(state->labels.keys.at[pp_label_key(&state->labels, label)]);
    case STR:
        return is_number ? pp_null_cell() : pp_string_cell(view, scratch, label->str);
    case NUM:
        return is_number ? pp_integer_cell(label->num) : pp_null_cell();
    default: // NUM_UNIT
        return is_number && pp_string_at(view->profile, label->num_unit).len > 0
                   ? pp_string_cell(view, scratch, label->num_unit)
                   : pp_null_cell();
    }
}

const pp_table pp_labels_table = {
    .name = "pprof_labels",
    .summary = "Each label of each sample.",
    .example = "SELECT DISTINCT key, str FROM pprof_labels('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [SAMPLE_ID] = {"sample_id", PP_INTEGER, PP_BY_ORDER},
            [KEY] = {"key", PP_TEXT, PP_BY_VALUE},
            [STR] = {"str", PP_TEXT, PP_BY_VALUE},
            [NUM] = {"num", PP_INTEGER, PP_BY_VALUE},
            [NUM_UNIT] = {"num_unit", PP_TEXT, PP_BY_VALUE},
        },
    .open = open_labels,
    .cell = labels_cell,
};
