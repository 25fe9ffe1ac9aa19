#include "read/mono/stacks.h"

static const struct type {
    const char *name, *unit;
    int counted_by; // the type is in the profile if this one's total is not 0
} types[PP_MONO_TYPE_COUNT] = {
    {"samples", "count", PP_MONO_SAMPLES},     {"calls", "count", PP_MONO_CALLS},
    {"wall", "nanoseconds", PP_MONO_CALLS},    {"alloc_objects", "count", PP_MONO_OBJECTS},
    {"alloc_space", "bytes", PP_MONO_OBJECTS},
};

// The words of a tally's key. The last two are 0 except for allocations.
enum { STACK, THREAD, CLASS_KIND, CLASS_ID, TALLY_WIDTH };

bool pp_mono_stacks_init(pp_mono_stacks *stacks, pp_builder *builder) {
    pp_pool *pool = &builder->scratch;
    *stacks = (pp_mono_stacks){.builder = builder,
                               .frames = pp_keys_in(pool, 3),
                               .edges = pp_keys_in(pool, 1),
                               .thread_ids = pp_keys_in(pool, 1),
                               .calls = pp_keys_in(pool, 1),
                               .tallies = pp_keys_in(pool, TALLY_WIDTH)};
    return pp_push(pool, &stacks->nodes, (pp_mono_node){0});
}

uint32_t pp_mono_thread_number(pp_mono_stacks *stacks, uint64_t id) {
    uint32_t number = pp_keys_add(&stacks->thread_ids, &id);
    if (number == stacks->threads.len)
        pp_push(&stacks->builder->scratch, &stacks->threads, (pp_mono_thread){.id = id});
    return pp_ok(stacks->builder->ctx) ? number : PP_NONE;
}

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

// The node for `frame` under `caller`; the number of nodes if it is yet to be added. Most nodes
// have one callee, which is found without the cache miss that a large index costs.
static pp_mono_stack callee_of(pp_mono_stacks *stacks, pp_mono_stack caller, uint32_t frame) {
    pp_mono_stack first = stacks->nodes.at[caller].first_callee;
    pp_mono_stack added = (pp_mono_stack)stacks->nodes.len;
    if (!first || stacks->nodes.at[first].frame == frame)
        return first ? first : added;
    uint32_t edge = pp_keys_add(&stacks->edges, (uint64_t[]){pair(caller, frame)});
    if (edge == stacks->later_callees.len)
        pp_push(&stacks->builder->scratch, &stacks->later_callees, added);
    return pp_ok(stacks->builder->ctx) ? stacks->later_callees.at[edge] : PP_MONO_EMPTY_STACK;
}

pp_mono_stack pp_mono_push(pp_mono_stacks *stacks, pp_mono_stack stack, pp_mono_frame frame) {
    pp_mono_node node = {
        .caller = stack,
        .frame = pp_keys_add(&stacks->frames, (uint64_t[]){frame.kind, frame.id, frame.address}),
        .depth = stacks->nodes.at[stack].depth + 1};
    pp_mono_stack pushed = callee_of(stacks, stack, node.frame);
    if (pushed == stacks->nodes.len && pp_push(&stacks->builder->scratch, &stacks->nodes, node) &&
        !stacks->nodes.at[stack].first_callee)
        stacks->nodes.at[stack].first_callee = pushed;
    return pp_proceed(stacks->builder->ctx, 1) ? pushed : PP_MONO_EMPTY_STACK;
}

pp_mono_stack pp_mono_push_all(pp_mono_stacks *stacks, pp_mono_stack stack,
                               pp_mono_frames *frames) {
    while (frames->len > 0)
        stack = pp_mono_push(stacks, stack, frames->at[--frames->len]);
    return stack;
}

// No value is negative, so a tally fits if the total does.
static void count(pp_mono_stacks *stacks, const uint64_t *key, int type, pp_uint128 value) {
    pp_builder *builder = stacks->builder;
    if (value > (uint64_t)(INT64_MAX - stacks->totals.of[type]))
        pp_fail(builder->ctx, PP_OVERFLOW,
                "offset %zu: integer overflow: the total of %s does not fit 64 bits",
                stacks->offset, types[type].name);
    uint32_t tally = pp_keys_add(&stacks->tallies, key);
    if (tally == stacks->values.len)
        pp_push(&builder->scratch, &stacks->values, (pp_mono_values){0});
    if (!pp_ok(builder->ctx))
        return;
    stacks->values.at[tally].of[type] += (int64_t)value;
    stacks->totals.of[type] += (int64_t)value;
}

