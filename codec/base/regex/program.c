// Code is only ever added, so the limit on instructions also bounds the time spent here.
#include "base/regex/program.h"

enum { MAX_INSTRUCTIONS = 10000 };

bool pp_program_reject(const pp_program *program, const char *why, pp_str part) {
    return pp_fail(program->pool->ctx, PP_BAD_PATTERN, "bad pattern '%s': %s%s%s",
                   pp_excerpt(program->pattern).text, why, part.len ? ": " : "",
                   pp_excerpt(part).text);
}

static bool make_room(pp_program *program, size_t count) {
    if (program->code.len + count > MAX_INSTRUCTIONS)
        return pp_program_reject(program, "over the limit of 10000 instructions", PP_STR(""));
    return pp_ok(program->pool->ctx) && pp_reserve(program->pool, &program->code, count);
}

static void insert(pp_program *program, size_t at, pp_opcode op, size_t argument) {
    if (!make_room(program, 1))
        return;
    pp_instruction *place = program->code.at + at;
    memmove(place + 1, place, (program->code.len++ - at) * sizeof *place);
    *place = (pp_instruction){op, (uint32_t)argument};
}

static void append_copy(pp_program *program, size_t start, size_t size) {
    if (!make_room(program, size))
        return;
    pp_instruction *code = program->code.at;
    memcpy(code + program->code.len, code + start, size * sizeof *code);
    program->code.len += size;
}

void pp_program_emit(pp_program *program, pp_opcode op, uint32_t argument) {
    insert(program, program->code.len, op, argument);
}

void pp_program_emit_class(pp_program *program, pp_charset set) {
    pp_charset_tidy(&set);
    // Folding may have left room for a thousand ranges.
    set.at = pp_resize(program->pool, set.at, set.len, sizeof *set.at);
    set.cap = set.len;
    if (!set.at)
        return;
    pp_character_class class = {.set = set};
    for (size_t i = 0; i < set.len; i++)
        for (uint32_t c = set.at[i].first; c <= set.at[i].last && c < 128; c++)
            class.ascii[c / 64] |= (uint64_t)1 << c % 64;
    pp_program_emit(program, PP_OP_CLASS, (uint32_t)program->classes.len);
    pp_push(program->pool, &program->classes, class);
}

void pp_program_repeat(pp_program *program, size_t start, uint32_t min, uint32_t max) {
    size_t size = program->code.len - start;
    if (size == 0)
        return;
    uint32_t copies = 1;
    for (; copies < min; copies++)
        append_copy(program, start, size);
    if (max == PP_NONE)
        pp_program_emit(program, PP_OP_SPLIT, -(uint32_t)size);
    for (; max != PP_NONE && copies < max; copies++) {
        pp_program_emit(program, PP_OP_SPLIT, (max - copies) * (uint32_t)(size + 1));
        append_copy(program, start, size);
    }
    if (min == 0)
        insert(program, start, max ? PP_OP_SPLIT : PP_OP_JUMP, program->code.len - start + 1);
}

void pp_program_alternate(pp_program *program, size_t start, uint32_t *exits) {
    pp_program_emit(program, PP_OP_JUMP, *exits);
    insert(program, start, PP_OP_SPLIT, program->code.len - start + 1);
    *exits = (uint32_t)program->code.len - 1;
}

void pp_program_join(pp_program *program, uint32_t exits) {
    while (exits != PP_NONE) {
        pp_instruction *jump = &program->code.at[exits];
        uint32_t earlier = jump->argument;
        jump->argument = (uint32_t)program->code.len - exits;
        exits = earlier;
    }
}
