#include "read/callgrind/flow.h"

struct call {
    int64_t left; // of its cost
    uint32_t caller;
    uint32_t number;
};

// A node's calls are those into it: calls[first] to the next node's.
struct node {
    uint32_t first;
    uint32_t next;  // the call that the search for cycles is at
    uint32_t place; // on that search's path, or PP_NONE
};

struct flow {
    pp_recorder *recorder;
    pp_context *ctx;
    const pp_call_graph *graph;
    uint32_t node_count;
    struct node *nodes; // and one more, for the end of the last one's calls
    struct call *calls;
    uint32_t *path; // nodes, each called by the next
    size_t steps;   // that may still be taken along cycles and paths
};

// A small graph can have many long paths. So a step is charged like a frame, stored or not.
static bool charge(struct flow *flow, size_t steps) {
    if (steps > flow->steps)
        return pp_too_large(flow->ctx, "the call stacks");
    flow->steps -= steps;
    return pp_proceed(flow->ctx, steps);
}

static bool has_calls(const struct flow *flow, uint32_t node, uint32_t from) {
    return from < flow->nodes[node + 1].first;
}

static void group_calls(struct flow *flow) {
    const pp_keys *calls = &flow->graph->calls;
    for (size_t i = 0; i < calls->count; i++)
        flow->nodes[pp_key(calls, i)[PP_CALLEE] + 1].first++;
    for (size_t i = 0; i < flow->node_count; i++) {
        flow->nodes[i + 1].first += flow->nodes[i].first;
        flow->nodes[i].next = flow->nodes[i].first;
    }
    for (uint32_t i = 0; i < calls->count && pp_proceed(flow->ctx, 4); i++) {
        const uint64_t *ends = pp_key(calls, i);
        flow->calls[flow->nodes[ends[PP_CALLEE]].next++] =
            (struct call){.caller = (uint32_t)ends[PP_CALLER], .number = i};
    }
}

static struct call *call_at(const struct flow *flow, size_t place) {
    return &flow->calls[flow->nodes[flow->path[place]].next];
}

// The path from `start` on is a cycle. Takes its least cost off each of its calls, and returns the
// length of the path up to the first call that is used up.
static size_t cancel_cycle(struct flow *flow, size_t start, size_t length) {
    size_t weakest = start;
    for (size_t i = start; i < length; i++)
        if (call_at(flow, i)->left < call_at(flow, weakest)->left)
            weakest = i;
    int64_t least = call_at(flow, weakest)->left;
    for (size_t i = start; i < length; i++) {
        call_at(flow, i)->left -= least;
        if (i > weakest)
            flow->nodes[flow->path[i]].place = PP_NONE;
    }
    charge(flow, length - start);
    return weakest + 1;
}

// Depth first, towards the callers. A node that has run out of calls is on no cycle.
static void cancel_cycles_above(struct flow *flow, uint32_t start) {
    flow->path[0] = start;
    flow->nodes[start].place = 0;
    for (size_t length = 1; length > 0 && pp_proceed(flow->ctx, 4);) {
        uint32_t last = flow->path[length - 1];
        struct node *node = &flow->nodes[last];
        if (!has_calls(flow, last, node->next)) {
            node->place = PP_NONE;
            length--;
            continue;
        }
        const struct call *call = &flow->calls[node->next];
        struct node *caller = &flow->nodes[call->caller];
        if (call->left == 0 || !has_calls(flow, call->caller, caller->next)) {
            node->next++;
        } else if (caller->place != PP_NONE) {
            length = cancel_cycle(flow, caller->place, length);
        } else {
            caller->place = (uint32_t)length;
            flow->path[length++] = call->caller;
        }
    }
}

// Ties go the same way in every type, so that the types share more stacks.
static bool outweighs(const struct call *a, const struct call *b) {
    return a->left != b->left ? a->left > b->left : a->number < b->number;
}

// A node's calls are kept as a binary heap, with the one that has most left on top.
static void sift_down(struct flow *flow, uint32_t node, size_t at) {
    struct call *heap = flow->calls + flow->nodes[node].first;
    size_t count = flow->nodes[node + 1].first - flow->nodes[node].first;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && outweighs(&heap[child + 1], &heap[child]);
        if (!outweighs(&heap[child], &heap[at]))
            break;
        struct call sinking = heap[at];
        heap[at] = heap[child];
        heap[child] = sinking;
    }
}

// NULL if no call into the node has any cost left.
static struct call *heaviest_call(const struct flow *flow, uint32_t node) {
    uint32_t first = flow->nodes[node].first;
    return has_calls(flow, node, first) && flow->calls[first].left > 0 ? &flow->calls[first] : NULL;
}

// Records as much of `cost` as the heaviest calls above `leaf` can carry, and returns that.
static int64_t record_path(struct flow *flow, uint32_t leaf, uint32_t type, int64_t cost) {
    size_t length = 0;
    flow->path[length++] = leaf;
    for (const struct call *call; (call = heaviest_call(flow, flow->path[length - 1]));) {
        cost = call->left < cost ? call->left : cost;
        flow->path[length++] = call->caller;
    }
    charge(flow, length);
    pp_recorder *recorder = flow->recorder;
    pp_stack stack = PP_EMPTY_STACK;
    while (length-- > 0) {
        uint32_t node = flow->path[length];
        stack = pp_push_frame(&recorder->stacks, stack, flow->graph->locations.at[node]);
        struct call *call = heaviest_call(flow, node);
        if (call) {
            call->left -= cost;
            sift_down(flow, node, 0);
        }
    }
    pp_count(recorder, pp_record_sum(recorder, stack, PP_NO_LABELS), type, cost);
    return cost;
}

static void record_type(struct flow *flow, uint32_t type) {
    const pp_call_graph *graph = flow->graph;
    size_t width = flow->recorder->types.len;
    for (size_t i = 0; i < graph->calls.count; i++)
        flow->calls[i].left = graph->call_costs.at[flow->calls[i].number * width + type];
    for (uint32_t node = 0; node < flow->node_count; node++) {
        flow->nodes[node].next = flow->nodes[node].first;
        flow->nodes[node].place = PP_NONE;
    }
    for (uint32_t node = 0; node < flow->node_count && pp_ok(flow->ctx); node++)
        cancel_cycles_above(flow, node);
    for (uint32_t node = 0; node < flow->node_count; node++)
        for (size_t at = (flow->nodes[node + 1].first - flow->nodes[node].first) / 2; at-- > 0;)
            sift_down(flow, node, at);
    for (uint32_t node = 0; node < flow->node_count; node++)
        for (int64_t left = graph->own_costs.at[node * width + type]; left > 0 && pp_ok(flow->ctx);)
            left -= record_path(flow, node, type, left);
}

void pp_record_flow(pp_recorder *recorder, const pp_call_graph *graph) {
    pp_pool *pool = &recorder->builder->scratch;
    struct flow flow = {recorder, pool->ctx, graph, (uint32_t)graph->locations.len,
                        .steps = pool->ctx->max_bytes / sizeof(uint32_t)};
    flow.nodes = pp_alloc_zeroed(pool, (size_t)flow.node_count + 1, sizeof *flow.nodes);
    flow.calls = pp_alloc(pool, graph->calls.count, sizeof *flow.calls);
    flow.path = pp_alloc(pool, flow.node_count, sizeof *flow.path);
    if (pp_ok(flow.ctx))
        group_calls(&flow);
    for (uint32_t type = 0; type < recorder->types.len && pp_proceed(flow.ctx, 1); type++)
        record_type(&flow, type);
}
