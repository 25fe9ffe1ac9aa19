// Makes stacks from totals by function and by caller. The samples whose leaf is a function add up
// to exactly its calls and its own time; all that is above the leaf is an estimate.
#ifndef PP_READ_PSTATS_ESTIMATE_H
#define PP_READ_PSTATS_ESTIMATE_H

#include "model/builder.h"

// None is negative. Times are nanoseconds.
typedef struct {
    int64_t calls, own_time, total_time;
} pp_call_cost;

typedef struct {
    pp_call_cost cost;
    uint32_t location;
    size_t offset; // that an overflow is blamed on
} pp_called_function;

// What `callee` cost when `caller` called it.
typedef struct {
    pp_call_cost cost;
    uint32_t caller, callee;
} pp_call_edge;

typedef struct {
    PP_VEC(pp_called_function) functions;
    PP_VEC(pp_call_edge) edges;
} pp_call_totals;

// Gives the builder the types `calls` and `wall`, and the samples. `totals` is used up, and must
// live in the builder's scratch pool.
void pp_estimate_stacks(pp_builder *builder, pp_call_totals *totals);

#endif
