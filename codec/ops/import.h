// Copies a profile into a builder, for a merge or an edit. Each string, function, mapping,
// location, stack and set of labels is copied once, when a sample first needs it, so the rest is
// left behind.
//
// As in the builder, calls do no harm after a failure.
#ifndef PP_OPS_IMPORT_H
#define PP_OPS_IMPORT_H

#include "model/builder.h"
#include "model/labels.h"

typedef struct {
    pp_builder *builder;
    const pp_profile *from;
    // If this is set, with a width of 3, a binary's mappings become one, and addresses shift.
    pp_keys *binaries;

    pp_pool pool;
    uint32_t *strings, *functions, *mappings, *locations; // Each has its copy, or PP_NONE.
    pp_labels meanings; // These are made once a label of `from` needs them.
    struct {            // These locations wait to be added in one batch.
        uint32_t sources[PP_BATCH];
        pp_location at[PP_BATCH];
        size_t len;
    } pending;
    PP_VEC(pp_line) lines;   // The pending locations have their lines here.
    PP_VEC(pp_label) labels; // This is room for one set, as imported and as sorted.
} pp_importer;

// The caller frees the importer's pool, also after a failure.
bool pp_importer_init(pp_importer *importer, pp_builder *builder, const pp_profile *from);

pp_string pp_import_string(pp_importer *importer, pp_string string);
pp_value_type pp_import_value_type(pp_importer *importer, pp_value_type type);

// The first mapping is the main binary, which pprof expects to stay first.
void pp_import_main_binary(pp_importer *importer);

// Replaces each location of `from` in the list by its copy.
void pp_import_locations(pp_importer *importer, uint32_t *locations, size_t count);

// The copy is never a key alone, so it means the same whatever other labels it ends up with.
pp_label pp_import_label(pp_importer *importer, pp_label label);

// In a sum, the order of different keys does not tell sets apart; that of one key's values does.
uint32_t pp_import_label_set(pp_importer *importer, uint32_t set, bool is_for_sum);

// A route says what happens to the samples on their way. If it is zeroed, they are just copied.
typedef struct {
    const bool *is_removed; // Each sample has a flag.
    // Appends to `list`, in `pool`, the locations that a stack is to have; or returns false to
    // leave its samples out. It is asked once about each stack, of which there may be
    // `added_stacks` more than the profile has.
    bool (*edit_stack)(void *editor, uint32_t stack, pp_pool *pool, pp_indexes *list);
    void *editor;
    size_t added_stacks;
    // Equal samples become one, whatever the order of their labels' keys. `places` may then be set,
    // and is told for each sample that is copied which one it became.
    bool sums;
    uint32_t *places;
} pp_sample_route;

// Copies the samples, in order, and any members, which cannot be summed. The builder has the same
// sample types or, to take no values, none.
void pp_import_samples(pp_importer *importer, const pp_sample_route *route);

// Returns a copy of `from` for the caller to free, or NULL. With no route, it has no samples.
pp_profile *pp_copy_profile(pp_context *ctx, const pp_profile *from, const pp_sample_route *route);

#endif
