// The argument `options`: pprof_filter's options as a JSON array, by which a table counts only some
// samples. That needs no filtered copy, which repeats the stack of each sample that has labels.
#ifndef PP_EXT_TABLES_OPTIONS_H
#define PP_EXT_TABLES_OPTIONS_H

#include "ops/filter/filter.h"
#include "tables/table.h"

extern const pp_argument pp_options_argument;

typedef PP_VEC(pp_str) pp_option_list;

// It is the last argument of the view's table.
pp_option_list pp_options_of(const pp_view *view, pp_pool *scratch);

// Chooses among the view's samples by those options.
pp_sample_choice pp_chosen_samples(const pp_view *view, pp_pool *scratch);

#endif
