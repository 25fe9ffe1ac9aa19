// pprof_meta: what a profile says about itself, and what its reader had to say.
#include "tables/list.h"

enum { KEY, VALUE };

struct entry {
    const char *key;
    pp_cell value;
};

typedef PP_VEC(struct entry) entry_list;

// Only what is set gets a row.
static void add_number(pp_view *view, const char *key, int64_t number) {
    if (number != 0)
        pp_push(&view->derived.pool, (entry_list *)view->state,
                (struct entry){key, pp_integer_cell(number)});
}

static void add_bytes(pp_view *view, const char *key, pp_str bytes) {
    pp_push(&view->derived.pool, (entry_list *)view->state,
            (struct entry){key, {.type = PP_BLOB, .bytes = bytes}});
}

static void add_string(pp_view *view, const char *key, pp_string string) {
    if (pp_string_at(view->profile, string).len > 0)
        add_bytes(view, key, pp_string_at(view->profile, string));
}

static void open_meta(pp_view *view) {
    const pp_profile *profile = view->profile;
    const pp_header *header = &profile->header;
    const entry_list *entries = pp_new_state(view, sizeof *entries);
    if (!entries)
        return;
    add_bytes(view, "version", PP_STR("1.0")); // of R's layout
    add_bytes(view, "format", pp_cstr(profile->format));
    add_number(view, "time_nanos", header->time_nanos);
    add_number(view, "duration_nanos", header->duration_nanos);
    add_number(view, "period", header->period);
    add_string(view, "period_type", header->period_type.type);
    add_string(view, "period_unit", header->period_type.unit);
    add_string(view, "default_sample_type", header->default_sample_type);
    add_string(view, "drop_frames", header->drop_frames);
    add_string(view, "keep_frames", header->keep_frames);
    add_string(view, "doc_url", header->doc_url);
    for (size_t i = 0; i < profile->comments.len; i++)
        add_bytes(view, "comment", pp_string_at(profile, profile->comments.at[i]));
    for (size_t i = 0; i < profile->warnings.len; i++)
        add_bytes(view, "warning", profile->warnings.at[i]);
    view->rows = entries->len;
}

static pp_cell meta_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const struct entry *entry = &((const entry_list *)view->state)->at[row];
    if (column == KEY)
        return pp_text_cell(pp_cstr(entry->key));
    if (entry->value.type == PP_BLOB)
        return pp_repaired_cell(scratch, entry->value.bytes);
    pp_put_int(scratch, entry->value.integer);
    return pp_text_cell(pp_contents(scratch));
}

const pp_table pp_meta_table = {
    .name = "pprof_meta",
    .summary = "What a profile says about itself, and any warnings from reading it.",
    .example = "SELECT key, value FROM pprof_meta('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [KEY] = {"key", PP_TEXT, PP_BY_VALUE},
            [VALUE] = {"value", PP_TEXT, PP_BY_VALUE},
        },
    .open = open_meta,
    .cell = meta_cell,
};
