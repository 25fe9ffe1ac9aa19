#include "model/recorder.h"

struct pp_recorded_sample {
    pp_stack stack;
    pp_label_set labels;
    enum { PLAIN, EVENT, SUM } kind;
};

// Label set n + 1 is key n, which has these words: an earlier set, and the label that follows it.
enum { SET_AND_KEY, TEXT_AND_UNIT, NUMBER, LABEL_WORDS };

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

pp_recorder pp_recorder_for(pp_builder *builder, const char *position_name) {
    pp_pool *pool = &builder->scratch;
    return (pp_recorder){.builder = builder,
                         .stacks = {.pool = pool, .listed_pool = &builder->profile->pool},
                         .position_name = position_name,
                         .no_stack = PP_NO_STACK,
                         .type_names = pp_keys_in(pool, 1),
                         .label_sets = pp_keys_in(pool, LABEL_WORDS)};
}

uint32_t pp_record_type(pp_recorder *recorder, pp_str name, pp_str unit) {
    pp_value_type type = {.type = pp_add_string(recorder->builder, name)};
    type.unit = pp_add_string(recorder->builder, unit);
    uint32_t number = pp_keys_add(&recorder->type_names, (uint64_t[]){pair(type.type, type.unit)});
    if (number == recorder->types.len)
        pp_push(&recorder->builder->scratch, &recorder->types, (pp_recorded_type){.type = type});
    return number;
}

int64_t pp_record_tick(pp_recorder *recorder, int64_t count, int64_t unit_nanos) {
    int64_t nanos;
    if (__builtin_mul_overflow(count, unit_nanos, &nanos))
        pp_fail(recorder->builder->ctx, PP_OVERFLOW,
                "%s %zu: integer overflow: the tick interval in nanoseconds does not fit 64 bits",
                recorder->position_name, recorder->position);
    pp_header *header = &recorder->builder->profile->header;
    if (!header->period_type.type) {
        header->period_type = pp_value_type_of(recorder->builder, "time", "nanoseconds");
        header->period = nanos;
    }
    return nanos;
}

pp_label_set pp_with_label(pp_recorder *recorder, pp_label_set labels, pp_label label) {
    uint64_t key[] = {[SET_AND_KEY] = pair(labels, label.key),
                      [TEXT_AND_UNIT] = pair(label.str, label.num_unit),
                      [NUMBER] = (uint64_t)label.num};
    return pp_keys_add(&recorder->label_sets, key) + 1;
}

pp_label_set pp_with_text(pp_recorder *recorder, pp_label_set labels, const char *key,
                          pp_str text) {
    if (text.len == 0)
        return labels;
    pp_label label = {.key = pp_add_string(recorder->builder, pp_cstr(key))};
    label.str = pp_add_string(recorder->builder, text);
    return pp_with_label(recorder, labels, label);
}

pp_label_set pp_with_number(pp_recorder *recorder, pp_label_set labels, const char *key,
                            int64_t number, const char *unit) {
    pp_value_type names = pp_value_type_of(recorder->builder, key, unit);
    if (number == 0 && !names.unit)
        names.unit = pp_blank_string(recorder->builder);
    return pp_with_label(recorder, labels,
                         (pp_label){.key = names.type, .num = number, .num_unit = names.unit});
}

static uint32_t record(pp_recorder *recorder, struct pp_recorded_sample sample) {
    pp_push(&recorder->builder->scratch, &recorder->samples, sample);
    return (uint32_t)recorder->samples.len - 1;
}

uint32_t pp_record_sample(pp_recorder *recorder, pp_stack stack, pp_label_set labels) {
    return record(recorder, (struct pp_recorded_sample){stack, labels, PLAIN});
}

uint32_t pp_record_event(pp_recorder *recorder, pp_stack stack, pp_label_set labels,
                         int64_t nanos) {
    pp_push(&recorder->builder->scratch, &recorder->timestamps, nanos);
    return record(recorder, (struct pp_recorded_sample){stack, labels, EVENT});
}

