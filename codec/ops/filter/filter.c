#include "ops/filter/filter.h"

#include "base/buffer.h"
#include "model/types.h"
#include "ops/filter/step.h"
#include "ops/naming.h"

// As with pprof's flag, the type's name may be a position too.
static void set_default_type(const pp_step *step) {
    pp_context *ctx = step->editor->builder.ctx;
    pp_profile *profile = step->editor->draft;
    pp_str name = step->argument;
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

static void demangle(const pp_step *step) {
    pp_edit_demangle(step->editor, step->argument);
}

// These are the frames of V8, Firefox and GHC, and then those in which Linux waits for work.
static void ignore_idle(const pp_step *step) {
    pp_step ignoring = *step;
    ignoring.argument =
        PP_STR("^(\\(idle\\)|\\[no stack\\]|IDLE\\.IDLE|(cpu_startup_entry|acpi_idle_do_entry|"
               "(arch_cpu|default|intel|mwait|poll)_idle|(pv_)?native_safe_halt)(_\\[k\\])?)$");
    pp_filter_ignore(&ignoring);
}

static void sum_samples(const pp_step *step) {
    step->editor->sums = true;
}

const pp_filter_option pp_filter_options[] = {
    {"focus", "PATTERN", "main\\.",
     "Keeps the samples with a function, file or binary that matches.", .apply = pp_filter_focus},
    {"ignore", "PATTERN", "runtime\\.gc",
     "Removes the samples with a function, file or binary that matches.",
     .apply = pp_filter_ignore},
    {"hide", "PATTERN", "^runtime\\.",
     "Removes the frames that match, so that their callers bear their cost.",
     .apply = pp_filter_hide},
    {"show", "PATTERN", "^main\\.", "Keeps only the frames that match.", .apply = pp_filter_show},
    {"show_from", "PATTERN", "^main\\.",
     "Starts each stack at its outermost match, and removes the samples with none.",
     .apply = pp_filter_show_from},
    {"prune_from", "PATTERN", "mallocgc", "Ends each stack at its innermost match.",
     .apply = pp_filter_prune_from},
    {"callees", "NAME", "main.serve",
     "Keeps the samples with a frame of exactly that name, and makes the outermost one the root.",
     .apply = pp_filter_callees},
    {"callers", "NAME", "main.search",
     "Keeps the same samples as callees, with that frame as the root and its callers below it.",
     .apply = pp_filter_callers},
    {"tagfocus", "[KEY=]VALUES", "route=search,checkout",
     "Keeps the samples with a label that matches a pattern or lies in a range.",
     .apply = pp_filter_tagfocus},
    {"tagignore", "[KEY=]VALUES", "route=search",
     "Removes the samples with a label that matches a pattern or lies in a range.",
     .apply = pp_filter_tagignore},
    {"tagroot", "KEY,...", "route", "Adds a frame at the root for each key, named after its value.",
     .apply = pp_filter_tagroot},
    {"tagleaf", "KEY,...", "route", "Adds a frame at the leaf for each key, named after its value.",
     .apply = pp_filter_tagleaf},
    {"taghide", "PATTERN", "span", "Removes the labels whose key matches.",
     .apply = pp_filter_taghide},
    {"tagshow", "PATTERN", "route", "Keeps only the labels whose key matches.",
     .apply = pp_filter_tagshow},
    {"tag", "KEY=VALUE", "run=1", "Gives every sample a text label, in place of any with that key.",
     .apply = pp_filter_tag},
    {"between", "FROM,TO", ",",
     "Keeps the samples from FROM up to TO seconds after the profile's first timestamp; either may "
     "be empty.",
     .apply = pp_filter_between},
    {"sum", NULL, NULL, "Adds up the samples that have the same stack and labels.",
     .apply = sum_samples},
    {"noidle", NULL, NULL, "Removes the samples in which V8, Firefox, GHC or Linux was idle.",
     .apply = ignore_idle},
    {"noinlines", NULL, NULL, "Charges inlined calls to their caller.",
     .apply = pp_filter_noinlines},
    {"lines", NULL, NULL,
     "Puts its file and line after each frame's name, so that lines count apart.",
     .apply = pp_filter_lines},
    {"name_frames", NULL, NULL,
     "Names the frames that have no name as reports do, so that patterns can match them.",
     .apply = pp_filter_name_frames},
    {"reverse", NULL, NULL,
     "Turns each stack round, so that trees and flame graphs start from the leaves.",
     .apply = pp_filter_reverse},
    {"demangle", "STYLE", "full",
     "Makes the names of C++ and Rust readable, in the style simple, templates, full or none.",
     .is_argument_optional = true, .apply = demangle},
    {"sample_index", "TYPE", "samples", "Makes a sample type the default.",
     .apply = set_default_type},
    {"all_frames", NULL, NULL, "Keeps the frames that the profile's drop_frames would remove.",
     .apply = NULL},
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

// Finds the option that `text` names, and leaves its argument in `text`.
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

static bool has_option(pp_filter_list options, pp_str name) {
    for (size_t i = 0; i < options.len; i++) {
        pp_str option = options.at[i];
        if (pp_equal(pp_split(&option, '='), name))
            return true;
    }
    return false;
}

static bool start_editing(pp_editor *editor, pp_context *ctx, const pp_profile *profile,
                          pp_filter_list options) {
    if (!pp_editor_init(editor, ctx, profile))
        return false;
    if (!has_option(options, PP_STR("all_frames")))
        pp_edit_drop_frames(editor);
    editor->draft->header.drop_frames = editor->draft->header.keep_frames = 0;
    return true;
}

// `step` has what is common to all the options.
static void apply(pp_step step, pp_editor *editor, pp_str text) {
    step.editor = editor;
    step.argument = text;
    const pp_filter_option *option = parse_option(editor->builder.ctx, &step.argument);
    if (option && option->apply)
        option->apply(&step);
}

static pp_profile *filter(pp_context *ctx, pp_step step, pp_filter_list options) {
    pp_profile *result = NULL;
    size_t next = 0;
    pp_editor editor;
    // A sum is taken as the copy is made, so any options after `sum` edit that copy in turn.
    do {
        pp_profile *source = result;
        result = NULL;
        if (start_editing(&editor, ctx, source ? source : step.original, options)) {
            while (next < options.len && !editor.sums && pp_ok(ctx))
                apply(step, &editor, options.at[next++]);
            result = pp_editor_finish(&editor);
        }
        pp_profile_free(source);
    } while (result && next < options.len);
    return result;
}

pp_profile *pp_filter(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                      size_t count) {
    return filter(ctx, (pp_step){.original = profile}, (pp_filter_list){options, count});
}

static const pp_profile *filter_into(pp_pool *pool, pp_step step, pp_filter_list options) {
    if (options.len == 0)
        return step.original;
    pp_profile *result = filter(pool->ctx, step, options);
    if (result)
        pp_pool_move(pool, &result->pool);
    return result;
}

const pp_profile *pp_filter_run(pp_pool *pool, const pp_profile *profile, pp_filter_list options) {
    return filter_into(pool, (pp_step){.original = profile, .may_lack_labels = true}, options);
}

// A sum would cross members. So would the first time, and the unit that a range finds for a key.
bool pp_can_filter_members(pp_filter_list options) {
    for (size_t i = 0; i < options.len; i++) {
        pp_str rest = options.at[i];
        if ((pp_take_prefix(&rest, PP_STR("tagfocus=")) ||
             pp_take_prefix(&rest, PP_STR("tagignore="))) &&
            pp_asks_for_range(rest))
            return false;
    }
    return !has_option(options, PP_STR("sum")) && !has_option(options, PP_STR("between"));
}

bool pp_choose_samples(pp_pool *pool, const pp_profile *profile, pp_filter_list options,
                       pp_sample_choice *choice) {
    *choice = (pp_sample_choice){.original = profile, .window = PP_ALWAYS};
    pp_step step = {.original = profile, .window = &choice->window};
    pp_editor editor;
    if (options.len == 0 || has_option(options, PP_STR("sum"))) { // A sum needs the copy.
        if ((choice->profile = filter_into(pool, step, options)))
            choice->is_removed = pp_alloc_zeroed(pool, choice->profile->sample_count, sizeof(bool));
    } else if (start_editing(&editor, pool->ctx, profile, options)) {
        for (size_t i = 0; i < options.len && pp_ok(pool->ctx); i++)
            apply(step, &editor, options.at[i]);
        pp_editor_keep_draft(&editor, pool);
        choice->profile = editor.draft;
        choice->is_removed = editor.is_removed;
    }
    return pp_ok(pool->ctx);
}
