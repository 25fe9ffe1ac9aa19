// Makes a changed copy of a profile. Edits change a draft, which has tables of its own but borrows
// the samples. Edits of stacks are only noted; at the end they run in turn on each distinct stack,
// while the draft is imported into the result. So any number of edits costs one copy.
//
// As in the builder, calls do no harm after a failure.
#ifndef PP_OPS_EDIT_H
#define PP_OPS_EDIT_H

#include "model/builder.h"
#include "model/labels.h"
#include "model/prune.h"

// Changes a stack in place, or returns false to remove its samples. It may not grow the stack.
typedef bool pp_stack_edit(pp_indexes *stack, const void *notes);

typedef struct {
    const pp_profile *source;
    // The draft's header, mappings, functions, locations and lines may be changed directly, and the
    // builder adds to them. Its stacks are the source's.
    pp_profile *draft;
    pp_builder builder;
    pp_pool *pool;    // It lasts as long as the editor.
    bool *is_removed; // Each sample has a flag.
    bool sums;        // Equal samples of the result are added up.

    // The rest is private.
    pp_pruning pruning;
    PP_VEC(struct pp_stack_step) steps;
    pp_keys grown_stacks; // Each is a stack and an added location, numbered after the source's.
} pp_editor;

// If this succeeds, one of the next two must follow, and the editor must not move.
bool pp_editor_init(pp_editor *editor, pp_context *ctx, const pp_profile *source);

// Returns a profile for the caller to free, or NULL. The samples keep their order.
pp_profile *pp_editor_finish(pp_editor *editor);

// Ends the editor in place of pp_editor_finish(), with no copy. `is_removed` then flags every
// sample that the edits remove. It and the draft, whose stacks may not be read, last as long as
// `pool`.
void pp_editor_keep_draft(pp_editor *editor, pp_pool *pool);

// Removes the frames that drop_frames names, and then that pattern. It must be the first edit.
void pp_edit_drop_frames(pp_editor *editor);

// `notes` is handed to `edit`, which only meets the locations that the draft has by now.
void pp_edit_stacks(pp_editor *editor, pp_stack_edit *edit, const void *notes);

// Adds a location to each sample's stack, at its root or its leaf. `locations` goes by sample, and
// becomes the editor's.
void pp_edit_add_frames(pp_editor *editor, uint32_t *locations, bool at_root);

// Removes the labels whose key is marked, by its number in `keys`, which are the draft's. Then it
// gives each sample `added`, unless that is NULL.
void pp_edit_labels(pp_editor *editor, const pp_labels *keys, const bool *is_key_removed,
                    const pp_label *added);

#endif
