// A program is DWARF expressions, one after the other: first that of the canonical frame address
// (CFA), then one for each register that has changed. No operation jumps, so time is bounded.
#include "symbols/cfi.h"

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "base/number.h"
#include "symbols/elf_file.h"

enum { WORD = 8, LONGEST_EXPRESSION = 32 };

// Operations of our own, past DWARF's. The first three end an expression.
enum {
    SET_CFA = 0x100,
    SET_REGISTER,  // `number` to the result
    LOAD_REGISTER, // `number` from that address
    RETURN,        // ends the program; `number` is whether the caller made a call
    STOP,          // ends it with no caller
};

struct pp_cfi_op {
    uint32_t code;
    uint32_t source; // the register of DW_OP_bregx
    uint64_t number;
};

static void emit(pp_cfi_programs *programs, struct pp_cfi_op op) {
    pp_push(programs->pool, programs, op);
}

// Rules that libdw cannot decode count as absent, unless it was for want of memory.
static bool succeeded(pp_cfi_programs *programs, int result) {
    if (result != 0)
        pp_is_damage(programs->pool->ctx);
    return result == 0;
}

// Gives one form to the operations that DWARF has many of.
static struct pp_cfi_op simplified(Dwarf_Op op) {
    uint32_t code = op.atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return (struct pp_cfi_op){DW_OP_constu, .number = code - DW_OP_lit0};
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return (struct pp_cfi_op){DW_OP_constu, .number = op.number};
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return (struct pp_cfi_op){DW_OP_bregx, code - DW_OP_breg0, op.number};
    if (code == DW_OP_bregx || code == DW_OP_regx)
        return (struct pp_cfi_op){DW_OP_bregx,
                                  op.number < PP_REGISTERS ? (uint32_t)op.number : PP_REGISTERS,
                                  code == DW_OP_bregx ? op.number2 : 0};
    return (struct pp_cfi_op){code, .number = op.number};
}

static void emit_expression(pp_cfi_programs *programs, const Dwarf_Op *ops, size_t count) {
    if (count > LONGEST_EXPRESSION)
        emit(programs, (struct pp_cfi_op){.code = STOP});
    for (size_t i = 0; i < count && count <= LONGEST_EXPRESSION; i++)
        if (ops[i].atom != DW_OP_stack_value)
            emit(programs, simplified(ops[i]));
}

// A register without a rule keeps its value. False if it has none.
static bool emit_register(pp_cfi_programs *programs, Dwarf_Frame *frame, int column,
                          uint64_t target) {
    Dwarf_Op storage[3];
    Dwarf_Op *ops;
    size_t count;
    if (!succeeded(programs, dwarf_frame_register(frame, column, storage, &ops, &count)) ||
        count == 0)
        return false;
    bool is_value = ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx;
    emit_expression(programs, ops, count);
    emit(programs, (struct pp_cfi_op){is_value ? SET_REGISTER : LOAD_REGISTER, .number = target});
    return true;
}

// The outermost function says that it has no return address.
static void emit_program(pp_cfi_programs *programs, Dwarf_Frame *frame) {
    bool is_signal = false;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    Dwarf_Op *ops;
    size_t count;
    bool has_caller = succeeded(programs, dwarf_frame_cfa(frame, &ops, &count));
    if (has_caller) {
        emit_expression(programs, ops, count);
        emit(programs, (struct pp_cfi_op){.code = SET_CFA});
        has_caller = emit_register(programs, frame, return_column, PP_PROGRAM_COUNTER);
    }
    for (int i = 0; i < PP_PROGRAM_COUNTER && has_caller; i++)
        emit_register(programs, frame, i, (uint64_t)i);
    emit(programs, (struct pp_cfi_op){has_caller ? RETURN : STOP, .number = !is_signal});
}

