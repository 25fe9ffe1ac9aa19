// The samples' times, as their label `timestamp` gives them, in nanoseconds.
#ifndef PP_OPS_CLOCK_H
#define PP_OPS_CLOCK_H

#include "model/labels.h"

// No two times of 64 bits in any unit are this many nanoseconds apart.
#define PP_NEVER ((pp_sum)1 << 120)

// A clock knows where each set of labels has its time, so that no sample's labels are searched.
typedef struct {
    const pp_profile *profile;
    struct pp_dial {
        const pp_label *label; // It is NULL if the set has no time.
        int64_t unit_nanos;
    } * dials; // Each set of labels has one.
} pp_clock;

// A time without a unit of time is taken for nanoseconds. False after any failure.
bool pp_clock_init(pp_pool *pool, const pp_labels *labels, pp_clock *clock);

// Returns false if the sample has no time.
static inline bool pp_read_time(const pp_clock *clock, size_t index, pp_sum *nanos) {
    pp_sample sample = pp_sample_at(clock->profile, index);
    struct pp_dial dial = clock->dials[sample.labels];
    if (!dial.label)
        return false;
    int64_t time = dial.label->is_time ? sample.time : dial.label->num;
    *nanos = dial.unit_nanos == 1 ? time : (pp_sum)time * dial.unit_nanos;
    return true;
}

// Both ends are included.
typedef struct {
    pp_sum first, last;
} pp_time_span;

#define PP_ALWAYS ((pp_time_span){-PP_NEVER, PP_NEVER})

static inline bool pp_is_within(pp_time_span span, pp_sum time) {
    return time >= span.first && time <= span.last;
}

static inline pp_time_span pp_overlap(pp_time_span a, pp_time_span b) {
    return (pp_time_span){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
}

// Returns the span of the samples' times. Its `first` is PP_NEVER if there is none, and on failure.
pp_time_span pp_time_span_of(pp_pool *pool, const pp_labels *labels);

#endif
