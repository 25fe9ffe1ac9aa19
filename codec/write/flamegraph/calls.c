// Both trees are depth first and in name order, so they merge as two sorted lists do. Past the
// limit, paths are ranked by share and then by depth: a caller is no narrower than its callee, so
// the widest paths include their callers.
#include "write/flamegraph/calls.h"

#include <math.h>

#include "base/ranking.h"
#include "model/types.h"
#include "model/units.h"

struct side {
    const pp_tree *tree;
    double *weights; // by node
    uint32_t *names; // the joint number of each of its names
};

struct path {
    uint32_t nodes[PP_SIDES]; // PP_NONE where a side lacks it
    uint32_t name;            // its rank among the joint names
    uint32_t depth;
    float share; // the larger of the two
    bool is_cut;
};

struct draft {
    pp_pool *pool;
    struct side sides[PP_SIDES];
    pp_names names;
    uint32_t *ranks; // of those
    PP_VEC(struct path) paths;
};

static void add_side(struct draft *draft, struct side *side, const pp_tree *tree) {
    side->tree = tree;
    side->weights = pp_alloc_zeroed(draft->pool, tree->count, sizeof *side->weights);
    side->names = pp_join_names(&draft->names, &tree->names);
    if (!side->weights || !side->names)
        return;
    for (size_t node = tree->count; node-- > 0;) {
        side->weights[node] += (double)pp_magnitude(tree->nodes[node].flat);
        if (node > 0)
            side->weights[tree->nodes[node].parent] += side->weights[node];
    }
}

// The path of a side's first node from `*next` on that has any weight. Its depth is 0 at the end.
static struct path peek(const struct draft *draft, const struct side *side, uint32_t *next) {
    for (; side->tree && *next < side->tree->count; ++*next) {
        const pp_node *node = &side->tree->nodes[*next];
        if (side->weights[*next] > 0)
            return (struct path){.name = draft->ranks[side->names[node->name]],
                                 .depth = node->depth,
                                 .share = (float)(side->weights[*next] / side->weights[0])};
    }
    return (struct path){0};
}

static void merge(struct draft *draft) {
    uint32_t next[PP_SIDES] = {1, 1};
    struct path path = {.nodes = {0, draft->sides[PP_BASE_SIDE].tree ? 0 : PP_NONE}, .share = 1};
    do {
        pp_push(draft->pool, &draft->paths, path);
        struct path own = peek(draft, &draft->sides[PP_PROFILE_SIDE], &next[PP_PROFILE_SIDE]);
        struct path base = peek(draft, &draft->sides[PP_BASE_SIDE], &next[PP_BASE_SIDE]);
        int order = own.depth == base.depth ? PP_ORDER(own.name, base.name)
                                            : PP_ORDER(base.depth, own.depth);
        path = order < 0 || (order == 0 && own.share > base.share) ? own : base;
        path.nodes[PP_PROFILE_SIDE] = order <= 0 ? next[PP_PROFILE_SIDE]++ : PP_NONE;
        path.nodes[PP_BASE_SIDE] = order >= 0 ? next[PP_BASE_SIDE]++ : PP_NONE;
    } while (path.depth > 0 && pp_proceed(draft->pool->ctx, 8));
}

static int compare_paths(const void *items, uint32_t a, uint32_t b) {
    const struct path *paths = items;
    int order = PP_ORDER(paths[b].share, paths[a].share);
    return order ? order : PP_ORDER(paths[a].depth, paths[b].depth);
}

// Returns how many it has marked.
static size_t cut_narrowest(struct draft *draft) {
    struct path *paths = draft->paths.at;
    pp_ranking ranking;
    if (draft->paths.len <= PP_MAX_BOXES ||
        !pp_ranking_init(draft->pool, &ranking, draft->paths.len, compare_paths, paths))
        return 0;
    for (size_t i = 0; i < draft->paths.len; i++)
        paths[i].is_cut = true;
    for (size_t rank = 0; rank < PP_MAX_BOXES && pp_proceed(draft->pool->ctx, 16); rank++)
        paths[pp_ranked(&ranking, rank)].is_cut = false;
    return draft->paths.len - PP_MAX_BOXES;
}

// Lists the names of the paths that stay. Returns their numbers in that list, by rank.
static uint32_t *list_names(const struct draft *draft, pp_pool *pool, pp_flame *flame) {
    uint32_t *numbers = pp_alloc_none(draft->pool, draft->names.len);
    uint32_t *by_rank = pp_alloc(draft->pool, draft->names.len, sizeof *by_rank);
    if (!numbers || !by_rank)
        return NULL;
    for (uint32_t name = 0; name < draft->names.len; name++)
        by_rank[draft->ranks[name]] = name;
    for (size_t i = 1; i < draft->paths.len; i++)
        if (!draft->paths.at[i].is_cut)
            numbers[draft->paths.at[i].name] = 0;
    pp_push(pool, &flame->names, PP_STR("all"));
    pp_push(pool, &flame->names, PP_STR("paths only in base"));
    pp_push(pool, &flame->names, PP_STR("(cut)"));
    for (size_t rank = 0; rank < draft->names.len; rank++) {
        if (numbers[rank] == PP_NONE)
            continue;
        numbers[rank] = (uint32_t)flame->names.len;
        pp_push(pool, &flame->names, draft->names.at[by_rank[rank]]);
    }
    return numbers;
}

