// Spells out what a recorder holds, as the samples of a profile.
#include "model/recorder.h"

struct output {
    pp_recorder *recorder;
    pp_builder *builder;
    pp_late_names names;
    pp_indexes locations, label_sets; // the answers of `names`, by number
    uint32_t *stored_as;              // by stack: its number in the profile, or PP_NONE
    PP_VEC(pp_recorded_type) types;   // that are kept
    bool *is_kept;                    // by sample
    // Of the sample in hand.
    int64_t *values;
    pp_indexes stack;
    PP_VEC(pp_label) labels; // those of `spelled_set`
    pp_label_set spelled_set;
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

// Marks the samples that have a value other than 0.
static void choose_samples(struct output *out, const pp_recorded_type *type) {
    size_t count = pp_min(type->values.len, out->recorder->samples.len);
    for (size_t i = 0; i < count; i++)
        out->is_kept[i] |= type->values.at[i] != 0;
}

static void spell_values(struct output *out, size_t sample) {
    for (size_t i = 0; i < out->types.len; i++) {
        const pp_recorded_type *type = &out->types.at[i];
        out->values[i] = sample < type->values.len ? type->values.at[sample] : 0;
    }
}

static void spell_labels(struct output *out, pp_label_set set) {
    if (out->names.labels)
        set = ask_once(out, out->names.labels, &out->label_sets, set);
    if (set == out->spelled_set)
        return;
    out->spelled_set = set;
    out->labels.len = 0;
    while (set != PP_NO_LABELS && pp_proceed(out->builder->ctx, 1)) {
        const uint64_t *key = pp_key(&out->recorder->label_sets, set - 1);
        pp_push(&out->builder->scratch, &out->labels,
                (pp_label){.key = (pp_string)key[PP_SET_AND_KEY],
                           .str = (pp_string)(key[PP_TEXT_AND_UNIT] >> 32),
                           .num = (int64_t)key[PP_LABEL_NUMBER],
                           .num_unit = (pp_string)key[PP_TEXT_AND_UNIT]});
        set = (pp_label_set)(key[PP_SET_AND_KEY] >> 32);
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
    pp_spell_stack(&out->recorder->stacks, stack, out->stack.at);
    out->stack.len = depth;
    if (out->names.location)
        name_frames(out);
    if (out->stack.len == 0 && out->recorder->no_stack)
        out->stack.at[out->stack.len++] =
            pp_add_frame(builder, pp_cstr(out->recorder->no_stack), PP_STR(""), 0, 0);
}

// A chain of n calls is n stacks of n^2 / 2 frames in all. Find that out before spelling any. A
// stack counts for each sample that shares it, since whoever reads the profile may walk them all.
//
// If each sample has a listed stack of its own, the profile takes that list over, and writes in it
// only where it has been read.
static bool reserve_samples(struct output *out) {
    pp_recorder *recorder = out->recorder;
    pp_context *ctx = out->builder->ctx;
    pp_profile *profile = out->builder->profile;
    bool *is_seen = pp_alloc_zeroed(&out->builder->scratch, recorder->stacks.nodes.len + 1, 1);
    uint64_t frames = 0;
    uint64_t shared_frames = 0;
    size_t samples = 0;
    size_t sharers = 0;
    bool is_in_place = true;
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(ctx, 1); i++) {
        if (!out->is_kept[i])
            continue;
        struct pp_recorded_sample recorded = recorder->samples.at[i];
        pp_stack_node top = pp_stack_top(&recorder->stacks, recorded.stack);
        is_in_place &= top.caller == PP_NONE && top.frame >= frames;
        frames += top.depth;
        samples++;
        if (recorded.kind != PP_SUMMED_SAMPLE) {
            shared_frames += is_seen[recorded.stack] ? top.depth : 0;
            sharers += is_seen[recorded.stack];
            is_seen[recorded.stack] = true;
        }
    }
    pp_release(&out->builder->scratch, is_seen);
    if (frames > ctx->max_bytes / sizeof(uint32_t))
        return pp_too_large(ctx, "the call stacks");
    if ((uint64_t)samples * out->types.len > ctx->max_bytes / sizeof(int64_t))
        return pp_too_large(ctx, "the sample values");
    if (is_in_place && frames > 0) {
        pp_release(&profile->pool, profile->stacks.at);
        profile->stacks = (pp_indexes){recorder->stacks.listed.at, 0, recorder->stacks.listed.cap};
    }
    return pp_reserve(&profile->pool, &profile->stacks, (size_t)(frames - shared_frames)) &&
           pp_reserve(&profile->pool, &profile->stack_starts, samples - sharers) &&
           pp_reserve(&profile->pool, &profile->stack_of, sharers > 0 ? samples : 0) &&
           pp_reserve(&profile->pool, &profile->values, samples * out->types.len);
}

static void add_sample(struct output *out, struct pp_recorded_sample recorded) {
    pp_sample sample = {
        .values = out->values, .labels = out->labels.at, .label_count = out->labels.len};
    uint32_t *stored = &out->stored_as[recorded.stack];
    if (*stored != PP_NONE && recorded.kind != PP_SUMMED_SAMPLE) {
        pp_add_sample_like(out->builder, &sample, *stored);
        return;
    }
    spell_stack(out, recorded.stack);
    sample.stack = out->stack.at;
    sample.depth = out->stack.len;
    if (recorded.kind == PP_SUMMED_SAMPLE) {
        // Stacks that differ may have been given the same names.
        pp_sum_sample(out->builder, &sample);
    } else {
        *stored = (uint32_t)out->builder->profile->stack_starts.len - 1;
        pp_add_sample(out->builder, &sample);
    }
}

static pp_label time_label(pp_builder *builder, int64_t nanos) {
    pp_value_type clock = pp_value_type_of(builder, "timestamp", "nanoseconds");
    return (pp_label){.key = clock.type, .num = nanos, .num_unit = clock.unit};
}

// A list for events with this set to share, by its number in the profile.
static uint32_t add_label_list(struct output *out, pp_label_set set) {
    pp_profile *profile = out->builder->profile;
    spell_labels(out, set);
    for (size_t i = 0; i < out->labels.len; i++)
        pp_push(&profile->pool, &profile->labels, out->labels.at[i]);
    pp_push(&profile->pool, &profile->labels, time_label(out->builder, 0));
    if (profile->label_starts.len == 0)
        pp_push(&profile->pool, &profile->label_starts, 0);
    pp_push(&profile->pool, &profile->label_starts, (uint32_t)profile->labels.len);
    return (uint32_t)profile->label_starts.len - 2;
}

// For a recording of events alone, whose labels would take more memory than all else.
static void add_events(struct output *out) {
    const pp_recorder *recorder = out->recorder;
    pp_profile *profile = out->builder->profile;
    pp_context *ctx = out->builder->ctx;
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(ctx, 1); i++) {
        if (out->is_kept[i]) {
            spell_values(out, i);
            add_sample(out, recorder->samples.at[i]);
        }
    }
    uint32_t *list_of = pp_alloc_none(&out->builder->scratch, recorder->label_sets.count + 1);
    pp_reserve(&profile->pool, &profile->labels_of, profile->sample_count);
    pp_reserve(&profile->pool, &profile->times, profile->sample_count);
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(ctx, 1); i++) {
        pp_label_set set = recorder->samples.at[i].labels;
        if (!out->is_kept[i])
            continue;
        if (list_of[set] == PP_NONE)
            list_of[set] = add_label_list(out, set);
        pp_push(&profile->pool, &profile->labels_of, list_of[set]);
        pp_push(&profile->pool, &profile->times, recorder->timestamps.at[i]);
    }
}

