// DWARF's call-frame information for x86-64 and Arm64: the rules that give a caller's registers at
// each address. libdw finds and decodes them, and they are kept here in a form that is quick to
// apply.
#ifndef PP_SYMBOLS_CFI_H
#define PP_SYMBOLS_CFI_H

#include "base/text.h"

typedef enum { PP_X86_64, PP_ARM64 } pp_architecture;

// Registers go by DWARF's numbers. These three are those of x86-64, and on Arm64 they trade places
// with the registers that have their jobs there.
enum { PP_FRAME_POINTER = 6, PP_STACK_POINTER = 7, PP_PROGRAM_COUNTER = 16, PP_REGISTERS = 33 };

// A function that is running, or waits for its callee.
typedef struct {
    uint64_t registers[PP_REGISTERS];
    pp_architecture architecture;
    bool is_calling;          // so the program counter is a return address
    bool lacks_stack_pointer; // so that register is only a lower bound
    pp_str stack;             // all that is known of the thread's memory
    uint64_t stack_start;     // the address of that
} pp_activation;

// The function that a sample of perf's interrupted. `registers` has 8 bytes for each bit of
// `register_mask`, and `stack` starts at the stack pointer.
pp_activation pp_activation_from_perf(pp_architecture architecture, uint64_t register_mask,
                                      pp_str registers, pp_str stack);

typedef enum {
    PP_STEP_TAKEN,
    PP_STEP_NONE,        // there is no caller, or no way to find it
    PP_STEP_BEYOND_COPY, // the caller is in a part of the stack that is not known
} pp_step;

// A program for one address is a run of these. Start with `pool` alone.
typedef struct {
    pp_pool *pool;
    struct pp_cfi_op *at;
    size_t len, cap;
} pp_cfi_programs;

struct Dwarf_CFI_s;
struct pp_elfutils;

// The rest exists only with libdw.

// Adds the program for an ELF address, and returns where it starts. Returns PP_NONE if `cfi` has no
// rules for that address, and on failure.
uint32_t pp_compile_cfi(const struct pp_elfutils *lib, pp_cfi_programs *programs,
                        struct Dwarf_CFI_s *cfi, pp_architecture architecture, uint64_t address);

// These replace `activation` by its caller, if they say that the step was taken. The last is for
// code that has changed nothing since it was called, such as a PLT stub.
pp_step pp_run_cfi(const pp_cfi_programs *programs, uint32_t program, pp_activation *activation);
pp_step pp_follow_frame_pointer(pp_activation *activation);
pp_step pp_return_at_once(pp_activation *activation);

#endif
