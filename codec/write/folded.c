// Samples are first added up by the numbers of their names, so that a stack is spelled only once
// however many samples have it and however long its names are.
#include "write/folded.h"

#include "base/ranking.h"

struct stack {
    pp_sum value;
    size_t sample;        // the first that has it
    size_t start, length; // of its text
};

struct stacks {
    pp_pool *pool;
    const pp_frames *frames;
    PP_VEC(struct stack) all;
    pp_index index;
    pp_indexes at_hand, other;
    pp_buffer text;
};

// A sample's names, as the bytes of their numbers, which are put in `names`.
static pp_str names_of(const struct stacks *stacks, size_t sample, pp_indexes *names) {
    if (!pp_expand_stack(stacks->pool, stacks->frames, sample, names))
        return PP_STR("");
    for (size_t i = 0; i < names->len; i++)
        names->at[i] = stacks->frames->at[names->at[i]].name;
    return (pp_str){(const char *)names->at, names->len * sizeof *names->at};
}

static void add_sample(struct stacks *stacks, size_t sample, int64_t value) {
    pp_str names = names_of(stacks, sample, &stacks->at_hand);
    uint64_t hash = pp_hash_bytes(stacks->pool->ctx->seed, names.at, names.len);
    pp_probe probe = pp_index_probe(&stacks->index, hash);
    for (uint32_t i; pp_probe_next(&probe, &i);) {
        if (pp_equal(names_of(stacks, stacks->all.at[i].sample, &stacks->other), names)) {
            stacks->all.at[i].value += value;
            return;
        }
    }
    if (pp_push(stacks->pool, &stacks->all, (struct stack){.value = value, .sample = sample}))
        pp_index_add(stacks->pool, &stacks->index, hash, stacks->all.len - 1);
}

static void spell(struct stacks *stacks, struct stack *stack) {
    stack->start = stacks->text.len;
    pp_put_stack(&stacks->text, stacks->frames, stack->sample);
    if (stacks->text.len == stack->start)
        pp_put(&stacks->text, PP_STR("<empty>"));
    stack->length = stacks->text.len - stack->start;
}

static pp_str text_of(const struct stacks *stacks, uint32_t stack) {
    return (pp_str){stacks->text.at + stacks->all.at[stack].start, stacks->all.at[stack].length};
}

static int compare_stacks(const void *stacks, uint32_t a, uint32_t b) {
    return pp_compare(text_of(stacks, a), text_of(stacks, b));
}

// Different names can be spelled alike, and such stacks share a line.
static void put_lines(pp_buffer *out, const struct stacks *stacks, const uint32_t *order) {
    pp_context *ctx = out->pool->ctx;
    for (size_t i = 0; i < stacks->all.len && pp_proceed(ctx, 64);) {
        pp_str text = text_of(stacks, order[i]);
        pp_sum value = stacks->all.at[order[i]].value;
        while (++i < stacks->all.len && pp_equal(text_of(stacks, order[i]), text))
            value += stacks->all.at[order[i]].value;
        if (value == 0)
            continue;
        pp_put(out, text);
        pp_put_char(out, ' ');
        pp_put_int(out, pp_narrow(ctx, value));
        pp_put_char(out, '\n');
    }
}

void pp_write_folded(pp_buffer *out, const pp_frames *frames, uint32_t type) {
    pp_context *ctx = out->pool->ctx;
    pp_pool scratch = pp_pool_for(ctx, "the folded text");
    struct stacks stacks = {.pool = &scratch, .frames = frames, .text = pp_buffer_in(&scratch)};
    for (size_t i = 0; i < frames->profile->sample_count && pp_ok(ctx); i++)
        if (pp_value_at(frames->profile, i, type) != 0)
            add_sample(&stacks, i, pp_value_at(frames->profile, i, type));
    for (size_t i = 0; i < stacks.all.len && pp_ok(ctx); i++)
        spell(&stacks, &stacks.all.at[i]);
    const uint32_t *order = pp_sorted(&scratch, stacks.all.len, compare_stacks, &stacks);
    if (order)
        put_lines(out, &stacks, order);
    pp_pool_free(&scratch);
}