uint32_t pp_record_sum(pp_recorder *recorder, pp_stack stack, pp_label_set labels) {
    pp_builder *builder = recorder->builder;
    uint64_t hash = pp_hash_word(builder->ctx->seed, pair(stack, labels));
    pp_probe probe = pp_index_probe(&recorder->sums, hash);
    for (uint32_t i; pp_probe_next(&probe, &i);)
        if (recorder->samples.at[i].stack == stack && recorder->samples.at[i].labels == labels)
            return i;
    uint32_t sample = record(recorder, (struct pp_recorded_sample){stack, labels, SUM});
    if (pp_ok(builder->ctx))
        pp_index_add(&builder->scratch, &recorder->sums, hash, sample);
    return sample;
}

void pp_count(pp_recorder *recorder, uint32_t sample, uint32_t type, pp_sum value) {
    pp_builder *builder = recorder->builder;
    if (!pp_proceed(builder->ctx, 1))
        return;
    pp_recorded_type *counted = &recorder->types.at[type];
    int64_t room = INT64_MAX - counted->total;
    if (value > room || value < -room) {
        pp_fail(builder->ctx, PP_OVERFLOW,
                "%s %zu: integer overflow: the total of '%s' does not fit 64 bits",
                recorder->position_name, recorder->position,
                pp_excerpt(pp_string_at(builder->profile, counted->type.type)).text);
        return;
    }
    while (counted->values.len <= sample)
        if (!pp_push(&builder->scratch, &counted->values, 0))
            return;
    counted->values.at[sample] += (int64_t)value;
    counted->total += (int64_t)pp_magnitude((int64_t)value);
}

// From here on, what was recorded is spelled out.
struct output {
    pp_recorder *recorder;
    pp_builder *builder;
    pp_late_names names;
    pp_indexes locations, label_sets; // the answers of `names`, by number
    uint32_t *sample_with;            // by stack: a sample of the profile that has it, or PP_NONE
    pp_indexes kept_types;
    // Of the sample in hand.
    int64_t *values;
    pp_indexes stack;
    PP_VEC(pp_label) labels;
};

static uint32_t ask_once(struct output *out, uint32_t (*ask)(void *, uint32_t), pp_indexes *answers,
                         uint32_t number) {
    const uint32_t unasked = PP_NONE - 1;
    while (answers->len <= number)
        if (!pp_push(&out->builder->scratch, answers, unasked))
            return 0;
    if (answers->at[number] == unasked && pp_ok(out->builder->ctx))
        answers->at[number] = ask(out->names.reader, number);
    return answers->at[number];
}

// False if they are all 0.
static bool spell_values(struct output *out, size_t sample) {
    bool has_value = false;
    for (size_t i = 0; i < out->kept_types.len; i++) {
        const pp_recorded_type *type = &out->recorder->types.at[out->kept_types.at[i]];
        out->values[i] = sample < type->values.len ? type->values.at[sample] : 0;
        has_value |= out->values[i] != 0;
    }
    return has_value;
}

static void spell_labels(struct output *out, pp_label_set set) {
    if (out->names.labels)
        set = ask_once(out, out->names.labels, &out->label_sets, set);
    out->labels.len = 0;
    while (set != PP_NO_LABELS && pp_proceed(out->builder->ctx, 1)) {
        const uint64_t *key = pp_key(&out->recorder->label_sets, set - 1);
        pp_push(&out->builder->scratch, &out->labels,
                (pp_label){.key = (pp_string)key[SET_AND_KEY],
                           .str = (pp_string)(key[TEXT_AND_UNIT] >> 32),
                           .num = (int64_t)key[NUMBER],
                           .num_unit = (pp_string)key[TEXT_AND_UNIT]});
        set = (pp_label_set)(key[SET_AND_KEY] >> 32);
    }
    for (size_t first = 0, end = out->labels.len; first + 1 < end; first++, end--) {
        pp_label label = out->labels.at[first];
        out->labels.at[first] = out->labels.at[end - 1];
        out->labels.at[end - 1] = label;
    }
}

static void name_frames(struct output *out) {
    size_t kept = 0;
    for (size_t i = 0; i < out->stack.len; i++) {
        out->stack.at[kept] = ask_once(out, out->names.location, &out->locations, out->stack.at[i]);
        kept += out->stack.at[kept] != PP_NONE;
    }
    out->stack.len = kept;
}

