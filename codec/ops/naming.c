#include "ops/naming.h"

#include "ops/import.h"
#include "symbols/demangle.h"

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
            pp_warn(builder, "names stay mangled: " PP_NO_DEMANGLER);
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