static void pass_time(pp_mono_stacks *stacks, uint32_t thread, pp_uint128 time) {
    pp_mono_thread *state = &stacks->threads.at[thread];
    if (state->calls != PP_MONO_EMPTY_STACK && time > state->time)
        count(stacks, (uint64_t[TALLY_WIDTH]){state->calls, thread}, PP_MONO_WALL,
              time - state->time);
    state->time = time;
}

void pp_mono_open(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    pass_time(stacks, thread, time);
    pp_mono_stack pushed = pp_mono_push(stacks, stacks->threads.at[thread].calls, frame);
    uint64_t key = pair(thread, stacks->nodes.at[pushed].frame);
    uint32_t call = pp_keys_add(&stacks->calls, &key);
    if (call == stacks->open_calls.len)
        pp_push(&stacks->builder->scratch, &stacks->open_calls, 0);
    if (!pp_ok(stacks->builder->ctx))
        return;
    stacks->open_calls.at[call]++;
    stacks->threads.at[thread].calls = pushed;
}

void pp_mono_enter(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    pp_mono_open(stacks, thread, frame, time);
    pp_mono_thread *state = &stacks->threads.at[thread];
    state->has_entered = true;
    count(stacks, (uint64_t[TALLY_WIDTH]){state->calls, thread}, PP_MONO_CALLS, 1);
}

static uint32_t find_call(const pp_mono_stacks *stacks, uint32_t thread, uint32_t frame) {
    return pp_keys_find(&stacks->calls, (uint64_t[]){pair(thread, frame)});
}

void pp_mono_leave(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time) {
    pass_time(stacks, thread, time);
    uint32_t left =
        pp_keys_find(&stacks->frames, (uint64_t[]){frame.kind, frame.id, frame.address});
    uint32_t call = find_call(stacks, thread, left);
    // The count spares an unmatched exit the search of a deep stack.
    if (!pp_ok(stacks->builder->ctx) || call == PP_NONE || stacks->open_calls.at[call] == 0)
        return;
    const pp_mono_node *top = &stacks->nodes.at[stacks->threads.at[thread].calls];
    for (; top->frame != left; top = &stacks->nodes.at[top->caller])
        stacks->open_calls.at[find_call(stacks, thread, top->frame)]--;
    stacks->open_calls.at[call]--;
    stacks->threads.at[thread].calls = top->caller;
}

void pp_mono_hit(pp_mono_stacks *stacks, uint32_t thread, pp_mono_stack stack) {
    count(stacks, (uint64_t[TALLY_WIDTH]){stack, thread}, PP_MONO_SAMPLES, 1);
}

void pp_mono_allocate(pp_mono_stacks *stacks, uint32_t thread, pp_mono_stack stack,
                      pp_mono_kind kind, uint64_t id, uint64_t bytes) {
    uint64_t key[TALLY_WIDTH] = {stack, thread, kind, id};
    count(stacks, key, PP_MONO_OBJECTS, 1);
    count(stacks, key, PP_MONO_SPACE, bytes);
}

int64_t pp_mono_nanoseconds(pp_context *ctx, size_t offset, uint64_t count, uint64_t unit) {
    if (count <= INT64_MAX / unit)
        return (int64_t)(count * unit);
    pp_fail(ctx, PP_OVERFLOW,
            "offset %zu: integer overflow: a time in nanoseconds does not fit 64 bits", offset);
    return 0;
}

// From here on, tallies become samples.
struct output {
    pp_builder *builder;
    const pp_mono_stacks *stacks;
    pp_mono_symbols *symbols;
    pp_mono_locator *locate;
    void *reader;
    uint32_t *locations; // of each frame
    bool *is_located;
    pp_indexes stack;
};

static bool is_present(const pp_mono_stacks *stacks, size_t type) {
    return stacks->totals.of[types[type].counted_by] > 0;
}

static void add_types(const pp_mono_stacks *stacks) {
    pp_builder *builder = stacks->builder;
    bool has_calls = is_present(stacks, PP_MONO_CALLS);
    bool has_objects = is_present(stacks, PP_MONO_OBJECTS);
    size_t preferred = has_calls ? PP_MONO_WALL : PP_MONO_SPACE;
    if (is_present(stacks, PP_MONO_SAMPLES) || !(has_calls || has_objects))
        preferred = PP_MONO_SAMPLES;
    for (size_t i = 0; i < PP_COUNT(types); i++)
        if (is_present(stacks, i) || i == preferred)
            pp_add_type(builder, pp_value_type_of(builder, types[i].name, types[i].unit));
    builder->profile->header.default_sample_type =
        pp_add_string(builder, pp_cstr(types[preferred].name));
}

