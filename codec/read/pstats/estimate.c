// The call graph is cut until it has no cycle. Then each function's cost is split among its
// callers, each piece among theirs, and so on until it reaches "nobody": the way there is a stack.
#include "read/pstats/estimate.h"

#include "base/ranking.h"
#include "model/recorder.h"

// The caller of what the code that switched the profiler on has called.
#define NOBODY PP_NONE
// In place of the caller of an edge that closed a cycle.
#define CUT (PP_NONE - 1)

// Ways can be exponentially many, so a piece of at most this share of all time is split no further.
enum { SMALLEST_SHARE = 10000 };

// What a split may go by. The third is the time that a function spent in its callees.
enum measure { BY_CALLS, BY_OWN_TIME, BY_PASSED_TIME, MEASURES };

struct node {
    pp_call_cost unexplained; // by its edges
    bool has_edge, is_root, lost_edge;
    enum { UNSEEN, ON_PATH, DONE } visit;
    uint32_t unwalked_edge;          // to a callee; the list goes on in `next_edge`
    uint32_t first_share, end_share; // its callers
    pp_sum sums[MEASURES];
};

struct share {
    uint32_t caller;
    int64_t weights[MEASURES];
};

// All that a small piece needs on its way, apart from the nodes so that it stays in the cache.
struct step {
    uint32_t location, heaviest_caller;
};

// A part of a function's cost, on its way up. It has `depth` frames below `function`.
struct piece {
    uint32_t function, depth;
    int64_t calls, time;
};

struct estimator {
    pp_pool *pool;
    pp_context *ctx;
    pp_call_totals *totals;
    struct node *nodes;
    struct share *shares; // by callee, and then with the heaviest BY_PASSED_TIME first
    struct step *steps;   // by function
    PP_VEC(struct piece) pieces;
    pp_indexes path;
    pp_recorder recorder;
};

static int64_t less(int64_t whole, int64_t part) {
    return whole > part ? whole - part : 0;
}

static void add_root_edge(struct estimator *e, uint32_t function, pp_call_cost cost) {
    pp_push(e->pool, &e->totals->edges, (pp_call_edge){cost, NOBODY, function});
}

static void find_roots(struct estimator *e) {
    pp_call_totals *totals = e->totals;
    for (size_t i = 0; i < totals->edges.len && pp_proceed(e->ctx, 4); i++) {
        pp_call_cost cost = totals->edges.at[i].cost;
        struct node *callee = &e->nodes[totals->edges.at[i].callee];
        pp_call_cost rest = callee->unexplained;
        callee->has_edge = true;
        callee->unexplained =
            (pp_call_cost){less(rest.calls, cost.calls), less(rest.own_time, cost.own_time),
                           less(rest.total_time, cost.total_time)};
    }
    for (uint32_t i = 0; i < totals->functions.len && pp_proceed(e->ctx, 4); i++) {
        struct node *node = &e->nodes[i];
        node->is_root = !node->has_edge || node->unexplained.calls > 0;
        node->has_edge = node->is_root; // from here on, only those that survive count
        if (node->is_root)
            add_root_edge(e, i, node->unexplained);
    }
}

// Cuts each edge that leads back to a function on the path from `start`.
static void walk_from(struct estimator *e, uint32_t start, const uint32_t *next_edge) {
    pp_push(e->pool, &e->path, start);
    while (e->path.len > 0 && pp_proceed(e->ctx, 8)) {
        struct node *caller = &e->nodes[e->path.at[e->path.len - 1]];
        caller->visit = caller->unwalked_edge == PP_NONE ? DONE : ON_PATH;
        if (caller->visit == DONE) {
            e->path.len--;
            continue;
        }
        pp_call_edge *edge = &e->totals->edges.at[caller->unwalked_edge];
        struct node *callee = &e->nodes[edge->callee];
        caller->unwalked_edge = next_edge[caller->unwalked_edge];
        if (callee->visit == ON_PATH) {
            edge->caller = CUT;
            callee->lost_edge = true;
            continue;
        }
        callee->has_edge = true;
        if (callee->visit == UNSEEN)
            pp_push(e->pool, &e->path, edge->callee);
    }
}

static int compare_starts(const void *estimator, uint32_t a, uint32_t b) {
    const struct estimator *e = estimator;
    const pp_called_function *functions = e->totals->functions.at;
    int order = PP_ORDER(e->nodes[b].is_root, e->nodes[a].is_root);
    return order ? order : PP_ORDER(functions[b].cost.total_time, functions[a].cost.total_time);
}

