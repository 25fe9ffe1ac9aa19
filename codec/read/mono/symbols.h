// What the ids in a Mono profile stand for. A file may define an id after using it, so ids are
// looked up only when all of it has been read. The last definition counts.
#ifndef PP_READ_MONO_SYMBOLS_H
#define PP_READ_MONO_SYMBOLS_H

#include "model/builder.h"

// Each kind of thing has its own ids.
typedef enum {
    PP_MONO_NOTHING, // is never defined
    PP_MONO_METHOD,
    PP_MONO_NATIVE_FUNCTION,
    PP_MONO_REGION,
    PP_MONO_CLASS,
    PP_MONO_VTABLE,
    PP_MONO_THREAD,
} pp_mono_kind;

typedef struct {
    pp_mono_kind kind;
    pp_string string; // the name, once the profile has needed it
    uint64_t id;
    pp_str name;          // borrowed
    uint64_t owner;       // the class of a method or vtable; the region of a native function
    uint64_t start, size; // of its code
    uint32_t mapping;     // of a region
} pp_mono_symbol;

typedef struct {
    pp_builder *builder;
    pp_keys ids; // (kind, id)
    pp_mono_symbol *at;
    size_t len, cap;
} pp_mono_symbols;

static inline pp_mono_symbols pp_mono_symbols_for(pp_builder *builder) {
    return (pp_mono_symbols){.builder = builder, .ids = pp_keys_in(&builder->scratch, 2)};
}

void pp_mono_define(pp_mono_symbols *symbols, pp_mono_symbol symbol);

// NULL if the id is not defined. Valid until the next definition.
pp_mono_symbol *pp_mono_find(const pp_mono_symbols *symbols, pp_mono_kind kind, uint64_t id);

#define PP_MONO_UNKNOWN PP_STR("[unknown]")

// The name as a string of the profile; PP_MONO_UNKNOWN for NULL. Only the first call reads it.
pp_string pp_mono_name(pp_mono_symbols *symbols, pp_mono_symbol *symbol);

// The location of a function that has no source file or line. `mapping` may be PP_NONE.
uint32_t pp_mono_location(pp_builder *builder, pp_string name, uint32_t mapping, uint64_t address);

#endif
