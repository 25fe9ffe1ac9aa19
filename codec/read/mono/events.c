#include "read/mono/events.h"

enum { SAMPLES, CALLS, WALL, OBJECTS, SPACE };

static const struct type {
    const char *name, *unit;
    int counted_by; // the type is in the profile if this one's total is not 0
} types[] = {
    {"samples", "count", SAMPLES},     {"calls", "count", CALLS},
    {"wall", "nanoseconds", CALLS},    {"alloc_objects", "count", OBJECTS},
    {"alloc_space", "bytes", OBJECTS},
};

// The words of a key in `labels`. The last two are 0 except for allocations.
enum { THREAD, CLASS_KIND, CLASS_ID, LABEL_WORDS };

pp_mono_events pp_mono_events_for(pp_builder *builder) {
    pp_pool *pool = &builder->scratch;
    pp_mono_events events = {.recorder = pp_recorder_for(builder, "offset"),
                             .symbols = pp_mono_symbols_for(builder),
                             .frames = pp_keys_in(pool, 3),
                             .labels = pp_keys_in(pool, LABEL_WORDS),
                             .thread_ids = pp_keys_in(pool, 1),
                             .calls = pp_keys_in(pool, 1)};
    events.recorder.no_stack = PP_MONO_UNKNOWN.at;
    for (size_t i = 0; i < PP_COUNT(types); i++)
        pp_record_type(&events.recorder, pp_cstr(types[i].name), pp_cstr(types[i].unit));
    return events;
}

static uint32_t thread_labels(pp_mono_events *events, uint32_t thread) {
    return pp_keys_add(&events->labels, (uint64_t[LABEL_WORDS]){thread});
}

uint32_t pp_mono_thread_number(pp_mono_events *events, uint64_t id) {
    pp_builder *builder = events->recorder.builder;
    uint32_t number = pp_keys_add(&events->thread_ids, &id);
    if (number == events->threads.len)
        pp_push(&builder->scratch, &events->threads,
                (pp_mono_thread){id, .labels = thread_labels(events, number)});
    return pp_ok(builder->ctx) ? number : PP_NONE;
}

pp_stack pp_mono_push(pp_mono_events *events, pp_stack stack, pp_mono_frame frame) {
    uint64_t key[] = {frame.kind, frame.id, frame.address};
    return pp_push_frame(&events->recorder.stacks, stack, pp_keys_add(&events->frames, key));
}

pp_stack pp_mono_push_all(pp_mono_events *events, pp_stack stack, pp_mono_chain *chain) {
    while (chain->len > 0)
        stack = pp_mono_push(events, stack, chain->at[--chain->len]);
    return stack;
}

static void count_in_call(pp_mono_events *events, uint32_t thread, uint32_t type, pp_sum value) {
    const pp_mono_thread *state = &events->threads.at[thread];
    pp_recorder *recorder = &events->recorder;
    pp_count(recorder, pp_record_sum(recorder, state->calls, state->labels), type, value);
}

static void pass_time(pp_mono_events *events, uint32_t thread, pp_uint128 time) {
    pp_mono_thread *state = &events->threads.at[thread];
    if (state->calls != PP_EMPTY_STACK && time > state->time) {
        pp_uint128 elapsed = time - state->time;
        count_in_call(events, thread, WALL, elapsed >> 64 ? UINT64_MAX : (uint64_t)elapsed);
    }
    state->time = time;
}

static uint64_t call_key(uint32_t thread, uint32_t frame) {
    return (uint64_t)thread << 32 | frame;
}

void pp_mono_open(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    pp_builder *builder = events->recorder.builder;
    pass_time(events, thread, time);
    pp_stack pushed = pp_mono_push(events, events->threads.at[thread].calls, frame);
    uint64_t key = call_key(thread, pp_stack_top(&events->recorder.stacks, pushed).frame);
    uint32_t call = pp_keys_add(&events->calls, &key);
    if (call == events->open_calls.len)
        pp_push(&builder->scratch, &events->open_calls, 0);
    if (!pp_ok(builder->ctx))
        return;
    events->open_calls.at[call]++;
    events->threads.at[thread].calls = pushed;
}

void pp_mono_enter(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    pp_mono_open(events, thread, frame, time);
    events->threads.at[thread].has_entered = true;
    count_in_call(events, thread, CALLS, 1);
}

static uint32_t find_call(const pp_mono_events *events, uint32_t thread, uint32_t frame) {
    return pp_keys_find(&events->calls, (uint64_t[]){call_key(thread, frame)});
}