uint32_t pp_compile_cfi(pp_cfi_programs *programs, Dwarf_CFI *cfi, uint64_t address) {
    pp_context *ctx = programs->pool->ctx;
    uint32_t start = (uint32_t)programs->len;
    Dwarf_Frame *frame = NULL;
    bool is_found =
        pp_has_headroom(ctx) && succeeded(programs, dwarf_cfi_addrframe(cfi, address, &frame));
    if (is_found)
        emit_program(programs, frame);
    free(frame);
    return is_found && pp_ok(ctx) ? start : PP_NONE;
}

static bool load(const pp_activation *activation, uint64_t address, uint64_t *value) {
    uint64_t offset = address - activation->stack_start;
    if (activation->stack.len < WORD || offset > activation->stack.len - WORD)
        return false;
    *value = pp_little_endian(activation->stack.at + offset, WORD);
    return true;
}

// The operations that compilers, linkers and C libraries use in these tables.
static bool combine(uint32_t code, uint64_t *left, uint64_t right) {
    switch (code) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    case DW_OP_drop:
        return true;
    default:
        return false;
    }
}

// Moves `*op` to the end of its expression.
static pp_step evaluate(const struct pp_cfi_op **op, const pp_activation *callee, uint64_t cfa,
                        uint64_t *result) {
    uint64_t values[LONGEST_EXPRESSION + 1];
    uint64_t *top = values; // the first is only there for DW_OP_drop
    *top = 0;
    pp_step outcome = PP_STEP_TAKEN;
    for (; (*op)->code < SET_CFA; ++*op) {
        struct pp_cfi_op it = **op;
        if (it.code == DW_OP_call_frame_cfa)
            *++top = cfa;
        else if (it.code == DW_OP_plus_uconst)
            *top += it.number;
        else if (it.code == DW_OP_bregx && it.source < PP_REGISTERS)
            *++top = callee->registers[it.source] + it.number;
        else if (it.code == DW_OP_constu)
            *++top = it.number;
        else if (it.code == DW_OP_deref)
            outcome = load(callee, *top, top) ? outcome : PP_STEP_BEYOND_COPY;
        else if (top > values && combine(it.code, top - 1, *top))
            top--;
        else
            outcome = PP_STEP_NONE;
    }
    *result = *top;
    return top > values ? outcome : PP_STEP_NONE;
}

// A register that cannot be loaded keeps its value. That is right after an epilogue has popped it,
// when the rules still place it below the stack pointer.
pp_step pp_run_cfi(const pp_cfi_programs *programs, uint32_t program, pp_activation *activation) {
    pp_activation caller = *activation;
    uint64_t cfa = 0;
    const struct pp_cfi_op *op = &programs->at[program];
    for (; op->code != RETURN; op++) {
        uint64_t value;
        pp_step outcome = evaluate(&op, activation, cfa, &value);
        if (op->code == STOP)
            return PP_STEP_NONE;
        if (op->code == LOAD_REGISTER && outcome == PP_STEP_TAKEN &&
            !load(activation, value, &value))
            outcome = PP_STEP_BEYOND_COPY;
        if (outcome != PP_STEP_TAKEN && (op->code == SET_CFA || op->number == PP_PROGRAM_COUNTER))
            return outcome;
        if (op->code == SET_CFA)
            caller.registers[PP_STACK_POINTER] = cfa = value;
        else if (outcome == PP_STEP_TAKEN)
            caller.registers[op->number] = value;
    }
    if (caller.registers[PP_STACK_POINTER] <
        activation->registers[PP_STACK_POINTER] + activation->is_calling)
        return PP_STEP_NONE;
    caller.is_calling = op->number;
    *activation = caller;
    return PP_STEP_TAKEN;
}

pp_step pp_follow_frame_pointer(pp_activation *activation) {
    uint64_t *registers = activation->registers;
    uint64_t frame = registers[PP_FRAME_POINTER];
    if (frame < registers[PP_STACK_POINTER] ||
        !load(activation, frame, &registers[PP_FRAME_POINTER]) ||
        !load(activation, frame + WORD, &registers[PP_PROGRAM_COUNTER]))
        return PP_STEP_NONE;
    registers[PP_STACK_POINTER] = frame + 2 * WORD;
    activation->is_calling = true;
    return PP_STEP_TAKEN;
}

#endif
