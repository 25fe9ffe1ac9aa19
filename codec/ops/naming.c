#include "ops/naming.h"

#include "symbols/demangle.h"
#include "symbols/symbolize.h"

static void demangle_functions(pp_builder *builder, pp_name_style style, bool is_forced) {
    pp_profile *profile = builder->profile;
    pp_buffer text = pp_buffer_in(&builder->scratch);
    uint32_t *readable = pp_alloc_none(&builder->scratch, pp_string_count(profile));
    for (size_t i = 0; i < profile->functions.len && pp_proceed(builder->ctx, 1); i++) {
        pp_function *function = &profile->functions.at[i];
        bool has_symbol = pp_string_at(profile, function->system_name).len > 0;
        pp_string original = has_symbol ? function->system_name : function->name;
        bool has_name = pp_string_at(profile, function->name).len > 0;
        pp_str name = pp_string_at(profile, original);
        if (!is_forced && has_name && function->name != original &&
            pp_proceed(builder->ctx, name.len) &&
            !pp_equal(pp_string_at(profile, function->name), name))
            continue;
        if (readable[original] == PP_NONE)
            readable[original] = pp_demangle(&text, name, style)
                                     ? pp_add_string(builder, pp_contents(&text))
                                     : original;
        if (readable[original] != original)
            function->system_name = original;
        else if (style != PP_STYLE_NONE && pp_wants_libiberty(name))
            pp_warn(builder, PP_STAYS_MANGLED);
        if (readable[original] != original || style != PP_STYLE_SIMPLE || !has_name)
            function->name = readable[original];
    }
}

void pp_edit_demangle(pp_editor *editor, pp_str style) {
    pp_name_style chosen =
        style.len > 0 ? pp_name_style_called(editor->builder.ctx, style) : PP_STYLE_SIMPLE;
    demangle_functions(&editor->builder, chosen, style.len > 0);
}

static void take_option(pp_editor *editor, pp_symbol_options *options, pp_str text) {
    pp_context *ctx = editor->builder.ctx;
    pp_str value = text;
    pp_str name = pp_split(&value, '=');
    bool is_sound = value.len > 0 && !memchr(value.at, '\0', value.len);
    if (is_sound && pp_equal(name, PP_STR("binary"))) {
        options->binary = value;
    } else if (is_sound && pp_equal(name, PP_STR("path"))) {
        pp_push(editor->pool, &options->folders, value);
    } else if (is_sound && pp_equal(name, PP_STR("demangle"))) {
        options->style = pp_name_style_called(ctx, value);
        demangle_functions(&editor->builder, options->style, true);
    } else {
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "no option '%s'; there are 'binary=FILE', 'path=FOLDER' and 'demangle=STYLE'",
                pp_excerpt(text).text);
    }
}

// The names that were looked up as the file was read were found without the user's options. They
// are dropped, and so are the warnings of any earlier try.
static void forget_earlier_try(pp_profile *draft) {
    size_t kept = 0;
    for (size_t i = 0; i < draft->warnings.len; i++)
        if (!pp_starts_with(draft->warnings.at[i], PP_STR(PP_SYMBOLS_WARNING)))
            draft->warnings.at[kept++] = draft->warnings.at[i];
    draft->warnings.len = kept;
    for (pp_location *at = draft->locations.at; at < draft->locations.at + draft->locations.len;
         at++)
        if (at->mapping != PP_NONE && draft->mappings.at[at->mapping].was_symbolized)
            at->line_count = 0;
    for (pp_mapping *at = draft->mappings.at; at < draft->mappings.at + draft->mappings.len; at++)
        if (at->was_symbolized)
            at->has_functions = at->has_filenames = at->has_line_numbers = at->has_inline_frames =
                false;
}

// A profile without mappings is taken to hold the binary's own addresses.
static void map_everything(pp_builder *builder, pp_str binary) {
    uint32_t mapping =
        pp_add_mapping(builder, (pp_mapping){.filename = pp_add_string(builder, binary)});
    for (size_t i = 0; i < builder->profile->locations.len && pp_ok(builder->ctx); i++)
        builder->profile->locations.at[i].mapping = mapping;
}

pp_profile *pp_symbolized(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                          size_t count) {
    pp_editor editor;
    if (!pp_editor_init(&editor, ctx, profile))
        return NULL;
    pp_symbol_options parsed = {.needs_libdw = true, .original = profile};
    for (size_t i = 0; i < count; i++)
        take_option(&editor, &parsed, options[i]);
    forget_earlier_try(editor.draft);
    if (profile->mappings.len == 0 && parsed.binary.len > 0)
        map_everything(&editor.builder, parsed.binary);
    pp_symbolize(&editor.builder, &parsed);
    return pp_editor_finish(&editor);
}
