#include "read/proto/samples.h"

#include "base/parallel.h"
#include "read/proto/messages.h"
#include "system/system.h"

enum { BATCHES_PER_ROUND = 64 };

PP_INLINE bool next_sample(pp_wire *batch, pp_wire *sample) {
    for (pp_field field; pp_read_field(batch, &pp_profile_message, &field);) {
        if (field.number == PP_PROFILE_SAMPLE) {
            *sample = pp_wire_within(batch, field.bytes);
            return pp_ok(batch->ctx);
        }
    }
    return false;
}

// Ids take one to three bytes in no pattern, so a branch on each byte would mostly be mispredicted.
// Instead, the varints' ends are found for a window of bytes at once. A window may reach past its
// field, as long as it and one more word stay in the file.
enum { WINDOW = 32 };

static bool has_window(const pp_wire *wire) {
    return wire->next < wire->end &&
           wire->file->at + wire->file->len - (const char *)wire->next >= WINDOW + 8;
}

// A bit for each byte of the window that is in the field and ends a varint, having no top bit.
PP_INLINE uint64_t varint_ends(const pp_wire *wire) {
    uint64_t ends = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < WINDOW; at += 8) {
        uint64_t top_bits = ~pp_little_endian(wire->next + at, 8) & 0x8080808080808080;
        ends |= top_bits * 0x0002040810204081 >> 56 << at; // the product gathers them in one byte
    }
    return ends & (((uint64_t)1 << pp_min((size_t)(wire->end - wire->next), WINDOW)) - 1);
}

// Without -mpopcnt, __builtin_popcount() is a call into a library.
PP_INLINE uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// One that is cut off counts too, so that it is reported for what it is when it is decoded.
PP_INLINE size_t count_varints(pp_wire wire) {
    size_t count = wire.next < wire.end && wire.end[-1] >= 0x80;
    for (; has_window(&wire); wire.next += WINDOW)
        count += count_bits((uint32_t)varint_ends(&wire));
    for (; wire.next < wire.end; wire.next++)
        count += *wire.next < 0x80;
    return count;
}

static void measure_batch(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)worker;
    const pp_sample_decoder *decoder = shared;
    pp_sample_batch *batch = &decoder->batches[task];
    pp_wire fields = pp_wire_over(ctx, decoder->file, batch->fields);
    const pp_profile *profile = decoder->declarer->builder->profile;
    size_t types = profile->types.len; // read once: another thread is writing beside it
    pp_sample_counts own = {0};
    for (pp_wire sample; next_sample(&fields, &sample); own.samples++) {
        size_t values = 0;
        for (pp_field field; pp_read_field(&sample, &pp_sample_message, &field);) {
            if (field.number == PP_SAMPLE_LOCATION_ID)
                own.stack_entries += count_varints(pp_wire_within(&sample, field.bytes));
            else if (field.number == PP_SAMPLE_VALUE)
                values += count_varints(pp_wire_within(&sample, field.bytes));
            else
                own.labels++;
        }
        if (values != types || types == 0)
            pp_check_value_count(ctx, profile, batch->before.samples + own.samples, values);
    }
    batch->own = own;
}

static pp_label decode_label(pp_wire wire, const pp_profile *profile, size_t sample) {
    pp_place place = {"sample", sample};
    pp_scalars fields;
    pp_read_scalars(wire, &pp_label_message, &fields);
    pp_label label = {.num = (int64_t)fields.of[PP_LABEL_NUM]};
    label.key =
        pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_KEY], place, "a label's key");
    label.str =
        pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_STR], place, "a label's str");
    label.num_unit = pp_declared_string(wire.ctx, profile, fields.of[PP_LABEL_NUM_UNIT], place,
                                        "a label's num_unit");
    return label;
}

// These return the end of what they have written.

// Takes the window's ids for as long as they are the usual kind: dense, and of four bytes at most.
PP_INLINE uint32_t *decode_window(pp_wire *ids, size_t dense, uint32_t *out) {
    // The bits that hold a varint's value, by its length.
    static const uint32_t payload[WINDOW + 1] = {0, 0x7f, 0x7f7f, 0x7f7f7f, 0x7f7f7f7f};
    size_t start = 0;
    for (uint64_t ends = varint_ends(ids); ends; ends &= ends - 1) {
        size_t end = (size_t)__builtin_ctzll(ends) + 1;
        uint32_t id = (uint32_t)pp_little_endian(ids->next + start, 4) & payload[end - start];
        id -= (id & 0x7f007f00) >> 1;
        id -= (id >> 16) * 0xc000;
        if (id - 1 >= dense)
            break;
        *out++ = id - 1;
        start = end;
    }
    ids->next += start;
    return out;
}

PP_INLINE uint32_t *decode_stack(pp_wire ids, const pp_ids *locations, size_t sample,
                                 uint32_t *out) {
    while (ids.next < ids.end) {
        uint32_t *before = out;
        uint64_t id;
        if (locations->others.count == 0 && has_window(&ids))
            out = decode_window(&ids, locations->dense, out);
        if (out > before)
            continue;
        if (!pp_read_varint(&ids, &id))
            break;
        *out++ = pp_referenced(ids.ctx, "sample", sample + 1, locations, id);
    }
    return out;
}

PP_INLINE int64_t *decode_values(pp_wire values, int64_t *out) {
    for (uint64_t value; values.next < values.end && pp_read_varint(&values, &value);)
        *out++ = (int64_t)value;
    return out;
}

static void fill_batch(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)worker;
    const pp_sample_decoder *decoder = shared;
    const pp_sample_batch *batch = &decoder->batches[task];
    pp_profile *profile = decoder->declarer->builder->profile;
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
                *labels++ = decode_label(inner, profile, i);
        }
        profile->stack_starts.at[i + 1] = (uint32_t)(stack - profile->stacks.at);
        if (profile->labels.len > 0)
            profile->label_starts.at[i + 1] = (uint32_t)(labels - profile->labels.at);
    }
}

// The samples take more room decoded than they did as input, so giving that back as it is read
// takes a quarter off the peak.
static void fill_batches(pp_context *ctx, const pp_sample_decoder *decoder) {
    pp_sample_decoder round = *decoder;
    for (size_t done = 0; done < decoder->batch_count && pp_poll(ctx); done += round.batch_count) {
        round.batches = decoder->batches + done;
        round.batch_count = pp_min(decoder->batch_count - done, BATCHES_PER_ROUND);
        if (pp_parallel(ctx, round.batch_count, fill_batch, &round) && decoder->is_disposable &&
            round.batch_count == BATCHES_PER_ROUND) {
            const char *start = round.batches[done == 0].fields.at; // spares the head of the file
            pp_str last = round.batches[BATCHES_PER_ROUND - 1].fields;
            pp_system_discard_pages(start, (size_t)(last.at + last.len - start));
        }
    }
}

void pp_decode_samples(pp_sample_decoder *decoder, void (*declare_tables)(void *decoder)) {
    pp_context *ctx = decoder->declarer->builder->ctx;
    if (!pp_parallel_after(ctx, declare_tables, decoder->batch_count, measure_batch, decoder))
        return;
    pp_sample_counts total = {0};
    for (size_t i = 0; i < decoder->batch_count; i++) {
        pp_sample_batch *batch = &decoder->batches[i];
        batch->before = total;
        total.samples += batch->own.samples;
        total.stack_entries += batch->own.stack_entries;
        total.labels += batch->own.labels;
    }
    if (pp_declare_samples(decoder->declarer, total.samples, total.stack_entries, total.labels))
        fill_batches(ctx, decoder);
}
