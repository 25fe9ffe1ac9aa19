// A copy of a profile with parts left out, changed or added: what every filter comes down to.
#ifndef PP_OPS_REWRITE_H
#define PP_OPS_REWRITE_H

#include "ops/import.h"

// What is kept of a sample's stack: positions `from` up to `to`, counting from the leaf.
typedef struct {
    uint32_t from, to;
} pp_stack_range;

// Changes nothing when zeroed. Each array may be NULL.
typedef struct {
    bool *is_sample_removed;
    pp_stack_range *kept_range; // by sample
    bool *is_location_removed;
    bool *is_line_removed;
    bool *is_key_removed; // by string; takes the labels away that have it as their key
    pp_renaming renaming;
    bool is_reversed; // every stack, and the lines of every location

    pp_str added_key, added_value; // a text label for every sample, unless the key is empty

    // Frames to add to each sample. `frame` returns a location in the builder; `position` counts
    // from the added frame nearest the root.
    size_t added_at_root, added_at_leaf;
    uint32_t (*frame)(void *state, pp_builder *builder, size_t sample, size_t position);
    void *state;
} pp_edits;

// Returns a profile for the caller to free, or NULL. Samples keep their order and are not merged.
pp_profile *pp_rewrite(pp_context *ctx, const pp_profile *profile, const pp_edits *edits);

#endif