static void cut_cycles(struct estimator *e) {
    pp_call_totals *totals = e->totals;
    uint32_t *next_edge = pp_alloc(e->pool, totals->edges.len, sizeof *next_edge);
    for (size_t i = totals->edges.len; i-- > 0 && pp_proceed(e->ctx, 4);) {
        uint32_t caller = totals->edges.at[i].caller;
        if (caller != NOBODY) {
            next_edge[i] = e->nodes[caller].unwalked_edge;
            e->nodes[caller].unwalked_edge = (uint32_t)i;
        }
    }
    const uint32_t *starts = pp_sorted(e->pool, totals->functions.len, compare_starts, e);
    for (size_t i = 0; i < totals->functions.len && pp_ok(e->ctx); i++)
        walk_from(e, starts[i], next_edge);
    for (uint32_t i = 0; i < totals->functions.len && pp_proceed(e->ctx, 1); i++)
        if (!e->nodes[i].has_edge)
            add_root_edge(e, i, totals->functions.at[i].cost);
}

static int64_t weight_of(pp_call_cost cost, enum measure measure, bool lost_edge) {
    if (measure == BY_CALLS)
        return cost.calls;
    if (lost_edge) // which had much of the own time, so that the rest says little
        return cost.total_time;
    return measure == BY_OWN_TIME ? cost.own_time : less(cost.total_time, cost.own_time);
}

// Where a measure gives a function's edges no weight, their total time does, or else all are equal.
static void weigh(struct node *node, const pp_call_edge *edges, const uint32_t *order,
                  struct share *shares, enum measure measure) {
    for (int attempt = 0; node->sums[measure] == 0; attempt++) {
        for (uint32_t i = node->first_share; i < node->end_share; i++) {
            pp_call_cost cost = edges[order[i]].cost;
            shares[i].weights[measure] = attempt == 0   ? weight_of(cost, measure, node->lost_edge)
                                         : attempt == 1 ? cost.total_time
                                                        : 1;
            node->sums[measure] += shares[i].weights[measure];
        }
    }
}

static int compare_shares(const void *shares, uint32_t a, uint32_t b) {
    const struct share *at = shares;
    return PP_ORDER(at[b].weights[BY_PASSED_TIME], at[a].weights[BY_PASSED_TIME]);
}

// The numbers of the edges that were not cut, by callee.
static uint32_t *group_edges(struct estimator *e) {
    pp_call_totals *totals = e->totals;
    uint32_t *order = pp_alloc(e->pool, totals->edges.len, sizeof *order);
    for (size_t i = 0; i < totals->edges.len && pp_proceed(e->ctx, 1); i++)
        e->nodes[totals->edges.at[i].callee].end_share += totals->edges.at[i].caller != CUT;
    for (uint32_t i = 0, end = 0; i < totals->functions.len && pp_proceed(e->ctx, 1); i++) {
        uint32_t count = e->nodes[i].end_share;
        e->nodes[i].first_share = e->nodes[i].end_share = end;
        end += count;
    }
    for (uint32_t i = 0; i < totals->edges.len && pp_proceed(e->ctx, 1); i++)
        if (totals->edges.at[i].caller != CUT)
            order[e->nodes[totals->edges.at[i].callee].end_share++] = i;
    return order;
}

static void make_shares(struct estimator *e) {
    const pp_call_edge *edges = e->totals->edges.at;
    uint32_t *order = group_edges(e);
    struct share *unsorted = pp_alloc(e->pool, e->totals->edges.len, sizeof *unsorted);
    e->shares = pp_alloc(e->pool, e->totals->edges.len, sizeof *e->shares);
    e->steps = pp_alloc(e->pool, e->totals->functions.len, sizeof *e->steps);
    for (size_t i = 0; i < e->totals->functions.len && pp_ok(e->ctx); i++) {
        struct node *node = &e->nodes[i];
        uint32_t first = node->first_share;
        for (enum measure measure = BY_CALLS; measure < MEASURES; measure++)
            weigh(node, edges, order, unsorted, measure);
        uint32_t *ranks =
            pp_sorted(e->pool, node->end_share - first, compare_shares, unsorted + first);
        for (uint32_t to = first; to < node->end_share && pp_proceed(e->ctx, 16); to++) {
            uint32_t from = first + ranks[to - first];
            e->shares[to] = unsorted[from];
            e->shares[to].caller = edges[order[from]].caller;
        }
        if (pp_ok(e->ctx))
            e->steps[i] =
                (struct step){e->totals->functions.at[i].location, e->shares[first].caller};
        pp_release(e->pool, ranks);
    }
    pp_release(e->pool, unsorted);
    pp_release(e->pool, order);
}

