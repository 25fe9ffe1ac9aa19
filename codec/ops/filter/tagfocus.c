// tagfocus and tagignore: the options that choose samples by their labels.
#include "base/regex.h"
#include "ops/filter/range.h"
#include "ops/filter/step.h"

struct query {
    pp_editor *editor;
    pp_labels labels;
    bool has_key, is_range;
    pp_str key_name, values;
    uint32_t key; // It is PP_NONE if an earlier option has removed the key.

    pp_range range;
    pp_string *units;           // Each key has the first unit that one of its numbers has.
    pp_str unit;                // The range was given this unit last.
    bool takes_unit;            // The range can be compared with that unit.
    bool any_fits, any_misfits; // Some label could be compared; some label could not.
};

// A pattern matches each text only once, as many samples may share a long one.
struct pattern {
    pp_pool pool;
    pp_regex *regex;
    pp_keys texts; // Each is a key and a value.
    PP_VEC(bool) verdicts;
    uint8_t *set_verdicts;
    pp_buffer subject;
};

// Measures the character class that `s` starts with.
static size_t class_length(pp_str s) {
    size_t at = pp_starts_with(s, PP_STR("[^")) ? 2 : 1;
    for (size_t first = at; at < s.len && (s.at[at] != ']' || at == first); at++) {
        if (pp_starts_with(pp_skip(s, at), PP_STR("[:")))
            at += pp_find(pp_skip(s, at), PP_STR("]"));
        else
            at += s.at[at] == '\\';
    }
    return at + 1;
}

// Measures the first pattern in a list. A comma in brackets, or a quoted one, does not end it.
static size_t pattern_length(pp_str list) {
    size_t at = 0;
    for (size_t depth = 0; at < list.len && (list.at[at] != ',' || depth > 0);) {
        char c = list.at[at];
        depth += c == '(' || c == '{';
        depth -= depth > 0 && (c == ')' || c == '}');
        if (pp_starts_with(pp_skip(list, at), PP_STR("\\Q")))
            at += pp_find(pp_skip(list, at), PP_STR("\\E"));
        else
            at += c == '[' ? class_length(pp_skip(list, at)) : c == '\\' ? 2 : 1;
    }
    return pp_min(at, list.len);
}

static bool matches_as_text(const struct query *query, struct pattern *pattern,
                            const pp_label *label) {
    pp_buffer *subject = &pattern->subject;
    subject->len = 0;
    if (!query->has_key && !query->is_range) {
        pp_put(subject, query->labels.keys.at[pp_label_key(&query->labels, label)]);
        pp_put_char(subject, ':');
    }
    if (pp_label_is_number(&query->labels, label))
        pp_put_int(subject, label->num);
    else
        pp_put_text(subject, pp_string_at(query->editor->draft, label->str));
    return pp_proceed(pattern->pool.ctx, subject->len) &&
           pp_regex_match(pattern->regex, pp_contents(subject));
}

static bool text_label_matches(const struct query *query, struct pattern *pattern,
                               const pp_label *label) {
    uint32_t text =
        pp_keys_add(&pattern->texts, (uint64_t[]){(uint64_t)label->key << 32 | label->str});
    if (text == pattern->verdicts.len)
        pp_push(&pattern->pool, &pattern->verdicts, matches_as_text(query, pattern, label));
    return pp_ok(pattern->pool.ctx) && pattern->verdicts.at[text];
}

// As in pprof, a number without a unit has its key's; failing that, the key is taken for one.
static pp_str unit_of(const struct query *query, const pp_label *label) {
    uint32_t key = pp_label_key(&query->labels, label);
    pp_str unit = pp_string_at(query->editor->draft, label->num_unit);
    if (unit.len == 0)
        unit = pp_string_at(query->editor->draft, query->units[key]);
    if (unit.len == 0)
        unit = query->labels.keys.at[key];
    bool is_size = pp_equal(unit, PP_STR("request")) || pp_equal(unit, PP_STR("alignment"));
    return is_size ? PP_STR("bytes") : unit;
}

static bool is_in_range(struct query *query, const pp_label *label) {
    pp_str unit = unit_of(query, label);
    if (unit.at != query->unit.at || unit.len != query->unit.len) {
        query->unit = unit;
        query->takes_unit = pp_range_takes_unit(&query->range, unit);
    }
    query->any_fits |= query->takes_unit;
    query->any_misfits |= !query->takes_unit;
    return query->takes_unit && pp_range_holds(&query->range, label->num);
}

static bool label_matches(struct query *query, struct pattern *pattern, const pp_label *label) {
    if (pp_label_is_number(&query->labels, label))
        return query->is_range ? is_in_range(query, label) : matches_as_text(query, pattern, label);
    query->any_fits = true;
    return text_label_matches(query, pattern, label);
}

// A set of labels has one verdict for all its samples, unless that may depend on their times.
enum { UNSEEN, MATCH, MISMATCH };

