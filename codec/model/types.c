#include "model/types.h"

#include <inttypes.h>
#include <stdio.h>

pp_str pp_type_name(const pp_profile *profile, uint32_t type) {
    return pp_string_at(profile, type == PP_NONE ? 0 : profile->types.at[type].type);
}

pp_str pp_type_unit(const pp_profile *profile, uint32_t type) {
    return pp_string_at(profile, type == PP_NONE ? 0 : profile->types.at[type].unit);
}

// Whether `text` is the repaired form of `bytes`.
static bool reads_as(pp_str bytes, pp_str text) {
    while (bytes.len > 0 && bytes.len <= text.len) {
        size_t length = pp_text_prefix(bytes);
        char escape[sizeof "\\xff"];
        pp_str piece = pp_slice(bytes, 0, pp_max(length, 1));
        bytes = pp_skip(bytes, piece.len);
        if (length == 0)
            piece = (pp_str){escape, pp_repair_into(escape, sizeof escape, piece)};
        if (!pp_starts_with(text, piece))
            return false;
        text = pp_skip(text, piece.len);
    }
    return bytes.len == 0 && text.len == 0;
}

uint32_t pp_find_type(const pp_profile *profile, pp_str name) {
    for (uint32_t i = 0; i < profile->types.len; i++)
        if (pp_equal(pp_type_name(profile, i), name) || reads_as(pp_type_name(profile, i), name))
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

uint32_t pp_type_named(pp_context *ctx, const pp_profile *profile, pp_str name) {
    uint32_t type = pp_find_type(profile, name);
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

uint32_t pp_matching_type(pp_context *ctx, const pp_profile *base, const pp_profile *profile,
                          uint32_t type) {
    pp_str name = pp_type_name(profile, type);
    // A name may repeat, and then the position tells which is meant.
    bool same_position = type < base->types.len && pp_equal(pp_type_name(base, type), name) &&
                         pp_find_type(profile, name) != type;
    bool neither_has_types = type == PP_NONE && base->types.len == 0;
    uint32_t match = same_position || neither_has_types ? type : pp_type_named(ctx, base, name);
    if (!pp_ok(ctx) || pp_equal(pp_type_unit(base, match), pp_type_unit(profile, type)))
        return match;
    pp_fail(ctx, PP_BAD_ARGUMENT,
            "the unit of sample type '%s' is '%s' in the base, but '%s' in the profile",
            pp_excerpt(name).text, pp_excerpt(pp_type_unit(base, match)).text,
            pp_excerpt(pp_type_unit(profile, type)).text);
    return PP_NONE;
}

static bool is_base_sample(const pp_profile *profile, pp_sample sample) {
    for (size_t i = 0; i < sample.label_count; i++)
        if (pp_equal(pp_string_at(profile, sample.labels[i].key), PP_STR("pprof::base")) &&
            pp_equal(pp_string_at(profile, sample.labels[i].str), PP_STR("true")))
            return true;
    return false;
}

pp_sum pp_percent_total(const pp_profile *profile, uint32_t type) {
    pp_sum total = 0;
    pp_sum base_total = 0;
    for (size_t i = 0; i < profile->sample_count; i++) {
        uint64_t magnitude = pp_magnitude(pp_value_at(profile, i, type));
        total += magnitude;
        if (profile->labels.len > 0 && is_base_sample(profile, pp_sample_at(profile, i)))
            base_total += magnitude;
    }
    return base_total ? base_total : total;
}
