// A program is DWARF expressions, one after the other: first that of the canonical frame address
// (CFA), then one for each register that has changed. No operation jumps, so time is bounded.
#include "symbols/cfi.h"

#include "base/number.h"

enum { WORD = 8 };

// DWARF and perf number the registers of Arm64 alike.
enum { ARM64_FP = 29, ARM64_LINK = 30, ARM64_SP = 31, ARM64_PC = 32 };

static uint32_t register_count(pp_architecture architecture) {
    return 1 + (architecture == PP_ARM64 ? ARM64_PC : PP_PROGRAM_COUNTER);
}

// Where an activation has the register of this DWARF number; PP_REGISTERS if nowhere.
static uint32_t slot_of(pp_architecture architecture, uint64_t number) {
    static const uint8_t trades[][2] = {
        {PP_FRAME_POINTER, ARM64_FP}, {PP_STACK_POINTER, ARM64_SP}, {PP_PROGRAM_COUNTER, ARM64_PC}};
    for (size_t i = 0; i < PP_COUNT(trades) && architecture == PP_ARM64; i++)
        if (number == trades[i][0] || number == trades[i][1])
            return trades[i][number == trades[i][0]];
    return number < register_count(architecture) ? (uint32_t)number : PP_REGISTERS;
}

pp_activation pp_activation_from_perf(pp_architecture architecture, uint64_t register_mask,
                                      pp_str registers, pp_str stack) {
    // This is perf's number for each of DWARF's.
    static const uint8_t x86_64[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
    pp_activation activation = {.architecture = architecture, .stack = stack};
    for (uint32_t i = 0; i < register_count(architecture); i++) {
        uint64_t bit = (uint64_t)1 << (architecture == PP_ARM64 ? i : x86_64[i]);
        size_t before = (size_t)__builtin_popcountll(register_mask & (bit - 1));
        if (register_mask & bit)
            activation.registers[slot_of(architecture, i)] =
                pp_little_endian(registers.at + before * WORD, WORD);
    }
    activation.stack_start = activation.registers[PP_STACK_POINTER];
    return activation;
}

#ifdef PP_WITH_DW

#include <stdlib.h>

#include "symbols/elf_file.h"

enum { LONGEST_EXPRESSION = 32, ARM64_ADDRESS_BITS = 48 };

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

// The making of one program.
struct compiler {
    const pp_elfutils *lib;
    pp_cfi_programs *programs;
    pp_architecture architecture;
    Dwarf_Frame *frame;
};

static void emit(const struct compiler *compiler, struct pp_cfi_op op) {
    pp_push(compiler->programs->pool, compiler->programs, op);
}

// Rules that libdw cannot decode count as absent, unless it was for want of memory.
static bool succeeded(const struct compiler *compiler, int result) {
    if (result != 0)
        pp_is_damage(compiler->programs->pool->ctx);
    return result == 0;
}

// Gives one form to the operations that DWARF has many of.
static struct pp_cfi_op simplified(pp_architecture architecture, Dwarf_Op op) {
    uint32_t code = op.atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return (struct pp_cfi_op){DW_OP_constu, .number = code - DW_OP_lit0};
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return (struct pp_cfi_op){DW_OP_constu, .number = op.number};
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return (struct pp_cfi_op){DW_OP_bregx, slot_of(architecture, code - DW_OP_breg0),
                                  op.number};
    if (code == DW_OP_bregx || code == DW_OP_regx)
        return (struct pp_cfi_op){DW_OP_bregx, slot_of(architecture, op.number),
                                  code == DW_OP_bregx ? op.number2 : 0};
    return (struct pp_cfi_op){code, .number = op.number};
}

static void emit_expression(const struct compiler *compiler, const Dwarf_Op *ops, size_t count) {
    if (count > LONGEST_EXPRESSION)
        emit(compiler, (struct pp_cfi_op){.code = STOP});
    for (size_t i = 0; i < count && count <= LONGEST_EXPRESSION; i++)
        if (ops[i].atom != DW_OP_stack_value)
            emit(compiler, simplified(compiler->architecture, ops[i]));
}

// Emits the rule in `column` for the register in the slot `target`, and says whether there is one.
// A register without a rule keeps its value.
static bool emit_register(const struct compiler *compiler, int column, uint32_t target) {
    Dwarf_Op storage[3];
    Dwarf_Op *ops;
    size_t count;
    if (!succeeded(compiler, compiler->lib->dwarf_frame_register(compiler->frame, column, storage,
                                                                 &ops, &count)))
        return false;
    // Until a function on Arm64 saves its return address, that is still in the link register.
    bool is_unchanged = count == 0 && !ops;
    if (is_unchanged && target == PP_PROGRAM_COUNTER && compiler->architecture == PP_ARM64) {
        storage[count++] = (Dwarf_Op){DW_OP_regx, .number = (uint64_t)column};
        ops = storage;
    }
    if (count == 0)
        return false;
    bool is_value = ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx;
    emit_expression(compiler, ops, count);
    emit(compiler, (struct pp_cfi_op){is_value ? SET_REGISTER : LOAD_REGISTER, .number = target});
    return true;
}

// The outermost function says that it has no return address.
static void emit_program(const struct compiler *compiler) {
    bool is_signal = false;
    int return_column = compiler->lib->dwarf_frame_info(compiler->frame, NULL, NULL, &is_signal);
    Dwarf_Op *ops;
    size_t count;
    bool has_caller =
        succeeded(compiler, compiler->lib->dwarf_frame_cfa(compiler->frame, &ops, &count));
    if (has_caller) {
        emit_expression(compiler, ops, count);
        emit(compiler, (struct pp_cfi_op){.code = SET_CFA});
        has_caller = emit_register(compiler, return_column, PP_PROGRAM_COUNTER);
    }
    // The last register is the program counter.
    for (uint32_t i = 0; i + 1 < register_count(compiler->architecture) && has_caller; i++)
        emit_register(compiler, (int)i, slot_of(compiler->architecture, i));
    emit(compiler, (struct pp_cfi_op){has_caller ? RETURN : STOP, .number = !is_signal});
}

uint32_t pp_compile_cfi(const pp_elfutils *lib, pp_cfi_programs *programs, Dwarf_CFI *cfi,
                        pp_architecture architecture, uint64_t address) {
    pp_context *ctx = programs->pool->ctx;
    uint32_t start = (uint32_t)programs->len;
    struct compiler compiler = {lib, programs, architecture, .frame = NULL};
    bool is_found = pp_has_headroom(lib, ctx) &&
                    succeeded(&compiler, lib->dwarf_cfi_addrframe(cfi, address, &compiler.frame));
    if (is_found)
        emit_program(&compiler);
    free(compiler.frame);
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

// Ends a step. On Arm64, the high bits of a return address may hold a signature.
static pp_step arrive(pp_activation *caller, bool is_calling) {
    if (caller->architecture == PP_ARM64)
        caller->registers[PP_PROGRAM_COUNTER] &= ((uint64_t)1 << ARM64_ADDRESS_BITS) - 1;
    caller->is_calling = is_calling;
    return PP_STEP_TAKEN;
}

// A register that cannot be loaded keeps its value. That is right after an epilogue has popped it,
// when the rules still place it below the stack pointer.
pp_step pp_run_cfi(const pp_cfi_programs *programs, uint32_t program, pp_activation *activation) {
    uint64_t restored[PP_REGISTERS]; // only those with a bit in `changed`
    uint64_t changed = 1 << PP_STACK_POINTER;
    uint64_t cfa = restored[PP_STACK_POINTER] = 0;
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
        if (op->code == SET_CFA) {
            restored[PP_STACK_POINTER] = cfa = value;
        } else if (outcome == PP_STEP_TAKEN) {
            restored[op->number] = value;
            changed |= (uint64_t)1 << op->number;
        }
    }
    if (restored[PP_STACK_POINTER] <
        activation->registers[PP_STACK_POINTER] + activation->is_calling)
        return PP_STEP_NONE;
    for (; changed; changed &= changed - 1)
        activation->registers[__builtin_ctzll(changed)] = restored[__builtin_ctzll(changed)];
    return arrive(activation, op->number);
}

pp_step pp_follow_frame_pointer(pp_activation *activation) {
    uint64_t *registers = activation->registers;
    uint64_t frame = registers[PP_FRAME_POINTER];
    if (frame < registers[PP_STACK_POINTER] ||
        !load(activation, frame, &registers[PP_FRAME_POINTER]) ||
        !load(activation, frame + WORD, &registers[PP_PROGRAM_COUNTER]))
        return PP_STEP_NONE;
    registers[PP_STACK_POINTER] = frame + 2 * WORD;
    // On Arm64, those two words may be anywhere in a function's frame.
    activation->lacks_stack_pointer = activation->architecture == PP_ARM64;
    return arrive(activation, true);
}

pp_step pp_return_at_once(pp_activation *activation) {
    uint64_t *registers = activation->registers;
    if (activation->is_calling) // then it has done more than that
        return PP_STEP_NONE;
    if (activation->architecture == PP_ARM64)
        registers[PP_PROGRAM_COUNTER] = registers[ARM64_LINK];
    else if (load(activation, registers[PP_STACK_POINTER], &registers[PP_PROGRAM_COUNTER]))
        registers[PP_STACK_POINTER] += WORD;
    else
        return PP_STEP_BEYOND_COPY;
    return arrive(activation, true);
}

#endif
