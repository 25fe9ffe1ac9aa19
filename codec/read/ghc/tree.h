// The call tree that both forms of a report describe, and how it becomes samples.
#ifndef PP_READ_GHC_TREE_H
#define PP_READ_GHC_TREE_H

#include "base/buffer.h"
#include "model/recorder.h"

// A named piece of source code.
typedef struct {
    pp_str label, module, source;
} pp_ghc_centre;

// Of one node, without its descendants.
typedef struct {
    pp_sum ticks, bytes, entries;
} pp_ghc_costs;

typedef struct {
    pp_builder *builder;
    pp_recorder recorder;
    int64_t tick_nanos;    // to be set before the first node
    PP_VEC(pp_stack) path; // the stacks from the root to the latest node
    pp_buffer name;
} pp_ghc_tree;

// Adds the sample types.
pp_ghc_tree pp_ghc_start_tree(pp_builder *builder);

uint32_t pp_ghc_add_location(pp_ghc_tree *tree, size_t line, pp_ghc_centre centre);

// Nodes come parents first, so `depth` is at most the length of the path.
void pp_ghc_add_node(pp_ghc_tree *tree, size_t line, size_t depth, uint32_t location,
                     pp_ghc_costs costs);

// A node below the root that the report leaves out. Its children become those of its parent.
void pp_ghc_add_hidden_node(pp_ghc_tree *tree, size_t depth);

// Warns if the nodes do not add up to the totals that the report states.
void pp_ghc_check_totals(pp_ghc_tree *tree, int64_t ticks, int64_t bytes);

void pp_ghc_read_text(pp_ghc_tree *tree, pp_str data);
// The JSON begins at `start`.
void pp_ghc_read_json(pp_ghc_tree *tree, pp_str data, size_t start);

#endif
