#include "ops/naming.h"

#include "ops/import.h"
#include "symbols/demangle.h"
#include "symbols/symbolize.h"

// If this succeeds, pp_builder_finish() must follow.
static bool begin_copy(pp_builder *builder, pp_context *ctx, const pp_profile *profile) {
    if (!pp_builder_init(builder, ctx))
        return false;
    pp_importer importer;
    if (pp_importer_init(&importer, builder, profile)) {
        pp_import_header(&importer);
        for (size_t i = 0; i < profile->types.len; i++)
            pp_add_type(builder, pp_import_value_type(&importer, profile->types.at[i]));
        for (size_t i = 0; i < profile->sample_count && pp_ok(ctx); i++) {
            pp_sample sample = pp_import_sample(&importer, pp_sample_at(profile, i));
            pp_add_sample(builder, &sample);
        }
        pp_importer_free(&importer);
    }
    return true;
}

static void demangle_functions(pp_builder *builder, pp_name_style style, bool is_forced) {
    pp_profile *profile = builder->profile;
    pp_buffer text = pp_buffer_in(&builder->scratch);
    uint32_t *readable = pp_alloc_none(&builder->scratch, pp_string_count(profile));
    for (size_t i = 0; i < profile->functions.len && pp_proceed(builder->ctx, 1); i++) {
        pp_function *function = &profile->functions.at[i];
        pp_string original = function->system_name ? function->system_name : function->name;
        pp_str name = pp_string_at(profile, original);
        if (!is_forced && function->name && function->name != original)
            continue;
        if (!is_forced && !PP_CAN_DEMANGLE && pp_looks_mangled(name)) {
            pp_warn(builder, PP_STAYS_MANGLED);
            return;
        }
        if (readable[original] == PP_NONE)
            readable[original] = pp_demangle(&text, name, style)
                                     ? pp_add_string(builder, pp_contents(&text))
                                     : original;
        if (readable[original] != original)
            function->system_name = original;
        if (readable[original] != original || style != PP_STYLE_SIMPLE || !function->name)
            function->name = readable[original];
    }
}

pp_profile *pp_demangled(pp_context *ctx, const pp_profile *profile, pp_str style) {
    pp_name_style chosen = style.len > 0 ? pp_name_style_called(ctx, style) : PP_STYLE_SIMPLE;
    pp_builder builder;
    if (!begin_copy(&builder, ctx, profile))
        return NULL;
    demangle_functions(&builder, chosen, style.len > 0);
    return pp_builder_finish(&builder);
}

static void parse_option(pp_pool *pool, pp_symbol_options *options, pp_str text) {
    pp_context *ctx = pool->ctx;
    pp_str value = text;
    pp_str name = pp_split(&value, '=');
    bool is_sound = value.len > 0 && !memchr(value.at, '\0', value.len);
    if (is_sound && pp_equal(name, PP_STR("binary"))) {
        options->binary = value;
    } else if (is_sound && pp_equal(name, PP_STR("path"))) {
        pp_push(pool, &options->folders, value);
    } else if (is_sound && pp_equal(name, PP_STR("demangle"))) {
        options->style = pp_name_style_called(ctx, value);
        if (!PP_CAN_DEMANGLE && options->style != PP_STYLE_NONE)
            pp_fail(ctx, PP_BAD_ARGUMENT, PP_NO_DEMANGLER);
    } else {
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "no option '%s'; there are 'binary=FILE', 'path=FOLDER' and 'demangle=STYLE'",
                pp_excerpt(text).text);
    }
}

// These two change a shallow copy of a profile.

static void forget_warnings(pp_pool *pool, pp_profile *view) {
    const pp_profile before = *view;
    memset(&view->warnings, 0, sizeof view->warnings);
    for (size_t i = 0; i < before.warnings.len; i++)
        if (!pp_starts_with(before.warnings.at[i], PP_STR(PP_SYMBOLS_WARNING)))
            pp_push(pool, &view->warnings, before.warnings.at[i]);
}

static void forget_names(pp_pool *pool, pp_profile *view) {
    const pp_profile before = *view;
    view->mappings.at = pp_alloc(pool, before.mappings.len, sizeof(pp_mapping));
    view->locations.at = pp_alloc(pool, before.locations.len, sizeof(pp_location));
    for (size_t i = 0; i < before.mappings.len && pp_ok(pool->ctx); i++) {
        pp_mapping *mapping =
            memcpy(&view->mappings.at[i], &before.mappings.at[i], sizeof *mapping);
        mapping->has_functions = mapping->has_filenames = false;
        mapping->has_line_numbers = mapping->has_inline_frames = false;
    }
    for (size_t i = 0; i < before.locations.len && pp_ok(pool->ctx); i++) {
        view->locations.at[i] = before.locations.at[i];
        if (before.locations.at[i].mapping != PP_NONE)
            view->locations.at[i].line_count = 0;
    }
}

// A profile without mappings is taken to hold the binary's own addresses.
static void map_everything(pp_builder *builder, pp_str binary) {
    uint32_t mapping =
        pp_add_mapping(builder, (pp_mapping){.filename = pp_add_string(builder, binary)});
    for (size_t i = 0; i < builder->profile->locations.len && pp_ok(builder->ctx); i++)
        builder->profile->locations.at[i].mapping = mapping;
}

pp_profile *pp_symbolized(pp_context *ctx, const pp_profile *profile, const pp_str *options,
                          size_t count, bool afresh) {
    pp_pool pool = pp_pool_for(ctx, "copying the profile");
    pp_symbol_options parsed = {.needs_libdw = true};
    for (size_t i = 0; i < count; i++)
        parse_option(&pool, &parsed, options[i]);
    pp_profile view = *profile;
    forget_warnings(&pool, &view);
    if (afresh)
        forget_names(&pool, &view);
    pp_profile *result = NULL;
    pp_builder builder;
    if (begin_copy(&builder, ctx, &view)) {
        if (profile->mappings.len == 0 && parsed.binary.len > 0)
            map_everything(&builder, parsed.binary);
        pp_symbolize(&builder, &parsed);
        result = pp_builder_finish(&builder);
    }
    pp_pool_free(&pool);
    return result;
}
