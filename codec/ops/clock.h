// The samples' times, as their label `timestamp` gives them, in nanoseconds.
#ifndef PP_OPS_CLOCK_H
#define PP_OPS_CLOCK_H

#include "model/labels.h"

// No two times of 64 bits in any unit are this many nanoseconds apart.
#define PP_NEVER ((pp_sum)1 << 120)

typedef struct {
    const pp_labels *labels;
    uint32_t key;   // It is PP_NONE if no sample has the label.
    pp_string unit; // The last time that was read had this unit.
    int64_t unit_nanos;
} pp_clock;

static inline pp_clock pp_clock_of(const pp_labels *labels) {
    return (pp_clock){labels, pp_names_find(&labels->keys, PP_TIME_KEY), .unit_nanos = 1};
}

// Returns false if the sample has no time. One without a unit of time is taken for nanoseconds.
bool pp_read_time(pp_clock *clock, size_t sample, pp_sum *nanos);

// Both ends are included.
typedef struct {
    pp_sum first, last;
} pp_time_span;

#define PP_ALWAYS ((pp_time_span){-PP_NEVER, PP_NEVER})

static inline pp_time_span pp_overlap(pp_time_span a, pp_time_span b) {
    return (pp_time_span){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
}

// `first` is PP_NEVER if no sample has a time.
pp_time_span pp_time_span_of(pp_context *ctx, pp_clock *clock);

#endif