static void spell_stack(struct output *out, pp_stack stack) {
    pp_builder *builder = out->builder;
    size_t depth = pp_stack_top(&out->recorder->stacks, stack).depth;
    out->stack.len = 0;
    if (!pp_reserve(&builder->scratch, &out->stack, depth + 1))
        return;
    if (out->sample_with[stack] != PP_NONE) { // a copy is several times as fast as a walk
        pp_sample earlier = pp_sample_at(builder->profile, out->sample_with[stack]);
        memcpy(out->stack.at, earlier.stack, earlier.depth * sizeof *earlier.stack);
        out->stack.len = earlier.depth;
        return;
    }
    pp_spell_stack(&out->recorder->stacks, stack, out->stack.at);
    out->stack.len = depth;
    if (out->names.location)
        name_frames(out);
    if (out->stack.len == 0)
        out->stack.at[out->stack.len++] =
            pp_add_frame(builder, pp_cstr(out->recorder->no_stack), PP_STR(""), 0, 0);
}

// A chain of n calls is n stacks of n^2 / 2 frames in all. Find that out before spelling any.
//
// If each sample has a listed stack of its own, the profile takes that list over, and writes in it
// only where it has been read.
static bool reserve_samples(struct output *out) {
    pp_recorder *recorder = out->recorder;
    pp_context *ctx = out->builder->ctx;
    pp_profile *profile = out->builder->profile;
    uint64_t frames = 0;
    size_t samples = 0;
    bool is_in_place = true;
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(ctx, out->kept_types.len); i++) {
        if (spell_values(out, i)) {
            pp_stack_node top = pp_stack_top(&recorder->stacks, recorder->samples.at[i].stack);
            is_in_place &= top.caller == PP_NONE && top.frame >= frames;
            frames += top.depth;
            samples++;
        }
    }
    if (frames > ctx->max_bytes / sizeof(uint32_t))
        return pp_too_large(ctx, "the call stacks");
    if (is_in_place && frames > 0) {
        pp_release(&profile->pool, profile->stacks.at);
        profile->stacks = (pp_indexes){recorder->stacks.listed.at, 0, recorder->stacks.listed.cap};
    }
    return pp_reserve(&profile->pool, &profile->stacks, (size_t)frames) &&
           pp_reserve(&profile->pool, &profile->stack_starts, samples);
}

static void add_samples(struct output *out) {
    const pp_recorder *recorder = out->recorder;
    pp_builder *builder = out->builder;
    pp_value_type clock = {0};
    if (recorder->timestamps.len > 0)
        clock = pp_value_type_of(builder, "timestamp", "nanoseconds");
    size_t events = 0;
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(builder->ctx, 1); i++) {
        struct pp_recorded_sample recorded = recorder->samples.at[i];
        events += recorded.kind == EVENT;
        if (!spell_values(out, i))
            continue;
        spell_labels(out, recorded.labels);
        if (recorded.kind == EVENT)
            pp_push(&builder->scratch, &out->labels,
                    (pp_label){.key = clock.type,
                               .num = recorder->timestamps.at[events - 1],
                               .num_unit = clock.unit});
        spell_stack(out, recorded.stack);
        pp_sample sample = {out->stack.at, out->stack.len, out->values, out->labels.at,
                            out->labels.len};
        if (recorded.kind == SUM) { // stacks that differ may have been given the same names
            pp_sum_sample(builder, &sample);
        } else {
            out->sample_with[recorded.stack] = (uint32_t)builder->profile->sample_count;
            pp_add_sample(builder, &sample);
        }
    }
}

void pp_finish_recording(pp_recorder *recorder, const pp_late_names *names) {
    pp_builder *builder = recorder->builder;
    pp_pool *pool = &builder->scratch;
    struct output out = {recorder, builder, .names = names ? *names : (pp_late_names){0}};
    out.sample_with = pp_alloc_none(pool, recorder->stacks.nodes.len + 1);
    out.values = pp_alloc(pool, recorder->types.len, sizeof *out.values);
    for (uint32_t i = 0; i < recorder->types.len; i++) {
        if (!recorder->types.at[i].is_omitted) {
            pp_push(pool, &out.kept_types, i);
            pp_add_type(builder, recorder->types.at[i].type);
        }
    }
    if (pp_ok(builder->ctx) && reserve_samples(&out))
        add_samples(&out);
    if (recorder->stacks.listed.at != builder->profile->stacks.at)
        pp_release(&builder->profile->pool, recorder->stacks.listed.at);
}
