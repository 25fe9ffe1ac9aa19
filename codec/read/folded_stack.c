#include "read/folded_stack.h"

#include "parse/lines.h"

struct pp_folded_frame {
    pp_string name;
    uint32_t end; // of the name in the text
};

// The length of a start that `a` and `b` share, in whole words.
static size_t shared_length(pp_str a, pp_str b) {
    size_t length = 0;
    while (length + 8 <= pp_min(a.len, b.len) && memcmp(a.at + length, b.at + length, 8) == 0)
        length += 8;
    return length;
}

// Most files are sorted, so that a stack starts as the previous one did. Keeps those frames, and
// returns the text that follows them.
static pp_str reuse_frames(pp_pool *pool, pp_str text, pp_folded_stack *stack) {
    size_t shared = shared_length(text, pp_contents(&stack->text));
    while (stack->frames.len > 0 && stack->frames.at[stack->frames.len - 1].end >= shared)
        stack->frames.len--;
    stack->text.pool = pool;
    stack->text.len = shared;
    pp_put(&stack->text, pp_skip(text, shared));
    return pp_skip(text, stack->frames.len > 0 ? stack->frames.at[stack->frames.len - 1].end : 0);
}

size_t pp_split_folded_names(pp_builder *names, pp_str text, pp_folded_stack *stack) {
    pp_pool *pool = &names->scratch;
    text = pp_trim_start(pp_trim_end(text));
    for (pp_str rest = reuse_frames(pool, text, stack); rest.len > 0 && pp_proceed(pool->ctx, 1);) {
        const char *end = memchr(rest.at, ';', rest.len); // pp_split() costs a twentieth more
        pp_str name = {rest.at, end ? (size_t)(end - rest.at) : rest.len};
        rest = pp_skip(rest, name.len + (end != NULL));
        if (stack->is_spaced)
            pp_take_prefix(&name, PP_STR(" "));
        if (name.len > 0)
            pp_push(pool, &stack->frames,
                    (struct pp_folded_frame){pp_add_string(names, name),
                                             (uint32_t)(name.at + name.len - text.at)});
    }
    size_t depth = stack->frames.len;
    if (!pp_reserve(pool, &stack->locations, depth))
        return 0;
    for (size_t i = depth; i-- > 0;)
        stack->locations.at[stack->locations.len++] = stack->frames.at[i].name;
    return depth;
}

void pp_locate_folded_names(pp_builder *builder, const pp_builder *names, pp_folded_stack *stack,
                            size_t first, size_t count) {
    pp_indexes *known = &stack->location_of_name;
    while (known->len < pp_string_count(names->profile))
        if (!pp_push(&builder->scratch, known, PP_NONE))
            return;
    for (size_t i = first + count; i-- > first;) {
        pp_string name = stack->locations.at[i];
        if (known->at[name] == PP_NONE && pp_proceed(builder->ctx, 16)) {
            pp_function function = {.name = name};
            if (names != builder)
                function.name = pp_add_string(builder, pp_string_at(names->profile, name));
            known->at[name] = pp_add_frame_at(builder, function, (pp_line){0}, PP_NONE, 0);
        }
        stack->locations.at[i] = known->at[name];
    }
}

bool pp_split_folded_stack(pp_builder *builder, pp_str text, pp_folded_stack *stack) {
    stack->locations.len = 0;
    pp_locate_folded_names(builder, builder, stack, 0, pp_split_folded_names(builder, text, stack));
    return pp_ok(builder->ctx);
}
