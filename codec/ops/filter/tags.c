// The options that look at labels. What a label means is decided in the original profile, so that a
// key does not become unknown, or stop being numeric, because an earlier option removed samples.
#include "base/buffer.h"
#include "model/labels.h"
#include "model/matcher.h"
#include "ops/filter/step.h"

enum { MAX_LISTED_KEYS = 12 };

struct key {
    pp_str name;
    uint32_t number; // in the current labels; PP_NONE if no sample is left that has it
    bool is_numeric;
};

struct tags {
    const pp_step *step;
    pp_labels original, current;
    PP_VEC(struct key) keys; // that the option names
    pp_buffer text;
    pp_keys lists;     // of values: the list before it, and the last one's text and number
    pp_indexes frames; // by list: its location, or PP_NONE
};

static struct tags *new_tags(const pp_step *step) {
    struct tags *tags = pp_alloc_zeroed(step->pool, 1, sizeof *tags);
    if (!tags || !pp_labels_init(step->pool, step->original, &tags->original) ||
        !pp_labels_init(step->pool, step->profile, &tags->current))
        return NULL;
    tags->step = step;
    tags->text = pp_buffer_in(step->pool);
    tags->lists = pp_keys_in(step->pool, 3);
    return tags;
}

static bool no_such_key(struct tags *tags, pp_str name) {
    const pp_names *keys = &tags->original.keys;
    for (size_t i = 0; i < keys->len && i <= MAX_LISTED_KEYS; i++)
        pp_put_format(&tags->text, "%s%s", i ? ", " : "",
                      i < MAX_LISTED_KEYS ? pp_excerpt(keys->at[i]).text : "...");
    pp_str list = keys->len > 0 ? pp_contents(&tags->text) : PP_STR("none");
    return pp_fail(tags->step->pool->ctx, PP_BAD_ARGUMENT, "no label key '%s'; it has %.*s",
                   pp_excerpt(name).text, (int)list.len, list.at);
}

static bool add_key(struct tags *tags, pp_str name) {
    uint32_t original = pp_names_find(&tags->original.keys, name);
    if (original == PP_NONE)
        return no_such_key(tags, name);
    struct key key = {name, pp_names_find(&tags->current.keys, name),
                      tags->original.is_numeric.at[original]};
    return pp_push(tags->step->pool, &tags->keys, key);
}

static bool is_number(const struct tags *tags, const struct key *key, const pp_label *label) {
    return key->is_numeric && pp_string_at(tags->step->profile, label->str).len == 0;
}

static bool has_match(struct tags *tags, pp_matcher *matcher, pp_sample sample) {
    const struct key *key = &tags->keys.at[0];
    for (size_t i = 0; i < sample.label_count; i++) {
        const pp_label *label = &sample.labels[i];
        if (pp_label_key(&tags->current, label) != key->number)
            continue;
        tags->text.len = 0;
        pp_put_int(&tags->text, label->num);
        if (is_number(tags, key, label) ? pp_regex_match(matcher->regex, pp_contents(&tags->text))
                                        : pp_matches(matcher, label->str))
            return true;
    }
    return false;
}

// To pprof, "4kb" and "10:20" are ranges. As patterns they would match no number, with no sign.
static bool check_not_range(pp_pool *pool, const struct key *key, pp_str pattern) {
    pp_str syntax = PP_STR("-?\\d+[a-zA-Z]+|-?\\d+\\w*:|(-?\\d+\\w*)?:-?\\d+\\w*");
    pp_regex *range = key->is_numeric ? pp_regex_compile(pool, syntax, PP_MATCH_WHOLE) : NULL;
    if (range && pp_regex_match(range, pattern))
        pp_fail(pool->ctx, PP_BAD_ARGUMENT,
                "'%s' is a range, but a number matches as its decimal text; choose by size with "
                "pprof_select",
                pp_excerpt(pattern).text);
    return pp_ok(pool->ctx);
}

static void remove_samples(pp_step *step, bool that_match) {
    pp_context *ctx = step->pool->ctx;
    pp_str pattern = step->argument;
    pp_str name = pp_split(&pattern, '=');
    if (name.len == step->argument.len)
        pp_fail(ctx, PP_BAD_ARGUMENT, "write the option as '%s=KEY=PATTERN'",
                that_match ? "tagignore" : "tagfocus");
    struct tags *tags = new_tags(step);
    pp_matcher matcher;
    if (!tags || !add_key(tags, name) || !check_not_range(step->pool, tags->keys.at, pattern) ||
        !pp_matcher_init(step->pool, step->profile,
                         pp_regex_compile(step->pool, pattern, PP_MATCH_ANYWHERE), &matcher))
        return;
    for (size_t i = 0; i < step->profile->sample_count && pp_proceed(ctx, 8); i++)
        step->edits.is_sample_removed[i] =
            has_match(tags, &matcher, pp_sample_at(step->profile, i)) == that_match;
}

void pp_filter_tagfocus(pp_step *step) {
    remove_samples(step, false);
}

void pp_filter_tagignore(pp_step *step) {
    remove_samples(step, true);
}

// A frame whose name is the sample's values for one key, and whose file name is the key.
static uint32_t add_label_frame(struct tags *tags, pp_builder *builder, const struct key *key,
                                pp_sample sample) {
    tags->text.len = 0;
    for (size_t i = 0; i < sample.label_count; i++) {
        const pp_label *label = &sample.labels[i];
        if (pp_label_key(&tags->current, label) != key->number)
            continue;
        if (is_number(tags, key, label))
            pp_put_int(&tags->text, label->num);
        else
            pp_put(&tags->text, pp_string_at(tags->step->profile, label->str));
        pp_put_char(&tags->text, ',');
    }
    tags->text.len -= tags->text.len > 0;
    return pp_add_frame(builder, pp_contents(&tags->text), key->name, 0, 0);
}

// Each list of values is spelled only once, as many samples may share one long value.
static uint32_t label_frame(void *state, pp_builder *builder, size_t index, size_t position) {
    struct tags *tags = state;
    const struct key *key = &tags->keys.at[position];
    pp_sample sample = pp_sample_at(tags->step->profile, index);
    uint32_t list = pp_keys_add(&tags->lists, (uint64_t[]){PP_NONE, position, 0});
    for (size_t i = 0; i < sample.label_count; i++) {
        const pp_label *label = &sample.labels[i];
        if (pp_label_key(&tags->current, label) == key->number)
            list = pp_keys_add(&tags->lists, (uint64_t[]){list, label->str, (uint64_t)label->num});
    }
    while (tags->frames.len < tags->lists.count &&
           pp_push(tags->step->pool, &tags->frames, PP_NONE))
        continue;
    if (!pp_proceed(builder->ctx, sample.label_count))
        return 0;
    if (tags->frames.at[list] == PP_NONE)
        tags->frames.at[list] = add_label_frame(tags, builder, key, sample);
    return tags->frames.at[list];
}

// Returns the number of frames to add.
static size_t plan_frames(pp_step *step) {
    struct tags *tags = new_tags(step);
    if (!tags)
        return 0;
    pp_str names = step->argument;
    while (add_key(tags, pp_split(&names, ',')) && names.len > 0)
        continue;
    step->edits.frame = label_frame;
    step->edits.state = tags;
    return tags->keys.len;
}

void pp_filter_tagroot(pp_step *step) {
    step->edits.added_at_root = plan_frames(step);
}

void pp_filter_tagleaf(pp_step *step) {
    step->edits.added_at_leaf = plan_frames(step);
}
