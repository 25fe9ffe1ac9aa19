// The sum of each value of each label, as `pprof -tags` reports it.
#ifndef PP_OPS_TAGS_H
#define PP_OPS_TAGS_H

#include "base/ranking.h"
#include "ops/filter/filter.h"
#include "ops/grouper.h"

// It borrows nothing from the profile.
typedef struct {
    pp_str *keys;       // They go by a group's `key`.
    pp_groups groups;   // Each key also has one for the samples without it, if there are any.
    pp_str *units;      // Each group has that of its number, repaired.
    pp_ranking ranking; // It goes by key, then by absolute total downwards, then by value.
    pp_sum total;       // Percentages are of this.
} pp_tags;

// The label `timestamp` is left out. A sample counts once under each value that it has. `tags` must
// not move.
bool pp_tags_init(pp_pool *pool, pp_sample_choice choice, uint32_t type, pp_tags *tags);

#endif
