// Makes stacks of a call graph. What enters a function is its own cost plus what leaves it, so the
// costs are a flow, and a flow can be split into paths. Own costs are kept exactly, and so are
// calls outside cycles. Which caller's caller a cost belongs to is not known, and is made up.
#ifndef PP_READ_CALLGRIND_FLOW_H
#define PP_READ_CALLGRIND_FLOW_H

#include "model/recorder.h"

typedef PP_VEC(int64_t) pp_costs;

enum { PP_CALLER, PP_CALLEE };

// Each node and each call has a row of costs, one for each of the recorder's types. None is
// negative.
typedef struct {
    pp_indexes locations; // by node
    pp_keys calls;        // (caller, callee), which differ
    pp_costs own_costs, call_costs;
} pp_call_graph;

// Records at most one sample for each node and call, in each type.
void pp_record_flow(pp_recorder *recorder, const pp_call_graph *graph);

#endif
