// The options that look at stacks. As in pprof, a line that is removed from a location is gone from
// every stack that has the location.
#include "model/matcher.h"
#include "model/prune.h"
#include "ops/filter/step.h"

// Looks at one location, and may remove lines of it. What the result means is up to the option.
typedef bool location_test(pp_step *step, pp_matcher *matcher, const pp_location *location);

static const pp_function *function_of(const pp_profile *profile, size_t line) {
    return &profile->functions.at[profile->lines.at[line].function];
}

static bool line_matches(pp_matcher *matcher, size_t line) {
    const pp_function *function = function_of(matcher->profile, line);
    return pp_matches(matcher, function->name) || pp_matches(matcher, function->filename);
}

static bool mapping_matches(pp_matcher *matcher, const pp_location *location) {
    return location->mapping != PP_NONE &&
           pp_matches(matcher, pp_mapping_file(matcher->profile, location));
}

// How many lines there are from the innermost to the outermost that matches.
static uint32_t lines_to_last_match(pp_matcher *matcher, const pp_location *location) {
    uint32_t count = location->line_count;
    while (count > 0 && !line_matches(matcher, location->first_line + count - 1))
        count--;
    return count;
}

static void remove_lines(pp_step *step, const pp_location *location, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++)
        step->edits.is_line_removed[location->first_line + i] = true;
}

// The test's result for each location, with the step's argument as the pattern. NULL on failure,
// and if the pattern is empty, which to pprof means that the option is off.
static bool *test_locations(pp_step *step, location_test *test) {
    if (step->argument.len == 0)
        return NULL;
    const pp_profile *profile = step->profile;
    pp_regex *regex = pp_regex_compile(step->pool, step->argument, PP_MATCH_ANYWHERE);
    bool *results = pp_alloc(step->pool, profile->locations.len, sizeof *results);
    pp_matcher matcher;
    if (!results || !pp_matcher_init(step->pool, profile, regex, &matcher))
        return NULL;
    for (size_t i = 0; i < profile->locations.len && pp_proceed(step->pool->ctx, 1); i++)
        results[i] = test(step, &matcher, &profile->locations.at[i]);
    return pp_ok(step->pool->ctx) ? results : NULL;
}

// The position of the location nearest the leaf whose flag is `wanted`; the depth if there is none.
static size_t innermost(pp_sample sample, const bool *flags, bool wanted) {
    size_t at = 0;
    while (at < sample.depth && flags[sample.stack[at]] != wanted)
        at++;
    return at;
}

static bool location_matches(pp_step *step, pp_matcher *matcher, const pp_location *location) {
    (void)step;
    return mapping_matches(matcher, location) || lines_to_last_match(matcher, location) > 0;
}

static void remove_samples(pp_step *step, bool that_match) {
    const bool *matches = test_locations(step, location_matches);
    for (size_t i = 0; matches && i < step->profile->sample_count; i++) {
        pp_sample sample = pp_sample_at(step->profile, i);
        bool has_match = innermost(sample, matches, true) < sample.depth;
        step->edits.is_sample_removed[i] = sample.depth == 0 || has_match == that_match;
    }
}

void pp_filter_focus(pp_step *step) {
    remove_samples(step, false);
}

void pp_filter_ignore(pp_step *step) {
    remove_samples(step, true);
}

// Removes the lines that match, or those that do not, and tells whether none is left.
static bool sift_lines(pp_step *step, pp_matcher *matcher, const pp_location *location,
                       bool that_match) {
    bool whole_matches = mapping_matches(matcher, location);
    bool none_left = true;
    for (size_t i = location->first_line; i < location->first_line + location->line_count; i++) {
        step->edits.is_line_removed[i] = (whole_matches || line_matches(matcher, i)) == that_match;
        none_left &= step->edits.is_line_removed[i];
    }
    return none_left;
}

static bool is_hidden(pp_step *step, pp_matcher *matcher, const pp_location *location) {
    return location_matches(step, matcher, location) && sift_lines(step, matcher, location, true);
}

static bool is_not_shown(pp_step *step, pp_matcher *matcher, const pp_location *location) {
    return sift_lines(step, matcher, location, false);
}

static void remove_locations(pp_step *step, location_test *is_removed) {
    bool *removed = test_locations(step, is_removed);
    step->edits.is_location_removed = removed;
    for (size_t i = 0; removed && i < step->profile->sample_count; i++) {
        pp_sample sample = pp_sample_at(step->profile, i);
        step->edits.is_sample_removed[i] = innermost(sample, removed, false) == sample.depth;
    }
}

void pp_filter_hide(pp_step *step) {
    remove_locations(step, is_hidden);
}

void pp_filter_show(pp_step *step) {
    remove_locations(step, is_not_shown);
}

static bool cut_outside_match(pp_step *step, pp_matcher *matcher, const pp_location *location) {
    if (mapping_matches(matcher, location))
        return true;
    uint32_t kept = lines_to_last_match(matcher, location);
    if (kept > 0)
        remove_lines(step, location, kept, location->line_count);
    return kept > 0;
}

void pp_filter_show_from(pp_step *step) {
    const bool *matches = test_locations(step, cut_outside_match);
    for (size_t i = 0; matches && i < step->profile->sample_count; i++) {
        const uint32_t *stack = pp_sample_at(step->profile, i).stack;
        uint32_t *end = &step->edits.kept_range[i].to;
        while (*end > 0 && !matches[stack[*end - 1]])
            --*end;
        step->edits.is_sample_removed[i] = *end == 0;
    }
}

static bool cut_inside_match(pp_step *step, pp_matcher *matcher, const pp_location *location) {
    matcher->simplifies_names = true;
    for (uint32_t i = 0; i < location->line_count; i++) {
        if (pp_matches(matcher, function_of(step->profile, location->first_line + i)->name)) {
            remove_lines(step, location, 0, i);
            return true;
        }
    }
    return false;
}

void pp_filter_prune_from(pp_step *step) {
    const bool *matches = test_locations(step, cut_inside_match);
    for (size_t i = 0; matches && i < step->profile->sample_count; i++) {
        pp_sample sample = pp_sample_at(step->profile, i);
        size_t match = innermost(sample, matches, true);
        step->edits.kept_range[i].from = match < sample.depth ? (uint32_t)match : 0;
    }
}

void pp_filter_noinlines(pp_step *step) {
    for (size_t i = 0; i < step->profile->locations.len; i++) {
        const pp_location *location = &step->profile->locations.at[i];
        remove_lines(step, location, 0, location->line_count - (location->line_count > 0));
    }
}

void pp_filter_reverse(pp_step *step) {
    step->edits.is_reversed = true;
}

void pp_filter_drop_frames(pp_step *step) {
    const pp_profile *profile = step->profile;
    pp_pruning pruning;
    if (!pp_prune(step->pool, profile, &pruning) || !pruning.lines)
        return;
    for (size_t i = 0; i < profile->locations.len; i++)
        remove_lines(step, &profile->locations.at[i], 0, pruning.lines[i]);
    for (size_t i = 0; i < profile->sample_count; i++)
        step->edits.kept_range[i].from = pruning.locations[i];
}
