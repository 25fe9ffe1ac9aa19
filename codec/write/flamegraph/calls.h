// What a flame graph shows: the call trees of a profile and its base as one, cut to a limit.
#ifndef PP_WRITE_FLAMEGRAPH_CALLS_H
#define PP_WRITE_FLAMEGRAPH_CALLS_H

#include "ops/sides.h"
#include "ops/tree.h"

typedef struct {
    const pp_profile *profile;
    pp_tree tree;
    uint32_t type; // that the tree was made of
} pp_flame_input;

enum { PP_MAX_BOXES = 1000000 }; // calls.js has the same

// The names that are no function's come first.
enum { PP_ROOT_NAME, PP_GONE_NAME, PP_CUT_NAME, PP_FIRST_FUNCTION };

typedef struct {
    double self, cum;
    // The sum of the absolute self values here and below. Widths follow this, so that callees fit
    // their caller whatever their signs. It is 0 where a side lacks the call path.
    double weight;
} pp_flame_values;

// One call path. That named PP_CUT_NAME stands for all that was cut from below its parent.
typedef struct {
    uint32_t name, parent, depth;
    pp_flame_values sides[PP_SIDES];
} pp_flame_call;

typedef struct {
    pp_str type, unit;
    double total;  // what percentages are of
    double factor; // takes its values to the finer of the two sides' units
} pp_flame_side;

// The ways to tell a change from the base. words.js has the same.
typedef enum { PP_SHARE_CHANGE, PP_ABSOLUTE_CHANGE, PP_MEASURES } pp_measure;

typedef struct {
    PP_VEC(pp_flame_call) calls; // depth first, in name order, a cut last; never without the root
    PP_VEC(pp_str) names;        // that the calls use, the functions' in byte order
    pp_flame_side sides[PP_SIDES];
    size_t side_count;
    size_t cut; // how many call paths
    uint32_t rows;
    bool is_difference;       // the profile has negative values
    bool is_relative_to_base; // and its total is that of the samples which pprof marked as a base
    bool is_reversed;         // stacks go from callees to callers, so what ends at a box is no self
    pp_measure measure;       // that colours show
} pp_flame;

// `base` may be NULL.
bool pp_flame_init(pp_pool *pool, const pp_flame_input *profile, const pp_flame_input *base,
                   pp_flame *flame);

static inline bool pp_has_base(const pp_flame *flame) {
    return flame->side_count > PP_BASE_SIDE;
}

static inline double pp_flame_percent(const pp_flame_side *side, double value) {
    return side->total > 0 ? 100 * value / side->total : 0;
}

static inline pp_str pp_finer_unit(const pp_flame *flame) {
    return flame->sides[flame->sides[PP_PROFILE_SIDE].factor > 1 ? PP_BASE_SIDE : PP_PROFILE_SIDE]
        .unit;
}

// A call's cumulative value on one side, as a percentage or in the finer unit.
static inline double pp_measured(const pp_flame *flame, const pp_flame_call *call, size_t side,
                                 pp_measure measure) {
    double cum = call->sides[side].cum;
    return measure == PP_SHARE_CHANGE ? pp_flame_percent(&flame->sides[side], cum)
                                      : cum * flame->sides[side].factor;
}

static inline double pp_flame_change(const pp_flame *flame, const pp_flame_call *call,
                                     pp_measure measure) {
    return pp_measured(flame, call, PP_PROFILE_SIDE, measure) -
           pp_measured(flame, call, PP_BASE_SIDE, measure);
}

#endif
