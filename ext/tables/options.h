// The argument `filter_options`: pprof_filter's options as a JSON array. A table that applies them
// itself needs no BLOB, which repeats the stack of each sample that has labels.
#ifndef PP_EXT_TABLES_OPTIONS_H
#define PP_EXT_TABLES_OPTIONS_H

#include "ops/filter/filter.h"
#include "tables/table.h"

// It is the last argument of its table.
extern const pp_argument pp_options_argument;

pp_filter_list pp_options_of(const pp_view *view, pp_pool *scratch);

// Applies the options to the view's profile. Unless the argument at `type_position` gives a sample
// type, the view takes the result's default.
bool pp_choose_by_options(pp_view *view, int type_position, pp_pool *scratch,
                          pp_sample_choice *choice);

#endif
