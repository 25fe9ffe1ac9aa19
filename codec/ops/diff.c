#include "ops/diff.h"

#include "ops/long_names.h"

struct join {
    pp_pool *pool;
    pp_diff *diff;
    pp_granularity granularity;
    pp_shared_names names;
    pp_keys rows;
};

// The row that `side` belongs to, added if need be. NULL on failure.
static pp_diff_row *joined_row(struct join *join, const pp_top_row *side) {
    uint64_t name = pp_shared_names_add(&join->names, side->name);
    uint64_t filename =
        join->granularity == PP_FUNCTIONS ? 0 : pp_shared_names_add(&join->names, side->filename);
    uint32_t number =
        pp_keys_add(&join->rows, (uint64_t[]){name << 32 | filename, (uint64_t)side->line});
    if (number == join->diff->rows.len)
        pp_push(join->pool, &join->diff->rows, (pp_diff_row){.delta = *side});
    if (!pp_proceed(join->pool->ctx, 32))
        return NULL;
    pp_diff_row *row = &join->diff->rows.at[number];
    if (row->delta.filename.at != side->filename.at &&
        pp_shared_names_add(&join->names, row->delta.filename) !=
            pp_shared_names_add(&join->names, side->filename))
        row->delta.filename = PP_STR("");
    return row;
}

static int compare_rows(const void *items, uint32_t a, uint32_t b) {
    const pp_diff_row *rows = items;
    return pp_top_order(&rows[a].delta, &rows[b].delta);
}

bool pp_diff_init(pp_pool *pool, const pp_top *base, const pp_top *top, pp_granularity granularity,
                  pp_diff *diff) {
    *diff = (pp_diff){.base_total = base->total, .total = top->total};
    pp_pool scratch = pp_pool_for(pool->ctx, "the report");
    struct join join = {pool, diff, granularity, pp_shared_names_in(&scratch),
                        pp_keys_in(&scratch, 2)};
    pp_diff_row *row;
    for (size_t i = 0; i < base->rows.len && (row = joined_row(&join, &base->rows.at[i])); i++) {
        row->base_flat = base->rows.at[i].flat;
        row->base_cum = base->rows.at[i].cum;
    }
    for (size_t i = 0; i < top->rows.len && (row = joined_row(&join, &top->rows.at[i])); i++) {
        row->flat = top->rows.at[i].flat;
        row->cum = top->rows.at[i].cum;
    }
    pp_pool_free(&scratch);
    for (size_t i = 0; i < diff->rows.len; i++) {
        row = &diff->rows.at[i];
        row->delta.flat = pp_narrow(pool->ctx, (pp_sum)row->flat - row->base_flat);
        row->delta.cum = pp_narrow(pool->ctx, (pp_sum)row->cum - row->base_cum);
    }
    pp_rank_long_names(pool->ctx, diff->rows.at, diff->rows.len, sizeof *diff->rows.at);
    return pp_ranking_init(pool, &diff->ranking, diff->rows.len, compare_rows, diff->rows.at);
}
