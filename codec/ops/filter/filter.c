#include "ops/filter/filter.h"

#include "base/buffer.h"
#include "model/types.h"
#include "ops/filter/step.h"
#include "ops/naming.h"

// Options that neither plan nor remake only touch the header.
const pp_filter_option pp_filter_options[] = {
    {"focus", "PATTERN", "main\\.",
     "Keeps the samples with a function, file or binary that matches.", .plan = pp_filter_focus},
    {"ignore", "PATTERN", "runtime\\.gc",
     "Removes the samples with a function, file or binary that matches.", .plan = pp_filter_ignore},
    {"hide", "PATTERN", "^runtime\\.",
     "Removes the frames that match, so that their callers bear their cost.",
     .plan = pp_filter_hide},
    {"show", "PATTERN", "^main\\.", "Keeps only the frames that match.", .plan = pp_filter_show},
    {"show_from", "PATTERN", "^main\\.",
     "Starts each stack at its outermost match, and removes the samples with none.",
     .plan = pp_filter_show_from},
    {"prune_from", "PATTERN", "mallocgc", "Ends each stack at its innermost match.",
     .plan = pp_filter_prune_from},
    {"tagfocus", "[KEY=]VALUES", "route=search,checkout",
     "Keeps the samples with a label that matches a pattern or lies in a range.",
     .plan = pp_filter_tagfocus},
    {"tagignore", "[KEY=]VALUES", "route=search",
     "Removes the samples with a label that matches a pattern or lies in a range.",
     .plan = pp_filter_tagignore},
    {"tagroot", "KEY,...", "route", "Adds a frame at the root for each key, named after its value.",
     .plan = pp_filter_tagroot},
    {"tagleaf", "KEY,...", "route", "Adds a frame at the leaf for each key, named after its value.",
     .plan = pp_filter_tagleaf},
    {"taghide", "PATTERN", "span", "Removes the labels whose key matches.",
     .plan = pp_filter_taghide},
    {"tagshow", "PATTERN", "route", "Keeps only the labels whose key matches.",
     .plan = pp_filter_tagshow},
    {"tag", "KEY=VALUE", "run=1", "Gives every sample a text label, in place of any with that key.",
     .plan = pp_filter_tag},
    {"noinlines", NULL, NULL, "Charges inlined calls to their caller.",
     .plan = pp_filter_noinlines},
    {"reverse", NULL, NULL,
     "Turns each stack round, so that trees and flame graphs start from the leaves.",
     .plan = pp_filter_reverse},
    {"demangle", "STYLE", "full",
     "Makes the names of C++ and Rust readable, in the style simple, templates, full or none.",
     .is_argument_optional = true, .remake = pp_demangled},
    {"sample_index", "TYPE", "samples", "Makes a sample type the default.", .plan = NULL},
    {"all_frames", NULL, NULL, "Keeps the frames that the profile's drop_frames would remove.",
     .plan = NULL},
    {0},
};

static void no_such_option(pp_context *ctx, pp_str name) {
    pp_pool scratch = pp_pool_for(ctx, "the list of options");
    pp_buffer list = pp_buffer_in(&scratch);
    for (const pp_filter_option *option = pp_filter_options; option->name; option++)
        pp_put_format(&list, "%s%s",
                      list.len == 0    ? ""
                      : option[1].name ? ", "
                                       : " and ",
                      option->name);
    pp_fail(ctx, PP_BAD_ARGUMENT, "no filter option '%s'; there are %.*s", pp_excerpt(name).text,
            (int)list.len, pp_contents(&list).at);
    pp_pool_free(&scratch);
}

// Finds the option that `text` spells, and leaves its argument in `text`.
static const pp_filter_option *parse_option(pp_context *ctx, pp_str *text) {
    size_t length = text->len;
    pp_str name = pp_split(text, '=');
    bool has_argument = name.len < length;
    const pp_filter_option *option = pp_filter_options;
    while (option->name && !pp_equal(name, pp_cstr(option->name)))
        option++;
    if (!option->name)
        no_such_option(ctx, name);
    else if (option->is_argument_optional ? has_argument && text->len == 0
                                          : has_argument != (option->argument != NULL))
        pp_fail(ctx, PP_BAD_ARGUMENT, "write the option as '%s%s%s'", option->name,
                option->argument ? "=" : "", option->argument ? option->argument : "");
    return pp_ok(ctx) ? option : NULL;
}

// A copy of `profile` with the edits of `plan`, which may be NULL.
static pp_profile *apply(pp_context *ctx, const pp_profile *original, const pp_profile *profile,
                         void (*plan)(pp_step *), pp_str argument) {
    pp_pool pool = pp_pool_for(ctx, "filtering");
    pp_step step = {.pool = &pool, .original = original, .profile = profile, .argument = argument};
    pp_edits *edits = &step.edits;
    edits->is_sample_removed = pp_alloc_zeroed(&pool, profile->sample_count, sizeof(bool));
    edits->is_line_removed = pp_alloc_zeroed(&pool, profile->lines.len, sizeof(bool));
    edits->kept_range = pp_alloc(&pool, profile->sample_count, sizeof *edits->kept_range);
    for (size_t i = 0; i < profile->sample_count && pp_ok(ctx); i++)
        edits->kept_range[i] = (pp_stack_range){0, (uint32_t)pp_sample_at(profile, i).depth};
    if (plan && pp_ok(ctx))
        plan(&step);
    pp_profile *result = pp_rewrite(ctx, profile, edits);
    pp_pool_free(&pool);
    return result;
}

// As with pprof's flag, `name` may be a position too.
static void set_default_type(pp_context *ctx, pp_profile *profile, pp_str name) {
    int64_t position;
    bool is_position = pp_parse_digits(name, &position) && pp_find_type(profile, name) == PP_NONE;
    uint32_t type =
        is_position ? pp_type_numbered(ctx, profile, position) : pp_type_named(ctx, profile, name);
    if (type == PP_NONE)
        return;
    profile->header.default_sample_type = profile->types.at[type].type;
    if (pp_default_type(profile) != type)
        profile->header.default_sample_type = 0;
    if (pp_default_type(profile) != type)
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "sample type %u cannot be the default, as it has no name of its own", type);
}

pp_profile *pp_filter(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                      size_t count) {
    bool all_frames = false;
    for (size_t i = 0; i < count; i++)
        all_frames |= pp_equal(options[i], PP_STR("all_frames"));
    pp_profile *result =
        apply(ctx, profile, profile, all_frames ? NULL : pp_filter_drop_frames, PP_STR(""));
    if (!result)
        return NULL;
    result->header.drop_frames = result->header.keep_frames = 0;
    for (size_t i = 0; i < count && pp_ok(ctx); i++) {
        pp_str argument = options[i];
        const pp_filter_option *option = parse_option(ctx, &argument);
        if (option && (option->plan || option->remake)) {
            pp_profile *before = result;
            result = option->plan ? apply(ctx, profile, before, option->plan, argument)
                                  : option->remake(ctx, before, argument);
            pp_profile_free(before);
        } else if (option && option->argument) {
            set_default_type(ctx, result, argument);
        }
    }
    if (pp_ok(ctx))
        return result;
    pp_profile_free(result);
    return NULL;
}
