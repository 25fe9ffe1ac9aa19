// Which functions differ between two sets of runs by more than noise. Runs are added one profile
// at a time and only their sums are kept, so any number of them fits.
#ifndef PP_OPS_COMPARE_H
#define PP_OPS_COMPARE_H

#include "ops/run_rules.h"
#include "ops/sides.h"
#include "ops/statistics.h"
#include "ops/top.h"

// These columns of a top can be compared.
typedef enum { PP_CUM, PP_FLAT, PP_CUM_PCT, PP_FLAT_PCT } pp_measure;

static inline bool pp_is_share(pp_measure measure) {
    return measure >= PP_CUM_PCT;
}

typedef struct {
    pp_series sides[PP_SIDES];
} pp_measurements;

typedef struct {
    pp_pool *pool;
    pp_measure measure;
    pp_run_unit unit;
    pp_measurements totals;
    pp_names names;
    PP_VEC(pp_measurements) functions; // By name. Only the runs that have the function are counted.
} pp_runs;

static inline pp_runs pp_runs_in(pp_pool *pool, pp_measure measure) {
    return (pp_runs){pool, measure, .names = pp_names_in(pool)};
}

// This is what a comparison needs of a profile, or of each of its members. It borrows nothing.
typedef struct pp_run_tops pp_run_tops;

// Returns the tops, in `pool`, or NULL. They may be made on several threads at once.
pp_run_tops *pp_make_run_tops(pp_pool *pool, const pp_frames *frames, uint32_t type);

// The first adds a run for each top, and the second one for each value of the profile's label
// `run`. Their units may differ from those of the earlier runs only in scale.
bool pp_add_run_tops(pp_runs *runs, pp_side side, const pp_run_tops *tops);
bool pp_add_labelled_runs(pp_runs *runs, pp_side side, const pp_frames *frames, uint32_t type);

typedef struct {
    pp_str name;
    bool is_total;
    double base_mean, mean;
    double margin; // The difference may be off by this much either way.
    double p, q;
} pp_change;

typedef struct {
    PP_VEC(pp_change) rows;
    const uint32_t *order; // The total is first; then rows go by q, size of difference, and name.
    size_t runs[PP_SIDES];
} pp_changes;

// Tests the functions that hold 1% of either side, and the totals unless shares are compared. Both
// sides must have passed pp_check_side(). The result borrows nothing.
bool pp_compare_runs(pp_pool *pool, const pp_runs *runs, pp_changes *changes);

#endif
