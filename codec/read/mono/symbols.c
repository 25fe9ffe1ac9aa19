#include "read/mono/symbols.h"

void pp_mono_define(pp_mono_symbols *symbols, pp_mono_symbol symbol) {
    if (!pp_reserve(&symbols->builder->scratch, symbols, 1))
        return;
    uint32_t number = pp_keys_add(&symbols->ids, (uint64_t[]){symbol.kind, symbol.id});
    if (number != PP_NONE)
        symbols->at[number] = symbol;
    symbols->len = symbols->ids.count;
}

pp_mono_symbol *pp_mono_find(const pp_mono_symbols *symbols, pp_mono_kind kind, uint64_t id) {
    uint32_t number = pp_keys_find(&symbols->ids, (uint64_t[]){kind, id});
    return number == PP_NONE ? NULL : &symbols->at[number];
}

pp_string pp_mono_name(pp_mono_symbols *symbols, pp_mono_symbol *symbol) {
    if (!symbol)
        return pp_add_string(symbols->builder, PP_MONO_UNKNOWN);
    if (!symbol->string)
        symbol->string = pp_add_string(symbols->builder, symbol->name);
    return symbol->string;
}

uint32_t pp_mono_location(pp_builder *builder, pp_string name, uint32_t mapping, uint64_t address) {
    return pp_add_frame_at(builder, (pp_function){.name = name}, (pp_line){0}, mapping, address);
}
