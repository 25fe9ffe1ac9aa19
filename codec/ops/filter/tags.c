// The options that add and remove labels, or make frames of them.
#include "base/regex.h"
#include "ops/filter/step.h"

// These frames stand for the values of one key.
struct label_frames {
    pp_editor *editor;
    pp_labels labels;
    uint32_t key; // It is PP_NONE if an earlier option has removed the key.
    pp_string key_name;
    pp_buffer text;
    pp_keys lists;        // A list of values is a shorter list, and one value's strings and number.
    pp_indexes locations; // List n has location n + 1, and the empty list the first.
};

uint32_t pp_step_key(const pp_step *step, const pp_labels *labels, pp_str name) {
    uint32_t key = pp_names_find(&labels->keys, name);
    pp_labels original;
    if (key == PP_NONE && !step->may_lack_labels &&
        pp_labels_init(step->editor->pool, step->original, &original))
        pp_label_key_named(step->editor->builder.ctx, &original, name);
    return key;
}

// Adds a frame whose name is a sample's values for the key, and whose file name is the key.
static uint32_t add_label_frame(struct label_frames *frames, pp_label_list labels) {
    frames->text.len = 0;
    pp_put_label_values(&frames->text, &frames->labels, labels, frames->key, true);
    pp_builder *builder = &frames->editor->builder;
    pp_function function = {.name = pp_add_string(builder, pp_contents(&frames->text)),
                            .filename = frames->key_name};
    return pp_add_frame_at(builder, function, (pp_line){0}, PP_NONE, 0);
}

// The text of each list of values is made only once, since many samples may share one long value.
static uint32_t label_frame(struct label_frames *frames, pp_label_list labels) {
    uint32_t list = 0;
    for (size_t i = 0; i < labels.len; i++) {
        pp_label label = pp_label_at(labels, i);
        uint64_t value[] = {list, (uint64_t)label.str << 32 | label.num_unit, (uint64_t)label.num};
        if (pp_label_key(&frames->labels, &label) == frames->key)
            list = pp_keys_add(&frames->lists, value) + 1;
    }
    if (!pp_proceed(frames->editor->builder.ctx, labels.len) ||
        !pp_extend_with(frames->editor->pool, &frames->locations, (size_t)list + 1, PP_NONE))
        return 0;
    if (frames->locations.at[list] == PP_NONE)
        frames->locations.at[list] = add_label_frame(frames, labels);
    return frames->locations.at[list];
}

static void add_frames_of_key(const pp_step *step, pp_str key, bool at_root) {
    pp_editor *editor = step->editor;
    struct label_frames frames = {editor, .key_name = pp_add_string(&editor->builder, key),
                                  .text = pp_buffer_in(editor->pool),
                                  .lists = pp_keys_in(editor->pool, 3)};
    if (pp_labels_init(editor->pool, editor->draft, &frames.labels))
        frames.key = pp_step_key(step, &frames.labels, key);
    uint32_t *locations = pp_alloc(editor->pool, editor->draft->sample_count, sizeof *locations);
    for (size_t i = 0; i < editor->draft->sample_count && pp_ok(editor->builder.ctx); i++)
        locations[i] = label_frame(&frames, pp_labels_of(editor->draft, i));
    pp_edit_add_frames(editor, locations, at_root);
}

// The first key's frame is nearest the root. So at the root it is added last.
static void add_frames(const pp_step *step, bool at_root) {
    PP_VEC(pp_str) keys = {0};
    pp_str rest = step->argument;
    while (pp_push(step->editor->pool, &keys, pp_split(&rest, ',')) && rest.len > 0)
        continue;
    for (size_t i = 0; i < keys.len; i++)
        add_frames_of_key(step, keys.at[at_root ? keys.len - 1 - i : i], at_root);
}

void pp_filter_tagroot(const pp_step *step) {
    add_frames(step, true);
}

void pp_filter_tagleaf(const pp_step *step) {
    add_frames(step, false);
}

static void remove_labels(const pp_step *step, bool that_match) {
    if (step->argument.len == 0)
        return;
    pp_pool *pool = step->editor->pool;
    pp_regex *regex = pp_regex_compile(pool, step->argument, PP_MATCH_ANYWHERE);
    pp_labels labels;
    pp_labels_init(pool, step->editor->draft, &labels);
    bool *is_removed = pp_alloc(pool, labels.keys.len, sizeof *is_removed);
    for (size_t i = 0; i < labels.keys.len && pp_proceed(pool->ctx, 1); i++)
        is_removed[i] = pp_regex_match(regex, labels.keys.at[i]) == that_match;
    pp_edit_labels(step->editor, &labels, is_removed, NULL);
}

void pp_filter_taghide(const pp_step *step) {
    remove_labels(step, true);
}

void pp_filter_tagshow(const pp_step *step) {
    remove_labels(step, false);
}

void pp_filter_tag(const pp_step *step) {
    pp_editor *editor = step->editor;
    pp_str value = step->argument;
    pp_str key = pp_split(&value, '=');
    if (key.len == 0 || key.len == step->argument.len)
        pp_fail(editor->builder.ctx, PP_BAD_ARGUMENT, "write the option as 'tag=KEY=VALUE'");
    pp_label added = {.key = pp_add_string(&editor->builder, key)};
    added.str =
        value.len > 0 ? pp_add_string(&editor->builder, value) : pp_blank_string(&editor->builder);
    pp_labels labels;
    pp_labels_init(editor->pool, editor->draft, &labels);
    uint32_t replaced = pp_names_find(&labels.keys, pp_repair(editor->pool, key));
    bool *is_replaced = pp_alloc_zeroed(editor->pool, labels.keys.len, sizeof *is_replaced);
    if (is_replaced && replaced != PP_NONE)
        is_replaced[replaced] = true;
    pp_edit_labels(editor, &labels, is_replaced, &added);
}
