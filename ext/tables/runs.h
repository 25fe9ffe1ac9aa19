// The one loop over the runs of a table's sources. Each part of a glob or a list is a run, and
// parts are never merged. In any other source a run is one value of the label `run`.
#ifndef PP_EXT_TABLES_RUNS_H
#define PP_EXT_TABLES_RUNS_H

#include "ops/run_rules.h"
#include "ops/sides.h"
#include "tables/table.h"

// Stored profiles that share their stacks may come as one profile, with a member for each run. Runs
// then do not come in their order.
//
// In each of these calls, `type` is the view's sample type as a position in that profile.
typedef struct {
    void *state;
    // This returns what `take` needs of a part, in `pool`, or NULL. The summary must borrow
    // nothing. It runs on any thread, perhaps twice for one part.
    void *(*summarize)(pp_pool *pool, const pp_frames *frames, uint32_t type);
    // This is called for each summary, with the names of its runs, which do not last. After an
    // error it returns which of them is at fault.
    size_t (*take)(void *state, pp_side side, const pp_run_name *names, const void *summary);
    // This is called instead, once, for a source that has no parts.
    void (*take_labelled)(void *state, pp_side side, const pp_frames *frames, uint32_t type);
    // This is called after a side's last run, and fails if there were too few.
    void (*check)(void *state, pp_side side);
} pp_run_visitor;

// Chooses the view's sample type, and visits the runs of its base, if it has one, and then those of
// its profile. `sample_type` is the argument after the sources, and `filter_options`, which
// apply to each run, the last. An error names the source at fault.
bool pp_visit_runs(pp_view *view, pp_run_visitor visitor);

// A table of runs has these arguments, which decode nothing.
extern const pp_argument pp_base_runs_argument, pp_runs_argument, pp_type_of_runs_argument;

#endif
