// Gives names, lines and inlined calls to the locations that have only an address.
#ifndef PP_SYMBOLS_SYMBOLIZE_H
#define PP_SYMBOLS_SYMBOLIZE_H

#include "model/builder.h"
#include "symbols/search.h"
#include "symbols/style.h"

// Zeroed, these are what a reader uses.
typedef struct {
    pp_str binary; // unless empty, the file of the first mapping
    pp_folders folders;
    pp_name_style style;
    const pp_profile *original; // optional: what the builder holds a copy of, with its warnings
    bool needs_libdw;           // without it this fails, where it would otherwise warn
} pp_symbol_options;

// How each warning starts that a later try may make untrue.
#define PP_SYMBOLS_WARNING "symbols of "

// How the warning starts by which a profile is known to have samply's addresses.
#define PP_SAMPLY_WARNING "some frames have addresses but no names"

// The builder's last step before pp_builder_finish(). A file that is missing, damaged or of another
// build is a warning.
void pp_symbolize(pp_builder *builder, const pp_symbol_options *options);

#endif
