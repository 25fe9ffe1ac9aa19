// One option of a filter. Each works out its edits, which filter.c then carries out.
#ifndef PP_OPS_FILTER_STEP_H
#define PP_OPS_FILTER_STEP_H

#include "model/labels.h"
#include "ops/rewrite.h"

typedef struct pp_step {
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
void pp_filter_reverse(pp_step *step);
void pp_filter_drop_frames(pp_step *step);

// In tagfocus.c.
void pp_filter_tagfocus(pp_step *step);
void pp_filter_tagignore(pp_step *step);

// In tags.c.
void pp_filter_tagroot(pp_step *step);
void pp_filter_tagleaf(pp_step *step);
void pp_filter_taghide(pp_step *step);
void pp_filter_tagshow(pp_step *step);
void pp_filter_tag(pp_step *step);

// The key's number in `labels`, which are those of the step's profile, or PP_NONE. That is an error
// only if the original lacks the key too, not if an earlier option removed the samples that had it.
uint32_t pp_step_key(const pp_step *step, const pp_labels *labels, pp_str name);

#endif
