// The options that add and remove labels, or make frames of them.
#include "model/matcher.h"
#include "model/system_names.h"
#include "model/units.h"
#include "ops/filter/step.h"

struct key {
    pp_str name;
    uint32_t number; // PP_NONE if no sample is left that has it
};

struct label_frames {
    const pp_step *step;
    pp_labels labels;
    PP_VEC(struct key) keys; // that the option names
    pp_buffer text;
    pp_keys lists;     // of values: the list before it, and the last one's strings and number
    pp_indexes frames; // by list: its location, or PP_NONE
};

uint32_t pp_step_key(const pp_step *step, const pp_labels *labels, pp_str name) {
    uint32_t key = pp_names_find(&labels->keys, name);
    pp_labels original;
    if (key == PP_NONE && pp_labels_init(step->pool, step->original, &original))
        pp_label_key_named(step->pool->ctx, &original, name);
    return key;
}

static void put_value(pp_buffer *out, const pp_labels *labels, const pp_label *label) {
    pp_str unit = pp_string_at(labels->profile, label->num_unit);
    if (!pp_label_is_number(labels, label))
        pp_put(out, pp_string_at(labels->profile, label->str));
    else if (unit.len > 0)
        pp_put_human(out, (double)label->num, unit);
    else
        pp_put_int(out, label->num);
}

// A frame whose name is the sample's values for one key, and whose file name is the key.
static uint32_t add_label_frame(struct label_frames *state, pp_builder *builder,
                                const struct key *key, pp_sample sample) {
    state->text.len = 0;
    for (size_t i = 0; i < sample.label_count; i++) {
        pp_label label = pp_label_at(&sample, i);
        if (pp_label_key(&state->labels, &label) == key->number) {
            put_value(&state->text, &state->labels, &label);
            pp_put_char(&state->text, ',');
        }
    }
    state->text.len -= state->text.len > 0;
    pp_function function = {.name = pp_add_string(builder, pp_contents(&state->text))};
    function.system_name = pp_is_shortened_by_pprof(pp_contents(&state->text)) ? 0 : function.name;
    function.filename = pp_add_string(builder, key->name);
    pp_line line = {.function = pp_add_function(builder, function)};
    return pp_add_location(builder, (pp_location){.mapping = PP_NONE, .line_count = 1}, &line);
}

// Each list of values is spelled only once, as many samples may share one long value.
static uint32_t label_frame(void *opaque, pp_builder *builder, size_t index, size_t position) {
    struct label_frames *state = opaque;
    const struct key *key = &state->keys.at[position];
    pp_sample sample = pp_sample_at(state->step->profile, index);
    uint32_t list = pp_keys_add(&state->lists, (uint64_t[]){PP_NONE, position, 0});
    for (size_t i = 0; i < sample.label_count; i++) {
        pp_label label = pp_label_at(&sample, i);
        uint64_t strings = (uint64_t)label.str << 32 | label.num_unit;
        if (pp_label_key(&state->labels, &label) == key->number)
            list = pp_keys_add(&state->lists, (uint64_t[]){list, strings, (uint64_t)label.num});
    }
    while (state->frames.len < state->lists.count &&
           pp_push(state->step->pool, &state->frames, PP_NONE))
        continue;
    if (!pp_proceed(builder->ctx, sample.label_count))
        return 0;
    if (state->frames.at[list] == PP_NONE)
        state->frames.at[list] = add_label_frame(state, builder, key, sample);
    return state->frames.at[list];
}

// Returns the number of frames to add.
static size_t plan_frames(pp_step *step) {
    struct label_frames *state = pp_alloc_zeroed(step->pool, 1, sizeof *state);
    if (!state || !pp_labels_init(step->pool, step->profile, &state->labels))
        return 0;
    state->step = step;
    state->text = pp_buffer_in(step->pool);
    state->lists = pp_keys_in(step->pool, 3);
    pp_str names = step->argument;
    do {
        pp_str name = pp_split(&names, ',');
        pp_push(step->pool, &state->keys,
                (struct key){name, pp_step_key(step, &state->labels, name)});
    } while (names.len > 0 && pp_ok(step->pool->ctx));
    step->edits.frame = label_frame;
    step->edits.state = state;
    return state->keys.len;
}

void pp_filter_tagroot(pp_step *step) {
    step->edits.added_at_root = plan_frames(step);
}

void pp_filter_tagleaf(pp_step *step) {
    step->edits.added_at_leaf = plan_frames(step);
}

static void remove_labels(pp_step *step, bool that_match) {
    if (step->argument.len == 0)
        return;
    const pp_profile *profile = step->profile;
    pp_regex *regex = pp_regex_compile(step->pool, step->argument, PP_MATCH_ANYWHERE);
    bool *is_removed = pp_alloc_zeroed(step->pool, pp_string_count(profile), sizeof *is_removed);
    pp_matcher matcher;
    if (!is_removed || !pp_matcher_init(step->pool, profile, regex, &matcher))
        return;
    for (size_t i = 0; i < profile->labels.len && pp_proceed(step->pool->ctx, 1); i++) {
        pp_string key = profile->labels.at[i].key;
        is_removed[key] = pp_matches(&matcher, key) == that_match;
    }
    step->edits.is_key_removed = is_removed;
}

void pp_filter_taghide(pp_step *step) {
    remove_labels(step, true);
}

void pp_filter_tagshow(pp_step *step) {
    remove_labels(step, false);
}

void pp_filter_tag(pp_step *step) {
    const pp_profile *profile = step->profile;
    pp_edits *edits = &step->edits;
    edits->added_value = step->argument;
    edits->added_key = pp_split(&edits->added_value, '=');
    if (edits->added_key.len == 0 || edits->added_key.len == step->argument.len)
        pp_fail(step->pool->ctx, PP_BAD_ARGUMENT, "write the option as 'tag=KEY=VALUE'");
    edits->is_key_removed = pp_alloc_zeroed(step->pool, pp_string_count(profile), sizeof(bool));
    pp_labels labels;
    if (!edits->is_key_removed || !pp_labels_init(step->pool, profile, &labels))
        return;
    uint32_t replaced = pp_names_find(&labels.keys, pp_repair(step->pool, edits->added_key));
    for (size_t i = 0; i < profile->labels.len; i++) {
        const pp_label *label = &profile->labels.at[i];
        edits->is_key_removed[label->key] = pp_label_key(&labels, label) == replaced;
    }
}