static int64_t part_of(int64_t whole, const struct node *node, const struct share *share,
                       enum measure measure) {
    return (int64_t)((pp_sum)whole * share->weights[measure] / node->sums[measure]);
}

// Parts are rounded down, and the heaviest edge gets what that leaves over.
static void split(struct estimator *e, struct piece whole, enum measure for_calls,
                  enum measure for_time) {
    const struct node *node = &e->nodes[whole.function];
    const struct share *shares = &e->shares[node->first_share];
    size_t count = node->end_share - node->first_share;
    if (!pp_reserve(e->pool, &e->pieces, count))
        return;
    struct piece *parts = e->pieces.at + e->pieces.len;
    struct piece rest = whole;
    size_t most_calls = 0;
    size_t most_time = 0;
    for (size_t i = 0; i < count && pp_proceed(e->ctx, 8); i++) {
        parts[i] = (struct piece){shares[i].caller, whole.depth + 1,
                                  part_of(whole.calls, node, &shares[i], for_calls),
                                  part_of(whole.time, node, &shares[i], for_time)};
        e->pieces.len++;
        rest.calls -= parts[i].calls;
        rest.time -= parts[i].time;
        if (shares[i].weights[for_calls] > shares[most_calls].weights[for_calls])
            most_calls = i;
        if (shares[i].weights[for_time] > shares[most_time].weights[for_time])
            most_time = i;
        if (for_time == BY_PASSED_TIME && parts[i].calls == 0 && parts[i].time == 0)
            break; // the others are lighter still
    }
    if (pp_ok(e->ctx)) {
        parts[most_calls].calls += rest.calls;
        parts[most_time].time += rest.time;
    }
}

// Carries the pieces upward, and makes a sample of each that arrives.
static void carry(struct estimator *e, pp_sum smallest) {
    enum { CALLS, WALL };
    while (e->pieces.len > 0 && pp_proceed(e->ctx, 8)) {
        struct piece piece = e->pieces.at[--e->pieces.len];
        if (piece.calls == 0 && piece.time == 0)
            continue;
        e->path.len = piece.depth;
        while (piece.function != NOBODY && pp_proceed(e->ctx, 2) &&
               pp_push(e->pool, &e->path, e->steps[piece.function].location) &&
               piece.time <= smallest)
            piece.function = e->steps[piece.function].heaviest_caller;
        if (piece.function != NOBODY) {
            split(e, piece, BY_PASSED_TIME, BY_PASSED_TIME);
            continue;
        }
        pp_stack stack = pp_list_frames(&e->recorder.stacks, e->path.at, e->path.len);
        uint32_t sample = pp_record_sample(&e->recorder, stack, PP_NO_LABELS);
        pp_count(&e->recorder, sample, CALLS, piece.calls);
        pp_count(&e->recorder, sample, WALL, piece.time);
    }
}

void pp_estimate_stacks(pp_builder *builder, pp_call_totals *totals) {
    struct estimator e = {&builder->scratch, builder->ctx, totals,
                          .recorder = pp_recorder_for(builder, "offset")};
    pp_record_type(&e.recorder, PP_STR("calls"), PP_STR("count"));
    pp_record_type(&e.recorder, PP_STR("wall"), PP_STR("nanoseconds"));
    e.nodes = pp_alloc(e.pool, totals->functions.len, sizeof *e.nodes);
    pp_sum time = 0;
    for (size_t i = 0; i < totals->functions.len && pp_proceed(e.ctx, 4); i++) {
        e.nodes[i] = (struct node){totals->functions.at[i].cost, .unwalked_edge = PP_NONE};
        time += totals->functions.at[i].cost.own_time;
    }
    find_roots(&e);
    cut_cycles(&e);
    make_shares(&e);
    for (uint32_t i = 0; i < totals->functions.len && pp_ok(e.ctx); i++) {
        pp_called_function function = totals->functions.at[i];
        e.recorder.position = function.offset;
        e.path.len = 0;
        pp_push(e.pool, &e.path, function.location);
        split(&e, (struct piece){i, 0, function.cost.calls, function.cost.own_time}, BY_CALLS,
              BY_OWN_TIME);
        carry(&e, time / SMALLEST_SHARE);
    }
    pp_finish_recording(&e.recorder, NULL);
}
