// The nodes of both trees are numbered in one run, the profile's first, and ranked by width and
// then by depth. A parent is no narrower than its child, so the widest boxes include their callers.
#include "write/flamegraph/layout.h"

#include "base/ranking.h"
#include "model/types.h"

struct draft {
    pp_pool *pool;
    pp_flame_layout *layout;
    size_t count;
    double *widths;  // 0 for a node that is not drawn
    uint32_t *twins; // in the other tree's own numbers
};

static pp_flame flame_of(const pp_flame_input *input) {
    pp_sum total = pp_percent_total(input->tree.frames->profile, input->type);
    return (pp_flame){.tree = &input->tree, .type = input->type, .total = (double)total};
}

// The number in `to` of each name in `from`, so that a long name is compared only once.
static uint32_t *translate_names(pp_pool *pool, const pp_names *from, const pp_names *to) {
    uint32_t *numbers = pp_alloc(pool, from->len, sizeof *numbers);
    for (size_t i = 0; numbers && i < from->len && pp_proceed(pool->ctx, from->at[i].len); i++)
        numbers[i] = pp_names_find(to, from->at[i]);
    return numbers;
}

static void find_twins(struct draft *draft, const pp_tree *tree, const pp_tree *base) {
    const uint32_t *names =
        translate_names(draft->pool, &base->frames->names, &tree->frames->names);
    uint32_t *child_named = pp_alloc_zeroed(draft->pool, tree->frames->names.len, sizeof(uint32_t));
    if (!names || !child_named)
        return;
    uint32_t *base_twins = draft->twins + tree->count;
    draft->twins[0] = base_twins[0] = 0;
    for (uint32_t old = 0; old < base->count && pp_proceed(draft->pool->ctx, 8); old++) {
        uint32_t node = base_twins[old];
        if (node == PP_NONE)
            continue;
        for (uint32_t i = node + 1; i < node + tree->nodes[node].size; i += tree->nodes[i].size)
            child_named[tree->nodes[i].name] = i;
        for (uint32_t i = old + 1; i < old + base->nodes[old].size; i += base->nodes[i].size) {
            uint32_t name = names[base->nodes[i].name];
            uint32_t child = name == PP_NONE ? 0 : child_named[name];
            if (tree->nodes[child].parent == node) {
                base_twins[i] = child;
                draft->twins[child] = i;
            }
        }
    }
}

// Gives each node its share of the tree. With `twins`, only the nodes that have none count.
static void measure(pp_flame *flame, const uint32_t *twins, double *widths) {
    const pp_tree *tree = flame->tree;
    for (size_t node = tree->count; node-- > 0;) {
        double flat = (double)pp_magnitude(tree->nodes[node].flat);
        flame->whole += flat;
        if (!twins || twins[node] == PP_NONE)
            widths[node] += flat;
        if (node > 0)
            widths[tree->nodes[node].parent] += widths[node];
    }
    for (size_t node = 0; node < tree->count && flame->whole > 0; node++)
        widths[node] /= flame->whole;
}

static uint32_t depth_of(const struct draft *draft, uint32_t number) {
    const pp_tree *tree = draft->layout->profile.tree;
    return number < tree->count ? tree->nodes[number].depth
                                : draft->layout->gone.tree->nodes[number - tree->count].depth;
}

static int compare_nodes(const void *items, uint32_t a, uint32_t b) {
    const struct draft *draft = items;
    int order = PP_ORDER(draft->widths[b], draft->widths[a]);
    return order ? order : PP_ORDER(depth_of(draft, a), depth_of(draft, b));
}

static void keep_widest(struct draft *draft) {
    size_t wanted = 0;
    for (size_t i = 0; i < draft->count; i++)
        wanted += draft->widths[i] > 0;
    if (wanted <= PP_MAX_BOXES)
        return;
    pp_ranking ranking;
    double *kept = pp_alloc_zeroed(draft->pool, draft->count, sizeof *kept);
    if (!kept || !pp_ranking_init(draft->pool, &ranking, draft->count, compare_nodes, draft))
        return;
    for (size_t rank = 0; rank < PP_MAX_BOXES; rank++) {
        uint32_t number = pp_ranked(&ranking, rank);
        kept[number] = draft->widths[number];
    }
    draft->widths = kept;
    draft->layout->left_out = wanted - PP_MAX_BOXES;
}

// Adds the boxes of the tree whose root has the number `first`, from `x` on.
static void place(struct draft *draft, pp_flame *flame, size_t first, double x, double span) {
    flame->whole *= span;
    PP_VEC(double) next_x = {0}; // by depth
    pp_push(draft->pool, &next_x, x);
    for (uint32_t node = 0; node < flame->tree->count && pp_proceed(draft->pool->ctx, 1); node++) {
        double width = draft->widths[first + node] / span;
        uint32_t depth = flame->tree->nodes[node].depth;
        if (width == 0)
            continue;
        pp_box box = {next_x.at[depth], width, node, draft->twins[first + node]};
        next_x.at[depth] += width;
        next_x.len = depth + 1;
        pp_push(draft->pool, &next_x, box.x);
        pp_push(draft->pool, &flame->boxes, box);
        draft->layout->rows = (uint32_t)pp_max(draft->layout->rows, depth + 1);
    }
}

bool pp_lay_out_flames(pp_pool *pool, const pp_flame_input *profile, const pp_flame_input *base,
                       pp_flame_layout *layout) {
    const pp_tree *tree = &profile->tree;
    *layout = (pp_flame_layout){.profile = flame_of(profile)};
    struct draft draft = {pool, layout, .count = tree->count + (base ? base->tree.count : 0)};
    draft.widths = pp_alloc_zeroed(pool, draft.count, sizeof *draft.widths);
    draft.twins = pp_alloc_none(pool, draft.count);
    if (!draft.widths || !draft.twins)
        return false;
    for (size_t node = 0; node < tree->count; node++)
        layout->has_negatives |= tree->nodes[node].flat < 0;
    measure(&layout->profile, NULL, draft.widths);
    if (base) {
        layout->gone = flame_of(base);
        find_twins(&draft, tree, &base->tree);
        measure(&layout->gone, draft.twins + tree->count, draft.widths + tree->count);
    }
    double span = draft.widths[0] + (base ? draft.widths[tree->count] : 0);
    if (span > 0) {
        keep_widest(&draft);
        place(&draft, &layout->profile, 0, 0, span);
        if (base)
            place(&draft, &layout->gone, tree->count, draft.widths[0] / span, span);
    }
    return pp_ok(pool->ctx);
}
