// Copies parts of a profile into a builder. Each string, function, mapping and location is copied
// once, when it is first needed, so what no sample uses is left behind.
//
// As in the builder, calls do no harm after a failure.
#ifndef PP_OPS_IMPORT_H
#define PP_OPS_IMPORT_H

#include "model/builder.h"
#include "model/labels.h"

// New names for frames. Each array may be NULL, and holds a position in `names` or PP_NONE.
typedef struct {
    pp_names names;
    uint32_t *of_line;
    uint32_t *of_location; // that has no lines, and gets one
} pp_renaming;

typedef struct {
    pp_builder *builder;
    const pp_profile *from;

    // Optional, and set before the first import.
    pp_keys *binaries; // of width 3; makes one mapping of each binary, and shifts addresses
    const bool *is_line_removed; // by line of `from`
    const pp_renaming *renaming; // of the lines and locations of `from`
    bool reverses_lines;

    pp_pool pool;
    uint32_t *strings, *functions, *mappings, *locations; // what each became, or PP_NONE
    pp_indexes new_names;                                 // likewise, of the renaming
    pp_labels meanings; // of the labels of `from`, once one has needed it
    struct {            // locations that are on their way to the builder
        uint32_t sources[PP_BATCH];
        pp_location at[PP_BATCH];
        size_t len;
    } pending;
    PP_VEC(pp_line) lines; // of those
    pp_indexes stack;
    PP_VEC(pp_label) labels;
} pp_importer;

// If this succeeds, pp_importer_free() must follow.
bool pp_importer_init(pp_importer *importer, pp_builder *builder, const pp_profile *from);
void pp_importer_free(pp_importer *importer);

pp_string pp_import_string(pp_importer *importer, pp_string string);
pp_value_type pp_import_value_type(pp_importer *importer, pp_value_type type);

// The first mapping is the main binary, which pprof expects to stay first.
void pp_import_main_binary(pp_importer *importer);

// All but the sample types and the samples.
void pp_import_header(pp_importer *importer);

// The sample in the builder's terms. Its stack and labels are the importer's, until the next call.
pp_sample pp_import_sample(pp_importer *importer, pp_sample sample);

// The same for several samples, in place. Their labels follow each other in `importer->labels`.
bool pp_import_samples(pp_importer *importer, pp_sample *samples, size_t count);

#endif