void pp_mono_leave(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    const pp_stacks *stacks = &events->recorder.stacks;
    pass_time(events, thread, time);
    uint32_t left =
        pp_keys_find(&events->frames, (uint64_t[]){frame.kind, frame.id, frame.address});
    uint32_t call = find_call(events, thread, left);
    // The count spares an unmatched exit the search of a deep stack.
    if (!pp_ok(stacks->pool->ctx) || call == PP_NONE || events->open_calls.at[call] == 0)
        return;
    pp_stack_node top = pp_stack_top(stacks, events->threads.at[thread].calls);
    for (; top.frame != left; top = pp_stack_top(stacks, top.caller))
        events->open_calls.at[find_call(events, thread, top.frame)]--;
    events->open_calls.at[call]--;
    events->threads.at[thread].calls = top.caller;
}

void pp_mono_hit(pp_mono_events *events, uint32_t thread, pp_stack stack) {
    pp_recorder *recorder = &events->recorder;
    pp_count(recorder, pp_record_sum(recorder, stack, thread_labels(events, thread)), SAMPLES, 1);
}

void pp_mono_allocate(pp_mono_events *events, uint32_t thread, pp_stack stack, pp_mono_kind kind,
                      uint64_t id, uint64_t bytes) {
    uint32_t labels = pp_keys_add(&events->labels, (uint64_t[]){thread, kind, id});
    uint32_t sample = pp_record_sum(&events->recorder, stack, labels);
    pp_count(&events->recorder, sample, OBJECTS, 1);
    pp_count(&events->recorder, sample, SPACE, bytes);
}

int64_t pp_mono_nanoseconds(pp_context *ctx, size_t offset, uint64_t count, uint64_t unit) {
    if (count <= INT64_MAX / unit)
        return (int64_t)(count * unit);
    pp_fail(ctx, PP_OVERFLOW,
            "offset %zu: integer overflow: a time in nanoseconds does not fit 64 bits", offset);
    return 0;
}

// Not pp_with_text(), which would hash a long name again for each thread or vtable.
static pp_label_set with_name(pp_mono_events *events, pp_label_set labels, pp_str key,
                              pp_mono_symbol *symbol) {
    pp_label label = {.key = pp_add_string(events->recorder.builder, key)};
    label.str = pp_mono_name(&events->symbols, symbol);
    return pp_with_label(&events->recorder, labels, label);
}

static pp_label_set name_labels(void *reader, uint32_t number) {
    pp_mono_events *events = reader;
    const pp_mono_symbols *symbols = &events->symbols;
    const uint64_t *key = pp_key(&events->labels, number);
    if (key[THREAD] == PP_NONE)
        return PP_NO_LABELS;
    uint64_t id = events->threads.at[key[THREAD]].id;
    pp_label_set labels =
        pp_with_number(&events->recorder, PP_NO_LABELS, "thread_id", (int64_t)id, "");
    pp_mono_symbol *thread = pp_mono_find(symbols, PP_MONO_THREAD, id);
    if (thread && thread->name.len > 0)
        labels = with_name(events, labels, PP_STR("thread"), thread);
    if (key[CLASS_KIND] == PP_MONO_NOTHING)
        return labels;
    pp_mono_symbol *of = pp_mono_find(symbols, (pp_mono_kind)key[CLASS_KIND], key[CLASS_ID]);
    if (of && of->kind == PP_MONO_VTABLE)
        of = pp_mono_find(symbols, PP_MONO_CLASS, of->owner);
    return with_name(events, labels, PP_STR("class"), of);
}

void pp_mono_finish(pp_mono_events *events, uint32_t (*locate)(void *reader, uint32_t frame)) {
    pp_builder *builder = events->recorder.builder;
    pp_recorded_type *recorded = events->recorder.types.at;
    if (!pp_ok(builder->ctx))
        return;
    size_t preferred = recorded[CALLS].total > 0 ? WALL : SPACE;
    if (recorded[SAMPLES].total > 0 || (recorded[CALLS].total == 0 && recorded[OBJECTS].total == 0))
        preferred = SAMPLES;
    for (size_t i = 0; i < PP_COUNT(types); i++)
        recorded[i].is_omitted = recorded[types[i].counted_by].total == 0 && i != preferred;
    builder->profile->header.default_sample_type = recorded[preferred].type.type;
    pp_finish_recording(&events->recorder, &(pp_late_names){events, locate, name_labels});
}
