#include "ops/filter/filter.h"

#include "model/types.h"
#include "ops/filter/step.h"

// Options without a plan only touch the header.
static const struct option {
    const char *name;
    const char *argument; // as the usage shows it; NULL if it takes none
    void (*plan)(pp_step *step);
} known_options[] = {
    {"focus", "PATTERN", pp_filter_focus},
    {"ignore", "PATTERN", pp_filter_ignore},
    {"hide", "PATTERN", pp_filter_hide},
    {"show", "PATTERN", pp_filter_show},
    {"show_from", "PATTERN", pp_filter_show_from},
    {"prune_from", "PATTERN", pp_filter_prune_from},
    {"tagfocus", "KEY=PATTERN", pp_filter_tagfocus},
    {"tagignore", "KEY=PATTERN", pp_filter_tagignore},
    {"tagroot", "KEY,...", pp_filter_tagroot},
    {"tagleaf", "KEY,...", pp_filter_tagleaf},
    {"noinlines", NULL, pp_filter_noinlines},
    {"sample_index", "TYPE", NULL},
    {"all_frames", NULL, NULL},
};

// Finds the option that `text` spells, and leaves its argument in `text`.
static const struct option *parse_option(pp_context *ctx, pp_str *text) {
    size_t length = text->len;
    pp_str name = pp_split(text, '=');
    bool has_argument = name.len < length;
    for (size_t i = 0; i < PP_COUNT(known_options); i++) {
        const struct option *option = &known_options[i];
        if (!pp_equal(name, pp_cstr(option->name)))
            continue;
        if (has_argument == (option->argument != NULL))
            return option;
        pp_fail(ctx, PP_BAD_ARGUMENT, "write the option as '%s%s%s'", option->name,
                has_argument ? "" : "=", has_argument ? "" : option->argument);
    }
    pp_fail(ctx, PP_BAD_ARGUMENT,
            "no filter option '%s'; there are focus, ignore, hide, show, show_from, prune_from, "
            "tagfocus, tagignore, tagroot, tagleaf, noinlines, sample_index and all_frames",
            pp_excerpt(name).text);
    return NULL;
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
        const struct option *option = parse_option(ctx, &argument);
        if (option && option->plan) {
            pp_profile *before = result;
            result = apply(ctx, profile, before, option->plan, argument);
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