static bool sample_matches(struct query *query, struct pattern *pattern, pp_sample sample) {
    uint8_t *verdict = &pattern->set_verdicts[sample.labels];
    if (*verdict != UNSEEN)
        return *verdict == MATCH;
    pp_label_list labels = pp_label_set_at(query->editor->draft, sample.labels, sample.time);
    bool matches = false;
    bool has_read_time = false;
    for (size_t at = 0; at < labels.len && !matches; at++) {
        pp_label label = pp_label_at(labels, at);
        if (query->has_key && pp_label_key(&query->labels, &label) != query->key)
            continue;
        has_read_time |= label.is_time;
        matches = label_matches(query, pattern, &label);
    }
    if (!has_read_time)
        *verdict = matches ? MATCH : MISMATCH;
    return matches;
}

// With a key one of the patterns must match, and without a key all of them.
static void apply_pattern(struct query *query, pp_str text, bool *is_chosen) {
    const pp_profile *profile = query->editor->draft;
    struct pattern pattern = {.pool = pp_pool_for(query->editor->pool->ctx, "filtering")};
    pattern.regex = pp_regex_compile(&pattern.pool, text, PP_MATCH_ANYWHERE);
    pattern.texts = pp_keys_in(&pattern.pool, 1);
    pattern.set_verdicts = pp_alloc_zeroed(&pattern.pool, profile->label_starts.len - 1, 1);
    pattern.subject = pp_buffer_in(&pattern.pool);
    for (size_t i = 0; i < profile->sample_count && pp_proceed(pattern.pool.ctx, 8); i++) {
        if (query->editor->is_removed[i])
            continue;
        bool matches = sample_matches(query, &pattern, pp_sample_at(profile, i));
        is_chosen[i] = query->has_key ? is_chosen[i] || matches : is_chosen[i] && matches;
    }
    pp_pool_free(&pattern.pool);
}

static void apply_patterns(struct query *query, bool *is_chosen) {
    for (size_t at = 0; at <= query->values.len && pp_ok(query->editor->pool->ctx);) {
        size_t end = at + pattern_length(pp_skip(query->values, at));
        apply_pattern(query, pp_slice(query->values, at, end), is_chosen);
        at = end + 1;
    }
}

static void apply_range(struct query *query, bool *is_chosen) {
    const pp_profile *profile = query->editor->draft;
    pp_pool *pool = query->editor->pool;
    query->units = pp_alloc_zeroed(pool, query->labels.keys.len, sizeof *query->units);
    if (!query->units)
        return;
    for (size_t i = profile->labels.len; i-- > 0;) {
        const pp_label *label = &profile->labels.at[i];
        if (pp_string_at(profile, label->num_unit).len > 0)
            query->units[pp_label_key(&query->labels, label)] = label->num_unit;
    }
    pp_str as_pattern = query->values;
    pp_take_prefix(&as_pattern, PP_STR("+"));
    apply_pattern(query, as_pattern, is_chosen);
    if (query->has_key && query->any_misfits && !query->any_fits)
        pp_fail(pool->ctx, PP_BAD_ARGUMENT,
                "cannot compare '%s' with label '%s', whose unit is '%s'",
                pp_excerpt(query->values).text, pp_excerpt(query->key_name).text,
                pp_excerpt(pp_string_at(profile, query->units[query->key])).text);
}

static bool parse_query(const pp_step *step, struct query *query) {
    *query = (struct query){.editor = step->editor, .values = step->argument};
    if (!pp_labels_init(step->editor->pool, step->editor->draft, &query->labels))
        return false;
    if (pp_contains(step->argument, PP_STR("="))) {
        query->key_name = pp_split(&query->values, '=');
        query->has_key = query->key_name.len > 0 ||
                         pp_names_find(&query->labels.keys, query->key_name) != PP_NONE;
    }
    if (query->has_key)
        query->key = pp_step_key(step, &query->labels, query->key_name);
    query->is_range = pp_parse_range(query->values, &query->range);
    return pp_ok(step->editor->pool->ctx);
}

bool pp_asks_for_range(pp_str argument) {
    struct query query = {.values = argument};
    if (pp_contains(argument, PP_STR("=")))
        pp_split(&query.values, '=');
    return pp_parse_range(query.values, &query.range);
}

static void remove_samples(const pp_step *step, bool that_match) {
    struct query query;
    if (step->argument.len == 0 || !parse_query(step, &query))
        return;
    size_t samples = step->editor->draft->sample_count;
    bool *is_chosen = pp_alloc(step->editor->pool, samples, sizeof *is_chosen);
    if (!is_chosen)
        return;
    memset(is_chosen, !query.has_key, samples);
    (query.is_range ? apply_range : apply_patterns)(&query, is_chosen);
    for (size_t i = 0; i < samples; i++)
        step->editor->is_removed[i] |= is_chosen[i] == that_match;
    pp_release(step->editor->pool, is_chosen);
}

void pp_filter_tagfocus(const pp_step *step) {
    remove_samples(step, false);
}

void pp_filter_tagignore(const pp_step *step) {
    remove_samples(step, true);
}
