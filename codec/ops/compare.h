// Which functions differ between two sets of runs by more than noise. Runs are added one profile
// at a time and only their sums are kept, so any number of them fits.
#ifndef PP_OPS_COMPARE_H
#define PP_OPS_COMPARE_H

#include "model/frames.h"
#include "ops/statistics.h"

// The columns of a top that can be compared.
typedef enum { PP_CUM, PP_FLAT, PP_CUM_PCT, PP_FLAT_PCT } pp_measure;

static inline bool pp_is_share(pp_measure measure) {
    return measure >= PP_CUM_PCT;
}

typedef enum { PP_BASE_SIDE, PP_PROFILE_SIDE, PP_SIDES } pp_side;

typedef struct {
    pp_series sides[PP_SIDES];
} pp_measurements;

typedef struct {
    pp_pool *pool;
    pp_measure measure;
    pp_str unit;   // the finest so far, which all values are in
    uint64_t tick; // divides every sample's value
    pp_measurements totals;
    pp_names names;
    PP_VEC(pp_measurements) functions; // by name, of only the runs that have the function
} pp_runs;

static inline pp_runs pp_runs_in(pp_pool *pool, pp_measure measure, pp_str unit) {
    return (pp_runs){.pool = pool, .measure = measure, .unit = unit, .names = pp_names_in(pool)};
}

// These add the profile as one run, and as one for each value of its label `run`. The unit of
// `type` may differ from that of the runs only in scale.
bool pp_add_run(pp_runs *runs, pp_side side, const pp_frames *frames, uint32_t type);
bool pp_add_labelled_runs(pp_runs *runs, pp_side side, const pp_frames *frames, uint32_t type);

// Fails, saying how to give them, unless the side has two runs or more.
bool pp_check_runs(const pp_runs *runs, pp_side side);

typedef struct {
    pp_str name;
    bool is_total;
    double base_mean, mean;
    double margin; // of the difference, either way
    double p, q;
} pp_change;

typedef struct {
    PP_VEC(pp_change) rows;
    const uint32_t *order; // the total, then by q, the size of the difference, and name
    size_t runs[PP_SIDES];
} pp_changes;

// Tests the functions that hold 1% of either side, and the totals unless shares are compared. Both
// sides must have passed pp_check_runs(). The result borrows nothing.
bool pp_compare_runs(pp_pool *pool, const pp_runs *runs, pp_changes *changes);

#endif
