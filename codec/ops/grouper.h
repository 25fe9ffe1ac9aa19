// Numbers the distinct values of a profile's labels, each of which makes a group of samples.
#ifndef PP_OPS_GROUPER_H
#define PP_OPS_GROUPER_H

#include "model/labels.h"

// These are in the order in which SQLite sorts them.
typedef enum { PP_UNLABELLED, PP_NUMBER_LABEL, PP_TEXT_LABEL } pp_group_kind;

typedef struct {
    pp_group_kind kind;
    uint32_t key;           // It is a number among the labels' keys.
    uint32_t first, count;  // These give its part of the list of samples.
    int64_t number, least;  // `least` is the smallest of the numbers before rounding.
    pp_string unit;         // It is that of the first number.
    pp_str text;            // It is repaired.
    pp_sum total;           // It adds up the samples' values.
    pp_sum size, base_size; // These add up absolute values: all, and those of a diff's base.
} pp_group;

typedef PP_VEC(pp_group) pp_groups;

// Orders groups by their values, as SQLite would.
int pp_group_order(const pp_group *a, const pp_group *b);

typedef struct {
    pp_labels labels;
    int64_t step, origin; // Numbers round down to `origin` plus a multiple of `step`, at first 1.
    pp_groups found;      // They are in order of first appearance. The caller keeps their sums.

    // The rest is private.
    pp_pool *pool, *scratch;
    pp_keys values;            // Each is a group's key and kind, and its number or its text's.
    pp_names texts;            // Equal strings may have different indexes.
    uint32_t *group_of_string; // The latest group with that text lets a string be read only once.
    pp_indexes last_members;   // Each group has the member that joined it last.
} pp_grouper;

// The groups' text goes into `pool`, and all else into `scratch`.
bool pp_grouper_init(pp_pool *pool, pp_pool *scratch, const pp_profile *profile,
                     pp_grouper *grouper);

// These return a position in `found`, or PP_NONE on failure.
uint32_t pp_group_of_label(pp_grouper *grouper, pp_label label);
uint32_t pp_group_of_text(pp_grouper *grouper, uint32_t key, pp_str bytes);
uint32_t pp_unlabelled_group(pp_grouper *grouper, uint32_t key);

// Tells whether `member`, a sample or a set of labels, is new to the group, as it is not if it has
// the same label twice. Members come one after the other. `group` may be PP_NONE.
static inline bool pp_joins_group(pp_grouper *grouper, uint32_t group, uint32_t member) {
    if (group == PP_NONE || grouper->last_members.at[group] == member)
        return false;
    grouper->last_members.at[group] = member;
    return true;
}

#endif
