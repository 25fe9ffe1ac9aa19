#include "write/folded.h"

#include "base/ranking.h"

struct line {
    pp_sum value;
    size_t start, length; // of its stack in the text
};

// Stacks are told apart by their text, since different names can be spelled alike in it.
struct lines {
    pp_buffer text;
    PP_VEC(struct line) all;
    pp_index index;
};

static pp_str stack_of(const struct lines *lines, uint32_t line) {
    return (pp_str){lines->text.at + lines->all.at[line].start, lines->all.at[line].length};
}

static void add_sample(struct lines *lines, const pp_frames *frames, size_t sample, int64_t value) {
    pp_pool *pool = lines->text.pool;
    size_t start = lines->text.len;
    pp_put_stack(&lines->text, frames, sample);
    if (lines->text.len == start)
        pp_put(&lines->text, PP_STR("<empty>"));
    pp_str stack = pp_skip(pp_contents(&lines->text), start);
    uint64_t hash = pp_hash_bytes(pool->ctx->seed, stack.at, stack.len);
    pp_probe probe = pp_index_probe(&lines->index, hash);
    for (uint32_t line; pp_probe_next(&probe, &line);) {
        if (pp_equal(stack_of(lines, line), stack)) {
            lines->all.at[line].value += value;
            lines->text.len = start;
            return;
        }
    }
    if (pp_push(pool, &lines->all, (struct line){value, start, stack.len}))
        pp_index_add(pool, &lines->index, hash, lines->all.len - 1);
}

static int compare_lines(const void *lines, uint32_t a, uint32_t b) {
    return pp_compare(stack_of(lines, a), stack_of(lines, b));
}

void pp_write_folded(pp_buffer *out, const pp_frames *frames, uint32_t type) {
    pp_context *ctx = out->pool->ctx;
    pp_pool scratch = pp_pool_for(ctx, "the folded text");
    struct lines lines = {.text = pp_buffer_in(&scratch)};
    for (size_t i = 0; i < frames->profile->sample_count && pp_ok(ctx); i++)
        if (pp_value_at(frames->profile, i, type) != 0)
            add_sample(&lines, frames, i, pp_value_at(frames->profile, i, type));
    const uint32_t *order = pp_sorted(&scratch, lines.all.len, compare_lines, &lines);
    for (size_t i = 0; order && i < lines.all.len && pp_ok(ctx); i++) {
        pp_sum value = lines.all.at[order[i]].value;
        if (value == 0)
            continue;
        pp_put(out, stack_of(&lines, order[i]));
        pp_put_char(out, ' ');
        pp_put_int(out, pp_narrow(ctx, value));
        pp_put_char(out, '\n');
    }
    pp_pool_free(&scratch);
}
