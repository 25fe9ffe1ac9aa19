// One option of a filter. Each works out its edits, which filter.c then carries out.
#ifndef PP_OPS_FILTER_STEP_H
#define PP_OPS_FILTER_STEP_H

#include "ops/rewrite.h"

typedef struct {
    pp_pool *pool;              // for the edits, and all else that the step needs
    const pp_profile *original; // before any option
    const pp_profile *profile;  // before this one
    pp_str argument;            // what follows the '='
    pp_edits edits; // changes nothing as yet; its arrays by sample and by line are there
} pp_step;

// In stacks.c.
void pp_filter_focus(pp_step *step);
void pp_filter_ignore(pp_step *step);
void pp_filter_hide(pp_step *step);
void pp_filter_show(pp_step *step);
void pp_filter_show_from(pp_step *step);
void pp_filter_prune_from(pp_step *step);
void pp_filter_noinlines(pp_step *step);
void pp_filter_drop_frames(pp_step *step);

// In tags.c.
void pp_filter_tagfocus(pp_step *step);
void pp_filter_tagignore(pp_step *step);
void pp_filter_tagroot(pp_step *step);
void pp_filter_tagleaf(pp_step *step);

#endif