static void add_values(const struct draft *draft, const struct path *path, pp_flame_call *call) {
    for (size_t side = 0; side < PP_SIDES; side++) {
        if (path->nodes[side] == PP_NONE)
            continue;
        const pp_node *node = &draft->sides[side].tree->nodes[path->nodes[side]];
        call->sides[side].self += (double)(path->is_cut ? node->cum : node->flat);
        call->sides[side].cum += (double)node->cum;
        call->sides[side].weight += draft->sides[side].weights[path->nodes[side]];
    }
}

static void add_call(pp_pool *pool, pp_flame *flame, pp_flame_call call) {
    pp_push(pool, &flame->calls, call);
    flame->rows = (uint32_t)pp_max(flame->rows, call.depth + 1);
}

// For each call from the root to the last one, what has been cut from below it so far. It has the
// name PP_CUT_NAME once there is any.
typedef PP_VEC(pp_flame_call) open_cuts;

static void close_cuts(pp_pool *pool, pp_flame *flame, open_cuts *cuts, size_t depth) {
    for (; cuts->len > depth; cuts->len--)
        if (cuts->at[cuts->len - 1].name == PP_CUT_NAME)
            add_call(pool, flame, cuts->at[cuts->len - 1]);
}

static void list_calls(const struct draft *draft, pp_pool *pool, pp_flame *flame) {
    const uint32_t *names = list_names(draft, pool, flame);
    open_cuts cuts = {0};
    for (size_t i = 0; names && i < draft->paths.len && pp_proceed(pool->ctx, 8); i++) {
        const struct path *path = &draft->paths.at[i];
        if (path->depth > cuts.len) // it is below one that was cut
            continue;
        close_cuts(pool, flame, &cuts, path->depth);
        pp_flame_call *cut = cuts.len > 0 ? &cuts.at[cuts.len - 1] : NULL;
        if (cut && path->is_cut) {
            cut->name = PP_CUT_NAME;
            add_values(draft, path, cut);
            continue;
        }
        pp_flame_call call = {.name = cut ? names[path->name] : PP_ROOT_NAME,
                              .parent = cut ? cut->parent : PP_NONE,
                              .depth = path->depth};
        add_values(draft, path, &call);
        pp_push(draft->pool, &cuts,
                (pp_flame_call){.parent = (uint32_t)flame->calls.len, .depth = call.depth + 1});
        add_call(pool, flame, call);
    }
    close_cuts(pool, flame, &cuts, 0);
}

static pp_flame_side side_of(const pp_flame_input *input) {
    const pp_profile *profile = input->profile;
    return (pp_flame_side){pp_type_name(profile, input->type), pp_type_unit(profile, input->type),
                           (double)pp_percent_total(profile, input->type), 1};
}

static void find_factors(pp_flame_side *own, pp_flame_side *base) {
    pp_factors factors;
    if (pp_common_unit(own->unit, base->unit, &factors)) {
        own->factor = (double)factors.first;
        base->factor = (double)factors.second;
    }
}

static void find_signs(const pp_flame_input *input, pp_flame *flame) {
    const pp_profile *profile = input->profile;
    for (size_t node = 0; node < input->tree.count; node++)
        flame->is_difference |= input->tree.nodes[node].flat < 0;
    for (size_t i = 0; flame->is_difference && i < profile->sample_count; i++)
        flame->is_relative_to_base |=
            pp_value_at(profile, i, input->type) != 0 && pp_is_base_sample(profile, i);
}

bool pp_flame_init(pp_pool *pool, const pp_flame_input *profile, const pp_flame_input *base,
                   pp_flame *flame) {
    pp_pool scratch = pp_pool_for(pool->ctx, pool->contents);
    struct draft draft = {&scratch, .names = pp_names_in(pool)}; // The flame keeps their text.
    *flame = (pp_flame){.sides = {side_of(profile)}, .side_count = 1};
    add_side(&draft, &draft.sides[PP_PROFILE_SIDE], &profile->tree);
    if (base) {
        flame->sides[flame->side_count++] = side_of(base);
        find_factors(&flame->sides[PP_PROFILE_SIDE], &flame->sides[PP_BASE_SIDE]);
        add_side(&draft, &draft.sides[PP_BASE_SIDE], &base->tree);
    }
    find_signs(profile, flame);
    draft.ranks = pp_name_ranks(&scratch, draft.names.at, draft.names.len);
    if (pp_ok(pool->ctx)) {
        merge(&draft);
        flame->cut = cut_narrowest(&draft);
        list_calls(&draft, pool, flame);
    }
    pp_pool_free(&scratch);
    return pp_ok(pool->ctx);
}
