// What the options of a filter share. Each is a function that makes its edits.
#ifndef PP_OPS_FILTER_STEP_H
#define PP_OPS_FILTER_STEP_H

#include "ops/clock.h"
#include "ops/edit.h"

typedef struct pp_step {
    pp_editor *editor;
    const pp_profile *original; // No option has changed this.
    pp_str argument;            // It is what follows the '='.
    pp_time_span *window; // If it is not NULL, `between` narrows it to the times that it keeps.
    bool may_lack_labels; // A key that no sample has is then no error.
} pp_step;

// These are in stacks.c.
void pp_filter_focus(const pp_step *step);
void pp_filter_ignore(const pp_step *step);
void pp_filter_hide(const pp_step *step);
void pp_filter_show(const pp_step *step);
void pp_filter_show_from(const pp_step *step);
void pp_filter_prune_from(const pp_step *step);
void pp_filter_noinlines(const pp_step *step);
void pp_filter_reverse(const pp_step *step);

// These are in names.c.
void pp_filter_lines(const pp_step *step);
void pp_filter_name_frames(const pp_step *step);

// These are in sandwich.c.
void pp_filter_callees(const pp_step *step);
void pp_filter_callers(const pp_step *step);

// These are in tagfocus.c.
void pp_filter_tagfocus(const pp_step *step);
void pp_filter_tagignore(const pp_step *step);
bool pp_asks_for_range(pp_str argument);

// These are in tags.c.
void pp_filter_tagroot(const pp_step *step);
void pp_filter_tagleaf(const pp_step *step);
void pp_filter_taghide(const pp_step *step);
void pp_filter_tagshow(const pp_step *step);
void pp_filter_tag(const pp_step *step);

// This is in between.c.
void pp_filter_between(const pp_step *step);

// Returns the key's number in `labels`, which are the draft's, or PP_NONE. That is an error only if
// the original lacks the key too, and not if an earlier option has removed it.
uint32_t pp_step_key(const pp_step *step, const pp_labels *labels, pp_str name);

#endif
