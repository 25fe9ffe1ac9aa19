// One compilation unit of DWARF. For dwarf.c, and only with libdw.
#ifndef PP_SYMBOLS_DWARF_UNIT_H
#define PP_SYMBOLS_DWARF_UNIT_H

#ifdef PP_WITH_DW

#include <elfutils/libdw.h>

#include "symbols/sites.h"

typedef struct {
    Dwarf_Off offset;  // of its first entry
    size_t size;       // from there
    size_t line_bytes; // of its line table
    pp_sites sites;    // a copy of those that it holds, with scopes of its own
    bool is_damaged, is_split;
} pp_unit;

// Steps through the sites within an entry's ranges. Start with the first two fields.
typedef struct {
    const pp_sites *sites;
    Dwarf_Die *die;
    ptrdiff_t offset;
    Dwarf_Addr base, end;
    size_t next;
} pp_covered;

pp_site *pp_next_covered(pp_covered *covered);

// Gives the unit's sites their scopes and positions, which do not borrow from `dwarf`.
void pp_read_unit(Dwarf *dwarf, pp_unit *unit);

#endif

#endif
