// The options that look at stacks. Each marks the locations that match, and then edits the stacks
// by those marks. As in pprof, a line that is removed from a location is gone from every stack.
#include "model/matcher.h"
#include "ops/filter/step.h"

// Tells whether to mark a location of the draft, and may remove lines of it.
typedef bool location_test(pp_matcher *matcher, pp_location *location);

// To pprof an empty pattern means that the option is off.
static void mark_and_edit(const pp_step *step, location_test *test, pp_stack_edit *edit) {
    if (step->argument.len == 0)
        return;
    pp_pool *pool = step->editor->pool;
    pp_profile *draft = step->editor->draft;
    pp_regex *regex = pp_regex_compile(pool, step->argument, PP_MATCH_ANYWHERE);
    bool *marks = pp_alloc(pool, draft->locations.len, sizeof *marks);
    pp_matcher matcher;
    if (!marks || !pp_matcher_init(pool, draft, regex, &matcher))
        return;
    for (size_t i = 0; i < draft->locations.len && pp_proceed(pool->ctx, 1); i++)
        marks[i] = test(&matcher, &draft->locations.at[i]);
    pp_edit_stacks(step->editor, edit, marks);
}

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

// Counts the lines from the innermost to the outermost that matches.
static uint32_t lines_to_last_match(pp_matcher *matcher, const pp_location *location) {
    uint32_t count = location->line_count;
    while (count > 0 && !line_matches(matcher, location->first_line + count - 1))
        count--;
    return count;
}

static void remove_inner_lines(pp_location *location, uint32_t count) {
    location->first_line += count;
    location->line_count -= count;
}

// Returns the position of the marked location nearest the leaf, or the depth if there is none.
static size_t innermost_mark(const pp_indexes *stack, const bool *marks) {
    size_t at = 0;
    while (at < stack->len && !marks[stack->at[at]])
        at++;
    return at;
}

static bool location_matches(pp_matcher *matcher, pp_location *location) {
    return mapping_matches(matcher, location) || lines_to_last_match(matcher, location) > 0;
}

static bool has_mark(pp_indexes *stack, const void *marks) {
    return innermost_mark(stack, marks) < stack->len;
}

static bool has_frames_but_no_mark(pp_indexes *stack, const void *marks) {
    return stack->len > 0 && !has_mark(stack, marks);
}

void pp_filter_focus(const pp_step *step) {
    mark_and_edit(step, location_matches, has_mark);
}

void pp_filter_ignore(const pp_step *step) {
    mark_and_edit(step, location_matches, has_frames_but_no_mark);
}

// Removes the lines that match, or those that do not, and tells whether none is left.
static bool remove_lines(pp_matcher *matcher, pp_location *location, bool that_match) {
    bool whole_matches = mapping_matches(matcher, location);
    pp_line *lines = matcher->profile->lines.at + location->first_line;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < location->line_count; i++)
        if ((whole_matches || line_matches(matcher, location->first_line + i)) != that_match)
            lines[kept++] = lines[i];
    location->line_count = kept;
    return kept == 0;
}

static bool is_hidden(pp_matcher *matcher, pp_location *location) {
    return location_matches(matcher, location) && remove_lines(matcher, location, true);
}

static bool is_not_shown(pp_matcher *matcher, pp_location *location) {
    return remove_lines(matcher, location, false);
}

static bool remove_marked(pp_indexes *stack, const void *notes) {
    const bool *marks = notes;
    size_t kept = 0;
    for (size_t i = 0; i < stack->len; i++) {
        stack->at[kept] = stack->at[i];
        kept += !marks[stack->at[i]];
    }
    stack->len = kept;
    return kept > 0;
}

void pp_filter_hide(const pp_step *step) {
    mark_and_edit(step, is_hidden, remove_marked);
}

void pp_filter_show(const pp_step *step) {
    mark_and_edit(step, is_not_shown, remove_marked);
}

static bool cut_outside_match(pp_matcher *matcher, pp_location *location) {
    if (mapping_matches(matcher, location))
        return true;
    uint32_t kept = lines_to_last_match(matcher, location);
    if (kept > 0)
        location->line_count = kept;
    return kept > 0;
}

static bool start_at_outermost_mark(pp_indexes *stack, const void *notes) {
    const bool *marks = notes;
    while (stack->len > 0 && !marks[stack->at[stack->len - 1]])
        stack->len--;
    return stack->len > 0;
}

void pp_filter_show_from(const pp_step *step) {
    mark_and_edit(step, cut_outside_match, start_at_outermost_mark);
}

static bool cut_inside_match(pp_matcher *matcher, pp_location *location) {
    matcher->simplifies_names = true;
    for (uint32_t i = 0; i < location->line_count; i++) {
        if (pp_matches(matcher, function_of(matcher->profile, location->first_line + i)->name)) {
            remove_inner_lines(location, i);
            return true;
        }
    }
    return false;
}

static bool end_at_innermost_mark(pp_indexes *stack, const void *marks) {
    size_t mark = innermost_mark(stack, marks);
    if (mark < stack->len) {
        stack->len -= mark;
        memmove(stack->at, stack->at + mark, stack->len * sizeof *stack->at);
    }
    return true;
}

void pp_filter_prune_from(const pp_step *step) {
    mark_and_edit(step, cut_inside_match, end_at_innermost_mark);
}

void pp_filter_noinlines(const pp_step *step) {
    pp_profile *draft = step->editor->draft;
    for (size_t i = 0; i < draft->locations.len; i++)
        if (draft->locations.at[i].line_count > 1)
            remove_inner_lines(&draft->locations.at[i], draft->locations.at[i].line_count - 1);
}

static bool turn_round(pp_indexes *stack, const void *notes) {
    (void)notes;
    PP_REVERSE(stack->at, stack->len);
    return true;
}

void pp_filter_reverse(const pp_step *step) {
    pp_profile *draft = step->editor->draft;
    for (size_t i = 0; i < draft->locations.len; i++)
        PP_REVERSE(draft->lines.at + draft->locations.at[i].first_line,
                   draft->locations.at[i].line_count);
    pp_edit_stacks(step->editor, turn_round, NULL);
}
