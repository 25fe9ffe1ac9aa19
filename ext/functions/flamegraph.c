// pprof_flamegraph: a source as an SVG, alone or against a base.
#include <limits.h>

#include "functions/list.h"
#include "model/types.h"
#include "write/flamegraph/flamegraph.h"

#define OPTIONS "title=TEXT, width=PIXELS, static, absolute and reversed"

enum { SOURCE, SAMPLE_TYPE, BASE, FIRST_OPTION };

static void set_option(pp_call *call, pp_flame_options *options, pp_str option) {
    int64_t width;
    if (pp_equal(option, PP_STR("static")))
        options->is_static = true;
    else if (pp_equal(option, PP_STR("absolute")))
        options->measure = PP_ABSOLUTE_CHANGE;
    else if (pp_equal(option, PP_STR("reversed")))
        options->is_reversed = true;
    else if (pp_take_prefix(&option, PP_STR("title=")))
        options->title = option;
    else if (!pp_take_prefix(&option, PP_STR("width=")))
        pp_fail(call->ctx, PP_BAD_ARGUMENT, "%s: unknown option '%s'; the options are " OPTIONS,
                call->function->name, pp_excerpt(option).text);
    else if (pp_parse_digits(option, &width) && width >= PP_LEAST_FLAME_WIDTH &&
             width <= PP_MOST_FLAME_WIDTH)
        options->width = (int)width;
    else
        pp_fail(call->ctx, PP_BAD_ARGUMENT,
                "%s: width must be a whole number of pixels from %d to %d, not '%s'",
                call->function->name, PP_LEAST_FLAME_WIDTH, PP_MOST_FLAME_WIDTH,
                pp_excerpt(option).text);
}

// A NULL option is an error, as in pprof_filter.
static pp_flame_options options_of(pp_call *call) {
    pp_flame_options options = {0};
    for (int i = FIRST_OPTION; i < call->argc && pp_ok(call->ctx); i++) {
        pp_cell option = pp_argument_at(call, i);
        if (option.type == PP_TEXT)
            set_option(call, &options, option.bytes);
        else
            pp_misuse(call, "each option must be text, such as 'title=TEXT'");
    }
    return options;
}

// Fails, and names the source, also if choosing `type` has failed.
static bool input_of(pp_pool *pool, pp_source *source, uint32_t type, pp_flame_input *input) {
    const pp_frames *frames = pp_source_frames(source);
    input->profile = source->profile;
    input->type = type;
    if (pp_ok(pool->ctx) && pp_tree_init(pool, frames, type, &input->tree))
        return true;
    pp_blame_source(source);
    return false;
}

// As folded text with two counts is read.
static bool is_before_and_after(const pp_profile *profile) {
    return pp_find_type(profile, PP_STR("before")) == 0 &&
           pp_find_type(profile, PP_STR("after")) == 1 && pp_default_type(profile) == 1;
}

static void draw(pp_call *call, pp_pool *trees, pp_source *source, pp_source *base,
                 const pp_flame_options *options) {
    pp_cell asked = pp_argument_at(call, SAMPLE_TYPE);
    pp_type_pair pair = {.type = base && asked.type == PP_NULL ? PP_NONE
                                                               : pp_source_type(source, asked)};
    if (base && pp_ok(call->ctx) &&
        !pp_pair_types(call->ctx, base->profile, source->profile, pair.type, &pair)) {
        pp_blame_source(base);
        return;
    }
    pp_flame_input now;
    pp_flame_input before;
    if (!input_of(trees, source, pair.type, &now))
        return;
    if (!base && asked.type == PP_NULL && is_before_and_after(source->profile))
        base = source;
    if (base && !input_of(trees, base, pair.base_type, &before))
        return;
    pp_write_flame_graph(&call->out, &now, base ? &before : NULL, options);
    pp_blame_source(source);
}

static pp_cell flamegraph(pp_call *call) {
    pp_flame_options options = options_of(call);
    pp_source *source = pp_ok(call->ctx) ? pp_source_at(call, SOURCE, PP_TO_QUERY) : NULL;
    pp_source *base = source ? pp_source_at(call, BASE, PP_TO_QUERY) : NULL;
    if (!source || !pp_ok(call->ctx))
        return pp_null_cell();
    pp_pool trees = pp_pool_for(call->ctx, "the call tree");
    draw(call, &trees, source, base, &options);
    pp_pool_free(&trees);
    return pp_text_cell(pp_contents(&call->out));
}

const pp_sql_function pp_flamegraph_function = {
    "pprof_flamegraph",
    "source [, sample_type [, base [, option, ...]]]",
    1,
    INT_MAX,
    PP_DIRECT_ONLY,
    .summary =
        "Draws a flame graph as one SVG, against a base if there is one; the options are " OPTIONS
        ".",
    .example = "SELECT pprof_flamegraph('cpu.pb.gz', NULL, NULL, 'title=CPU')",
    .scalar = flamegraph};
