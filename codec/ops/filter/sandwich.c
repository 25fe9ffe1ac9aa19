// callees and callers: the two halves of the stacks that have a frame of one name. Both cut a stack
// at the outermost such frame, so the calls of a recursion are among the callees.
#include "model/frames.h"
#include "ops/filter/step.h"

// Adds a location with some of the lines of another, which stays whole for where it recurs.
static uint32_t add_part(pp_profile *draft, uint32_t whole, uint32_t first, uint32_t end) {
    pp_location part = draft->locations.at[whole];
    if (part.line_count <= end - first || !pp_reserve(&draft->pool, &draft->lines, end - first))
        return whole;
    const pp_line *lines = draft->lines.at + part.first_line;
    part.first_line = (uint32_t)draft->lines.len;
    part.line_count = end - first;
    for (uint32_t i = first; i < end; i++)
        draft->lines.at[draft->lines.len++] = lines[i];
    return pp_push(&draft->pool, &draft->locations, part) ? (uint32_t)draft->locations.len - 1
                                                          : whole;
}

// Returns for each location what is left of it if a stack is cut there, or PP_NONE if it does not
// have the name.
static const uint32_t *find_cuts(const pp_step *step, bool keeps_callers) {
    pp_profile *draft = step->editor->draft;
    size_t locations = draft->locations.len;
    uint32_t *cuts = pp_alloc_none(step->editor->pool, locations);
    pp_pool scratch = pp_pool_for(step->editor->pool->ctx, "the profile's frames");
    pp_frames frames;
    uint32_t name = pp_frames_init(&scratch, draft, &frames)
                        ? pp_names_find(&frames.names, step->argument)
                        : PP_NONE;
    for (uint32_t i = 0; name != PP_NONE && i < locations; i++) {
        const pp_frame *own = frames.at + frames.starts[i];
        uint32_t count = frames.starts[i + 1] - frames.starts[i];
        uint32_t end = count;
        while (end > 0 && own[end - 1].name != name)
            end--;
        if (end > 0)
            cuts[i] =
                keeps_callers ? add_part(draft, i, end - 1, count) : add_part(draft, i, 0, end);
    }
    pp_pool_free(&scratch);
    return cuts;
}

static bool keep_callees(pp_indexes *stack, const void *notes) {
    const uint32_t *cuts = notes;
    while (stack->len > 0 && cuts[stack->at[stack->len - 1]] == PP_NONE)
        stack->len--;
    if (stack->len > 0)
        stack->at[stack->len - 1] = cuts[stack->at[stack->len - 1]];
    return stack->len > 0;
}

static bool keep_callers(pp_indexes *stack, const void *notes) {
    pp_indexes callees = *stack;
    if (!keep_callees(&callees, notes))
        return false;
    stack->len -= callees.len - 1;
    memmove(stack->at, stack->at + callees.len - 1, stack->len * sizeof *stack->at);
    return true;
}

void pp_filter_callees(const pp_step *step) {
    pp_edit_stacks(step->editor, keep_callees, find_cuts(step, false));
}

void pp_filter_callers(const pp_step *step) {
    pp_edit_stacks(step->editor, keep_callers, find_cuts(step, true));
    pp_filter_reverse(step);
}
