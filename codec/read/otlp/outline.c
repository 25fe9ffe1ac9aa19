#include "read/otlp/outline.h"

#define ANY_TYPE                                                                                   \
    { "", PP_NUMBERS | PP_FIXED64 | PP_FIXED32 }

// Fields 1 to 8 of a message whose revision is not known yet.
static const pp_message any_message = {
    "", {{0}, ANY_TYPE, ANY_TYPE, ANY_TYPE, ANY_TYPE, ANY_TYPE, ANY_TYPE, ANY_TYPE, ANY_TYPE}};

static bool is_nested(const pp_field *field, uint32_t number) {
    return field->number == number && field->wire_type == PP_WIRE_BYTES;
}

// Field 1 of profile.proto holds numbers. Here it holds a resource, scopes or a URL.
static bool starts_resource_profiles(uint8_t tag) {
    return (tag & 7) == PP_WIRE_BYTES && tag >> 3 >= 1 && tag >> 3 <= 3;
}

bool pp_otlp_is_likely(pp_wire file) {
    pp_wire wire = file;
    for (pp_field field; pp_proceed(wire.ctx, 1) && pp_read_field(&wire, &any_message, &field);)
        if (is_nested(&field, PP_OTLP_DATA_RESOURCES) && field.bytes.len > 0)
            return starts_resource_profiles((uint8_t)field.bytes.at[0]);
    if (wire.ctx->status != PP_MALFORMED)
        return false;
    pp_recover(wire.ctx);
    uint64_t length = 0;
    const uint8_t *content = pp_parse_varint(file.next + 1, file.end, &length);
    return *file.next == (PP_OTLP_DATA_RESOURCES << 3 | PP_WIRE_BYTES) && length > 0 && content &&
           content < file.end && starts_resource_profiles(*content);
}

static void refuse_revision(const pp_otlp_outline *outline, pp_str sign, const char *versions) {
    pp_fail(outline->file.ctx, PP_MALFORMED,
            "offset %zu: this is an older revision of OTLP profiles (%s); v1.10 or later is needed",
            pp_otlp_offset(outline, sign), versions);
}

// Before v1.10, fields 2, 3 and 4 were the values, the attributes and the link.
static bool is_older_sample(const pp_otlp_outline *outline, pp_str sample) {
    bool has[PP_FIELD_LIMIT] = {0};
    for (pp_otlp_fields in = pp_otlp_open(outline, sample, &any_message); pp_otlp_next(&in);) {
        if (is_nested(&in.field, PP_OTLP_SAMPLE_LINK))
            return true;
        has[in.field.number] = true;
    }
    return has[PP_OTLP_SAMPLE_ATTRIBUTES] && !has[PP_OTLP_SAMPLE_VALUES] &&
           !has[PP_OTLP_SAMPLE_TIMES];
}

static void check_revision(const pp_otlp_outline *outline, pp_str profile) {
    pp_str older_sample = PP_STR("");
    for (pp_otlp_fields in = pp_otlp_open(outline, profile, &any_message); pp_otlp_next(&in);) {
        if (in.field.number == PP_OTLP_PROFILE_TIME && in.field.wire_type != PP_WIRE_FIXED64)
            refuse_revision(outline, in.field.bytes, "v1.7");
        else if (is_nested(&in.field, PP_OTLP_PROFILE_SAMPLES) && older_sample.len == 0 &&
                 is_older_sample(outline, in.field.bytes))
            older_sample = in.field.bytes;
    }
    if (older_sample.len > 0)
        refuse_revision(outline, older_sample, "v1.8 or v1.9");
}

static void outline_dictionary(pp_pool *pool, pp_otlp_outline *outline) {
    pp_str file = *outline->file.file;
    for (pp_otlp_fields in = pp_otlp_open(outline, file, &any_message); pp_otlp_next(&in);)
        if (in.field.number > PP_OTLP_DATA_DICTIONARY)
            refuse_revision(outline, in.field.bytes, "v1.6 or before");
    for (pp_otlp_fields in = pp_otlp_open(outline, file, &pp_otlp_data_message); pp_otlp_next(&in);)
        if (in.field.number == PP_OTLP_DATA_DICTIONARY)
            for (pp_otlp_fields entries =
                     pp_otlp_open(outline, in.field.bytes, &pp_otlp_dictionary_message);
                 pp_otlp_next(&entries);)
                pp_push(pool, &outline->tables[entries.field.number], entries.field.bytes);
    if (outline->tables[PP_OTLP_STRINGS].len == 0)
        pp_fail(
            pool->ctx, PP_MALFORMED,
            "offset %zu: the OTLP ends without a dictionary of strings: it was cut short, holds "
            "traces, metrics or logs, or is an older revision of profiles; v1.10 or later is "
            "needed",
            file.len);
    for (size_t table = PP_OTLP_MAPPINGS; table <= PP_OTLP_STACKS; table++)
        if (outline->tables[table].len == 0)
            pp_push(pool, &outline->tables[table], pp_slice(file, 0, 0));
}

static void outline_resource(pp_pool *pool, pp_otlp_outline *outline, pp_str owner) {
    for (pp_otlp_fields scopes = pp_otlp_open(outline, owner, &pp_otlp_resource_profiles_message);
         pp_otlp_next(&scopes);) {
        if (scopes.field.number != PP_OTLP_SCOPES)
            continue;
        for (pp_otlp_fields profiles =
                 pp_otlp_open(outline, scopes.field.bytes, &pp_otlp_scope_message);
             pp_otlp_next(&profiles);) {
            check_revision(outline, profiles.field.bytes);
            pp_push(pool, &outline->profiles, (pp_otlp_profile){profiles.field.bytes, owner});
        }
    }
}

bool pp_otlp_make_outline(pp_pool *pool, pp_otlp_outline *outline) {
    pp_str file = *outline->file.file;
    outline_dictionary(pool, outline);
    for (pp_otlp_fields in = pp_otlp_open(outline, file, &pp_otlp_data_message); pp_otlp_next(&in);)
        if (in.field.number == PP_OTLP_DATA_RESOURCES)
            outline_resource(pool, outline, in.field.bytes);
    if (outline->profiles.len == 0)
        pp_fail(pool->ctx, PP_MALFORMED, "offset %zu: the OTLP ends without a Profile", file.len);
    return pp_ok(pool->ctx);
}