static void add_samples(struct output *out) {
    const pp_recorder *recorder = out->recorder;
    pp_builder *builder = out->builder;
    size_t events = 0;
    for (size_t i = 0; i < recorder->samples.len && pp_proceed(builder->ctx, 1); i++) {
        struct pp_recorded_sample recorded = recorder->samples.at[i];
        events += recorded.kind == PP_EVENT_SAMPLE;
        if (!out->is_kept[i])
            continue;
        spell_values(out, i);
        spell_labels(out, recorded.labels);
        size_t set_size = out->labels.len;
        if (recorded.kind == PP_EVENT_SAMPLE)
            pp_push(&builder->scratch, &out->labels,
                    time_label(builder, recorder->timestamps.at[events - 1]));
        add_sample(out, recorded);
        out->labels.len = set_size;
    }
}

void pp_finish_recording(pp_recorder *recorder, const pp_late_names *names) {
    pp_builder *builder = recorder->builder;
    pp_pool *pool = &builder->scratch;
    struct output out = {recorder, builder, .names = names ? *names : (pp_late_names){0}};
    out.stored_as = pp_alloc_none(pool, recorder->stacks.nodes.len + 1);
    out.values = pp_alloc(pool, recorder->types.len, sizeof *out.values);
    out.is_kept = pp_alloc_zeroed(pool, recorder->samples.len, sizeof *out.is_kept);
    for (uint32_t i = 0;
         i < recorder->types.len && pp_proceed(pool->ctx, recorder->types.at[i].values.len); i++) {
        if (!recorder->types.at[i].is_omitted) {
            choose_samples(&out, &recorder->types.at[i]);
            pp_push(pool, &out.types, recorder->types.at[i]);
            pp_add_type(builder, recorder->types.at[i].type);
        }
    }
    bool has_only_events = recorder->timestamps.len == recorder->samples.len && !out.names.labels;
    if (pp_ok(builder->ctx) && reserve_samples(&out))
        (has_only_events ? add_events : add_samples)(&out);
    if (recorder->stacks.listed.at != builder->profile->stacks.at)
        pp_release(&builder->profile->pool, recorder->stacks.listed.at);
}
