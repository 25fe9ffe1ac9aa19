// Whether two sets of measurements differ by more than their noise.
#ifndef PP_OPS_STATISTICS_H
#define PP_OPS_STATISTICS_H

#include <stddef.h>

// The chance of a false alarm that we accept: intervals hold the truth 95 times in 100.
#define PP_SIGNIFICANCE 0.05

// What a test needs to know of a set of values. Empty when zeroed.
typedef struct {
    size_t count;
    double sum;
    double squares; // of the distances from the mean
} pp_series;

// Adds `value`, `times` times over.
void pp_series_add(pp_series *series, double value, size_t times);

// As if each value had been multiplied by `factor`.
static inline void pp_series_scale(pp_series *series, double factor) {
    series->sum *= factor;
    series->squares *= factor * factor;
}

static inline double pp_mean(const pp_series *series) {
    return series->count ? series->sum / (double)series->count : 0;
}

typedef struct {
    double p;      // two-sided
    double margin; // half the width of the interval for the difference of the means
} pp_test_result;

// Welch's t-test, with each variance raised to `least_variance`. Each series has two values or
// more. With no variance at all, p is 1 and the margin 0.
pp_test_result pp_welch(const pp_series *a, const pp_series *b, double least_variance);

#endif
