#include "ops/edges.h"

#include "ops/name_ranks.h"

struct tally {
    pp_sum value;
    size_t last_sample; // plus 1
};

struct pairs {
    pp_pool *pool;
    pp_keys keys; // caller << 33 | callee << 1 | is_indirect
    PP_VEC(struct tally) tallies;
};

static void count_pair(struct pairs *pairs, uint64_t key, size_t sample, int64_t value) {
    uint32_t number = pp_keys_add(&pairs->keys, &key);
    if (number == pairs->tallies.len)
        pp_push(pairs->pool, &pairs->tallies, (struct tally){0});
    if (!pp_ok(pairs->pool->ctx) || pairs->tallies.at[number].last_sample == sample + 1)
        return;
    pairs->tallies.at[number].last_sample = sample + 1;
    pairs->tallies.at[number].value += value;
}

static void count_pairs(struct pairs *pairs, const pp_frames *frames, uint32_t type,
                        const bool *is_kept) {
    pp_indexes stack = {0};
    for (size_t i = 0; i < frames->profile->sample_count; i++) {
        int64_t value = pp_value_at(frames->profile, i, type);
        if (value == 0)
            continue;
        if (!pp_expand_stack(pairs->pool, frames, i, &stack))
            return;
        uint64_t callee = PP_NONE;
        for (size_t at = 0, next = 0; at < stack.len; at++) {
            uint64_t caller = frames->at[stack.at[at]].name;
            if (is_kept && !is_kept[caller])
                continue;
            if (callee != PP_NONE && caller != callee)
                count_pair(pairs, caller << 33 | callee << 1 | (at > next), i, value);
            callee = caller;
            next = at + 1;
        }
    }
}

static int compare_edges(const void *items, uint32_t a, uint32_t b) {
    const pp_edge *edges = items;
    int order = PP_ORDER(pp_magnitude(edges[b].value), pp_magnitude(edges[a].value));
    return order ? order : PP_ORDER(edges[a].name_order, edges[b].name_order);
}

bool pp_edges_init(pp_pool *pool, const pp_frames *frames, uint32_t type, pp_edges *edges) {
    return pp_edges_among(pool, frames, type, NULL, edges);
}

bool pp_edges_among(pp_pool *pool, const pp_frames *frames, uint32_t type, const bool *is_kept,
                    pp_edges *edges) {
    *edges = (pp_edges){0};
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    struct pairs pairs = {.pool = &scratch, .keys = pp_keys_in(&scratch, 1)};
    count_pairs(&pairs, frames, type, is_kept);
    const uint32_t *ranks = pp_name_ranks(&scratch, &frames->names);
    pp_reserve(pool, &edges->rows, pairs.tallies.len);
    for (size_t i = 0; i < pairs.tallies.len && pp_ok(pool->ctx); i++) {
        uint64_t key = *pp_key(&pairs.keys, i);
        uint32_t caller = (uint32_t)(key >> 33);
        uint32_t callee = (uint32_t)(key >> 1);
        pp_edge edge = {frames->names.at[caller], frames->names.at[callee],
                        pp_narrow(pool->ctx, pairs.tallies.at[i].value),
                        (uint64_t)ranks[caller] << 32 | ranks[callee], key & 1};
        if (edge.value != 0)
            edges->rows.at[edges->rows.len++] = edge;
    }
    pp_pool_free(&scratch);
    return pp_ranking_init(pool, &edges->ranking, edges->rows.len, compare_edges, edges->rows.at);
}
