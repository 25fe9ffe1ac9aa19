#include "ops/edit.h"

#include "ops/import.h"

struct pp_stack_step {
    pp_stack_edit *edit; // If it is NULL, the step adds a location.
    const void *notes;
    bool at_root;
    uint32_t location; // It is added to the stack that is being edited.
};

// Replaces an array that the draft has borrowed by a copy that may change and grow.
#define TAKE_OVER(draft, source, vec)                                                              \
    (memset(&(draft)->vec, 0, sizeof(draft)->vec),                                                 \
     pp_append(&(draft)->pool, &(draft)->vec, (source)->vec.at, (source)->vec.len))

bool pp_editor_init(pp_editor *editor, pp_context *ctx, const pp_profile *source) {
    *editor = (pp_editor){.source = source,
                          .pool = &editor->builder.scratch,
                          .grown_stacks = pp_keys_in(&editor->builder.scratch, 1)};
    if (!pp_builder_init(&editor->builder, ctx))
        return false;
    editor->pool->contents = "editing the profile";
    pp_profile *draft = editor->draft = editor->builder.profile;
    pp_pool pool = draft->pool;
    *draft = *source;
    draft->pool = pool;
    TAKE_OVER(draft, source, warnings);
    TAKE_OVER(draft, source, string_bytes);
    TAKE_OVER(draft, source, string_starts);
    TAKE_OVER(draft, source, mappings);
    TAKE_OVER(draft, source, functions);
    TAKE_OVER(draft, source, locations);
    TAKE_OVER(draft, source, lines);
    editor->is_removed = pp_alloc_zeroed(editor->pool, source->sample_count, sizeof(bool));
    if (!pp_ok(ctx))
        pp_editor_finish(editor);
    return pp_ok(ctx);
}

void pp_edit_drop_frames(pp_editor *editor) {
    pp_profile *draft = editor->draft;
    if (pp_prune(editor->pool, editor->source, &editor->pruning))
        for (size_t i = 0; i < draft->locations.len; i++)
            draft->locations.at[i] = pp_pruned_location(draft, &editor->pruning, i);
    draft->header.drop_frames = draft->header.keep_frames = 0;
}

void pp_edit_stacks(pp_editor *editor, pp_stack_edit *edit, const void *notes) {
    pp_push(editor->pool, &editor->steps, (struct pp_stack_step){.edit = edit, .notes = notes});
}

void pp_edit_add_frames(pp_editor *editor, uint32_t *locations, bool at_root) {
    pp_profile *draft = editor->draft;
    for (size_t i = 0; i < draft->sample_count && pp_proceed(editor->pool->ctx, 8); i++) {
        uint64_t key = (uint64_t)pp_stack_number(draft, i) << 32 | locations[i];
        locations[i] = (uint32_t)pp_stack_count(draft) + pp_keys_add(&editor->grown_stacks, &key);
    }
    draft->stack_of = (pp_indexes){locations, draft->sample_count, draft->sample_count};
    pp_push(editor->pool, &editor->steps, (struct pp_stack_step){.at_root = at_root});
}

void pp_edit_labels(pp_editor *editor, const pp_labels *keys, const bool *is_key_removed,
                    const pp_label *added) {
    pp_profile *draft = editor->draft;
    const pp_profile before = *draft;
    memset(&draft->labels, 0, sizeof draft->labels);
    draft->label_starts = (pp_indexes){0};
    pp_reserve(editor->pool, &draft->labels, 1);
    pp_push(editor->pool, &draft->label_starts, 0);
    bool has_times = false;
    for (uint32_t set = 0; set + 1 < before.label_starts.len; set++) {
        pp_label_list labels = pp_label_set_at(&before, set, 0);
        if (!pp_proceed(editor->pool->ctx, labels.len))
            return;
        for (const pp_label *label = labels.at; label < labels.at + labels.len; label++)
            if (!is_key_removed[pp_label_key(keys, label)] &&
                pp_push(editor->pool, &draft->labels, *label))
                has_times |= label->is_time;
        if (added)
            pp_push(editor->pool, &draft->labels, *added);
        pp_push(editor->pool, &draft->label_starts, (uint32_t)draft->labels.len);
    }
    if (!has_times)
        draft->times.len = 0;
}

// Follows a stack of the draft back to the source's, and tells each step what it added on the way.
static uint32_t source_stack(pp_editor *editor, uint32_t stack) {
    for (size_t i = editor->steps.len; i-- > 0;) {
        if (editor->steps.at[i].edit)
            continue;
        uint64_t key = *pp_key(&editor->grown_stacks, stack - pp_stack_count(editor->source));
        editor->steps.at[i].location = (uint32_t)key;
        stack = (uint32_t)(key >> 32);
    }
    return stack;
}

static bool edited_stack(void *owner, uint32_t number, pp_pool *pool, pp_indexes *list) {
    pp_editor *editor = owner;
    pp_locations source =
        pp_pruned_stack(editor->source, &editor->pruning, source_stack(editor, number));
    if (!pp_reserve(pool, list, source.depth + editor->steps.len))
        return false;
    pp_indexes stack = {.at = list->at + list->len, .len = source.depth};
    memcpy(stack.at, source.at, source.depth * sizeof *stack.at);
    for (size_t i = 0; i < editor->steps.len && pp_proceed(editor->pool->ctx, stack.len); i++) {
        const struct pp_stack_step *step = &editor->steps.at[i];
        if (step->edit) {
            if (!step->edit(&stack, step->notes))
                return false;
        } else if (step->at_root) {
            stack.at[stack.len++] = step->location;
        } else {
            memmove(stack.at + 1, stack.at, stack.len++ * sizeof *stack.at);
            stack.at[0] = step->location;
        }
    }
    list->len += stack.len;
    return true;
}

pp_profile *pp_editor_finish(pp_editor *editor) {
    pp_sample_route route = {editor->is_removed, edited_stack, editor, editor->grown_stacks.count,
                             .sums = editor->sums};
    pp_profile *result = pp_copy_profile(editor->builder.ctx, editor->draft, &route);
    pp_pool_free(editor->pool); // The draft is thrown away, so its builder need not finish.
    pp_profile_free(editor->draft);
    return result;
}

// The draft's struct is copied, so that the compiler can keep its fields in registers.
static void remove_by_stack(pp_editor *editor) {
    enum { UNSEEN, KEPT, REMOVED };
    const pp_profile draft = *editor->draft;
    bool *is_removed = editor->is_removed;
    uint8_t *fates =
        pp_alloc_zeroed(editor->pool, pp_stack_count(&draft) + editor->grown_stacks.count, 1);
    pp_indexes list = {0};
    for (size_t i = 0; fates && i < draft.sample_count; i++) {
        uint32_t stack = pp_stack_number(&draft, i);
        if (fates[stack] == UNSEEN && !is_removed[i]) {
            list.len = 0;
            fates[stack] = edited_stack(editor, stack, editor->pool, &list) ? KEPT : REMOVED;
            if (!pp_ok(editor->pool->ctx))
                return;
        }
        is_removed[i] |= fates[stack] == REMOVED;
    }
}

void pp_editor_keep_draft(pp_editor *editor, pp_pool *pool) {
    if (editor->steps.len > 0)
        remove_by_stack(editor);
    pp_pool_move(pool, editor->pool);
    pp_pool_move(pool, &editor->draft->pool);
}
