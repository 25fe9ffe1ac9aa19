#include "read/proto/samples.h"

#include "base/parallel.h"
#include "read/proto/messages.h"

struct decoder {
    const pp_declarer *declarer;
    pp_profile *profile;
    const char *file;
    pp_sample_batch *batches;
};

static bool next_sample(pp_wire *batch, pp_wire *sample) {
    for (pp_field field; pp_read_field(batch, &pp_profile_message, &field);) {
        if (field.number == PP_PROFILE_SAMPLE) {
            *sample = pp_wire_within(batch, field.bytes);
            return pp_ok(batch->ctx);
        }
    }
    return false;
}

// Each varint ends in the one byte whose top bit is clear. One that is cut off counts too, so that
// it is reported for what it is when it is decoded.
static size_t count_varints(pp_str bytes) {
    size_t count = bytes.len > 0 && bytes.at[bytes.len - 1] & 0x80;
    for (size_t i = 0; i < bytes.len; i++)
        count += !(bytes.at[i] & 0x80);
    return count;
}

static void measure_batch(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)worker;
    const struct decoder *decoder = shared;
    pp_sample_batch *batch = &decoder->batches[task];
    pp_wire fields = pp_wire_over(ctx, decoder->file, batch->fields);
    pp_sample_counts own = {0};
    for (pp_wire sample; next_sample(&fields, &sample); own.samples++) {
        size_t values = 0;
        for (pp_field field; pp_read_field(&sample, &pp_sample_message, &field);) {
            if (field.number == PP_SAMPLE_LOCATION_ID)
                own.stack_entries += count_varints(field.bytes);
            else if (field.number == PP_SAMPLE_VALUE)
                values += count_varints(field.bytes);
            else
                own.labels++;
        }
        pp_check_value_count(ctx, decoder->profile, batch->before.samples + own.samples, values);
    }
    batch->own = own;
}

static pp_label decode_label(pp_wire wire, const pp_profile *profile) {
    pp_scalars fields = pp_read_scalars(wire, &pp_label_message);
    pp_label label = {.num = (int64_t)fields.of[PP_LABEL_NUM]};
    label.key = pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_KEY], "a label's key");
    label.str = pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_STR], "a label's str");
    label.num_unit =
        pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_NUM_UNIT], "a label's num_unit");
    return label;
}

// These two return the end of what they have written.

static uint32_t *decode_stack(pp_wire ids, const pp_ids *locations, size_t sample, uint32_t *out) {
    for (uint64_t id; ids.next < ids.end && pp_read_varint(&ids, &id);)
        *out++ = pp_referenced(ids.ctx, "sample", sample + 1, locations, id);
    return out;
}

static int64_t *decode_values(pp_wire values, int64_t *out) {
    for (uint64_t value; values.next < values.end && pp_read_varint(&values, &value);)
        *out++ = (int64_t)value;
    return out;
}

static void fill_batch(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)worker;
    const struct decoder *decoder = shared;
    const pp_sample_batch *batch = &decoder->batches[task];
    pp_profile *profile = decoder->profile;
    uint32_t *stack = profile->stacks.at + batch->before.stack_entries;
    int64_t *values = profile->values.at + batch->before.samples * profile->types.len;
    pp_label *labels = profile->labels.at + batch->before.labels;
    pp_wire fields = pp_wire_over(ctx, decoder->file, batch->fields);
    pp_wire sample;
    for (size_t i = batch->before.samples; next_sample(&fields, &sample); i++) {
        for (pp_field field; pp_read_field(&sample, &pp_sample_message, &field);) {
            pp_wire inner = pp_wire_within(&sample, field.bytes);
            if (field.number == PP_SAMPLE_LOCATION_ID)
                stack = decode_stack(inner, &decoder->declarer->locations, i, stack);
            else if (field.number == PP_SAMPLE_VALUE)
                values = decode_values(inner, values);
            else
                *labels++ = decode_label(inner, profile);
        }
        if (ctx->status == PP_STRING_INDEX)
            pp_blame(ctx, "sample %zu", i + 1);
        profile->stack_starts.at[i + 1] = (uint32_t)(stack - profile->stacks.at);
        if (profile->labels.len > 0)
            profile->label_starts.at[i + 1] = (uint32_t)(labels - profile->labels.at);
    }
}

void pp_decode_samples(pp_declarer *declarer, const char *file, pp_sample_batch *batches,
                       size_t count) {
    pp_context *ctx = declarer->builder->ctx;
    struct decoder decoder = {declarer, declarer->builder->profile, file, batches};
    if (!pp_parallel(ctx, count, measure_batch, &decoder))
        return;
    pp_sample_counts total = {0};
    for (size_t i = 0; i < count; i++) {
        batches[i].before = total;
        total.samples += batches[i].own.samples;
        total.stack_entries += batches[i].own.stack_entries;
        total.labels += batches[i].own.labels;
    }
    if (pp_declare_samples(declarer, total.samples, total.stack_entries, total.labels))
        pp_parallel(ctx, count, fill_batch, &decoder);
}
