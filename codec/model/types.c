#include "model/types.h"

#include <inttypes.h>
#include <stdio.h>

pp_str pp_type_name(const pp_profile *profile, uint32_t type) {
    return pp_string_at(profile, type == PP_NONE ? 0 : profile->types.at[type].type);
}

pp_str pp_type_unit(const pp_profile *profile, uint32_t type) {
    return pp_string_at(profile, type == PP_NONE ? 0 : profile->types.at[type].unit);
}

uint32_t pp_find_type(const pp_profile *profile, pp_str name) {
    for (uint32_t i = 0; i < profile->types.len; i++)
        if (pp_equal(pp_type_name(profile, i), name))
            return i;
    return PP_NONE;
}

uint32_t pp_default_type(const pp_profile *profile) {
    pp_str name = pp_string_at(profile, profile->header.default_sample_type);
    uint32_t named = name.len > 0 ? pp_find_type(profile, name) : PP_NONE;
    if (named != PP_NONE || profile->types.len == 0)
        return named;
    return (uint32_t)profile->types.len - 1;
}

pp_type_list pp_list_types(const pp_profile *profile) {
    pp_type_list list = {"none"};
    size_t length = 0;
    for (uint32_t i = 0; i < profile->types.len; i++) {
        pp_str name = pp_type_name(profile, i);
        bool is_full = sizeof list.text - length < sizeof(pp_excerpt_text) + sizeof ", , ...";
        pp_excerpt_text entry = pp_excerpt(is_full    ? PP_STR("...")
                                           : name.len ? name
                                                      : PP_STR("''"));
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s",
                                   i ? ", " : "", entry.text);
        if (is_full)
            break;
    }
    return list;
}

static bool reads_as(pp_context *ctx, pp_str stored, pp_str text) {
    pp_pool scratch = pp_pool_for(ctx, "the names of the sample types");
    bool is_same = stored.len < text.len && pp_equal(pp_repair(&scratch, stored), text);
    pp_pool_free(&scratch);
    return is_same;
}

uint32_t pp_type_named(pp_context *ctx, const pp_profile *profile, pp_str name) {
    uint32_t type = pp_find_type(profile, name);
    for (uint32_t i = 0; type == PP_NONE && i < profile->types.len && pp_proceed(ctx, name.len);
         i++)
        if (reads_as(ctx, pp_type_name(profile, i), name))
            type = i;
    if (type == PP_NONE)
        pp_fail(ctx, PP_BAD_ARGUMENT, "no sample type '%s'; it has %s", pp_excerpt(name).text,
                pp_list_types(profile).text);
    return type;
}

uint32_t pp_type_numbered(pp_context *ctx, const pp_profile *profile, int64_t position) {
    if (position >= 0 && (uint64_t)position < profile->types.len)
        return (uint32_t)position;
    pp_fail(ctx, PP_BAD_ARGUMENT, "no sample type %" PRId64 " (positions count from 0); it has %s",
            position, pp_list_types(profile).text);
    return PP_NONE;
}

pp_sum pp_type_total(const pp_profile *profile, uint32_t type) {
    pp_sum total = 0;
    for (size_t i = 0; i < profile->sample_count; i++)
        total += pp_value_at(profile, i, type);
    return total;
}

uint64_t pp_type_divisor(const pp_profile *profile, uint32_t type) {
    uint64_t divisor = 0;
    for (size_t i = 0; i < profile->sample_count && divisor != 1; i++)
        divisor = pp_common_divisor(pp_magnitude(pp_value_at(profile, i, type)), divisor);
    return divisor;
}

bool pp_may_have_base(const pp_profile *profile) {
    for (pp_string i = 0; profile->labels.len > 0 && i < pp_string_count(profile); i++)
        if (pp_equal(pp_string_at(profile, i), PP_STR("pprof::base")))
            return true;
    return false;
}

pp_sum pp_percent_total_of(const pp_profile *profile, uint32_t type, const bool *is_removed) {
    pp_sum total = 0;
    pp_sum base_total = 0;
    bool may_have_base = pp_may_have_base(profile);
    for (size_t i = 0; i < profile->sample_count; i++) {
        uint64_t magnitude =
            is_removed && is_removed[i] ? 0 : pp_magnitude(pp_value_at(profile, i, type));
        total += magnitude;
        if (may_have_base && pp_is_base_sample(profile, i))
            base_total += magnitude;
    }
    return base_total ? base_total : total;
}
