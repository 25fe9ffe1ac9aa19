// Finds the callers in a copy of an x86-64 or Arm64 stack, by the tables in the binaries.
#ifndef PP_SYMBOLS_UNWIND_H
#define PP_SYMBOLS_UNWIND_H

#include "model/builder.h"
#include "symbols/cfi.h"
#include "symbols/elfutils.h"

// Each binary is opened once, and each of its addresses is looked up once.
typedef struct {
    pp_builder *builder;
    pp_elfutils lib; // Without it, no step is taken from a binary.
    pp_keys files;   // (name, build id)
    PP_VEC(struct pp_unwind_tables *) tables;
    uint64_t loaded; // by all of them, which counts against max_bytes
    pp_keys places;  // (name and build id, offset in the file)
    pp_indexes ways; // by place: how to get from there to the caller
    pp_cfi_programs programs;
    bool is_quiet; // A binary that will not do is no warning. The caller may set this.
} pp_unwinder;

// pp_close_unwinder() must follow.
pp_unwinder pp_unwinder_for(pp_builder *builder, pp_pool *pool);
void pp_close_unwinder(pp_unwinder *unwinder);

// Replaces `activation`, which is at `address` in `mapping`, by its caller. For a call, the address
// is one inside the instruction. The mapping's strings are the builder's.
//
// Code without tables, such as a JIT compiler's, is taken to keep a frame pointer. A binary that is
// missing, damaged or of another build is a warning, and no step is taken from it.
pp_step pp_step_to_caller(pp_unwinder *unwinder, const pp_mapping *mapping, uint64_t address,
                          pp_activation *activation);

#endif