// A chain of n calls is n stacks of n^2 / 2 frames in all. Find that out before spelling any.
static bool frames_fit(const pp_mono_stacks *stacks) {
    pp_context *ctx = stacks->builder->ctx;
    uint64_t frames = 0;
    for (size_t i = 0; i < stacks->values.len; i++)
        frames += stacks->nodes.at[pp_key(&stacks->tallies, i)[STACK]].depth;
    return frames <= ctx->max_bytes / sizeof(uint32_t) || pp_too_large(ctx, "the call stacks");
}

static void spell_stack(struct output *out, pp_mono_stack stack) {
    const pp_mono_node *nodes = out->stacks->nodes.at;
    out->stack.len = 0;
    if (!pp_reserve(&out->builder->scratch, &out->stack, nodes[stack].depth + 1))
        return;
    for (; stack != PP_MONO_EMPTY_STACK; stack = nodes[stack].caller) {
        uint32_t frame = nodes[stack].frame;
        if (!out->is_located[frame])
            out->locations[frame] = out->locate(out->reader, frame);
        out->is_located[frame] = true;
        if (out->locations[frame] != PP_NONE)
            out->stack.at[out->stack.len++] = out->locations[frame];
    }
    if (out->stack.len == 0)
        out->stack.at[out->stack.len++] =
            pp_mono_location(out->builder, pp_mono_name(out->symbols, NULL), PP_NONE, 0);
}

static pp_label name_label(struct output *out, pp_str key, pp_mono_symbol *symbol) {
    pp_label label = {.key = pp_add_string(out->builder, key)};
    label.str = pp_mono_name(out->symbols, symbol);
    return label;
}

// Returns how many there are.
static size_t make_labels(struct output *out, const uint64_t *key, pp_label labels[3]) {
    if (key[THREAD] == PP_NONE)
        return 0;
    size_t count = 0;
    uint64_t id = out->stacks->threads.at[key[THREAD]].id;
    labels[count++] =
        (pp_label){.key = pp_add_string(out->builder, PP_STR("thread_id")), .num = (int64_t)id};
    pp_mono_symbol *thread = pp_mono_find(out->symbols, PP_MONO_THREAD, id);
    if (thread && thread->name.len > 0)
        labels[count++] = name_label(out, PP_STR("thread"), thread);
    if (key[CLASS_KIND] == PP_MONO_NOTHING)
        return count;
    pp_mono_symbol *of = pp_mono_find(out->symbols, (pp_mono_kind)key[CLASS_KIND], key[CLASS_ID]);
    if (of && of->kind == PP_MONO_VTABLE)
        of = pp_mono_find(out->symbols, PP_MONO_CLASS, of->owner);
    labels[count++] = name_label(out, PP_STR("class"), of);
    return count;
}

static void add_sample(struct output *out, size_t tally) {
    int64_t values[PP_MONO_TYPE_COUNT];
    size_t count = 0;
    bool has_value = false; // not so for compile time in a file that has no calls
    for (size_t i = 0; i < PP_COUNT(types); i++) {
        if (is_present(out->stacks, i)) {
            values[count] = out->stacks->values.at[tally].of[i];
            has_value |= values[count++] != 0;
        }
    }
    if (!has_value)
        return;
    const uint64_t *key = pp_key(&out->stacks->tallies, tally);
    pp_label labels[3];
    size_t label_count = make_labels(out, key, labels);
    spell_stack(out, (pp_mono_stack)key[STACK]);
    pp_sum_sample(out->builder,
                  &(pp_sample){out->stack.at, out->stack.len, values, labels, label_count});
}

void pp_mono_add_samples(pp_mono_stacks *stacks, pp_mono_symbols *symbols, pp_mono_locator *locate,
                         void *reader) {
    pp_builder *builder = stacks->builder;
    if (!pp_ok(builder->ctx) || !frames_fit(stacks))
        return;
    struct output out = {builder, stacks, symbols, locate, .reader = reader};
    out.locations = pp_alloc_none(&builder->scratch, stacks->frames.count);
    out.is_located = pp_alloc_zeroed(&builder->scratch, stacks->frames.count, sizeof(bool));
    add_types(stacks);
    for (size_t i = 0; i < stacks->values.len && pp_proceed(builder->ctx, 1); i++)
        add_sample(&out, i);
}
