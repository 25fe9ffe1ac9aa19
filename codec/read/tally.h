// Adds the samples of a text file, and blames the line at which a total leaves 64 bits.
#ifndef PP_READ_TALLY_H
#define PP_READ_TALLY_H

#include "model/builder.h"

enum { PP_TALLY_TYPES = 4 };

// Start with `builder` alone, whose profile has at most PP_TALLY_TYPES sample types.
typedef struct {
    pp_builder *builder;
    pp_sum totals[PP_TALLY_TYPES]; // of the absolute values
} pp_tally;

// `stack` is leaf first. Values that are all 0 make no sample.
void pp_tally_sample(pp_tally *tally, size_t line, const pp_indexes *stack,
                     const pp_sum values[PP_TALLY_TYPES]);

// The length in nanoseconds of a tick of `count` units. The first tick set is the period.
int64_t pp_set_tick(pp_builder *builder, size_t line, int64_t count, int64_t unit_nanos);

#endif
