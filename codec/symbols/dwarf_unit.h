// One compilation unit of DWARF. For dwarf.c, and only with libdw.
#ifndef PP_SYMBOLS_DWARF_UNIT_H
#define PP_SYMBOLS_DWARF_UNIT_H

#ifdef PP_WITH_DW

#include "symbols/elfutils.h"
#include "symbols/line_table.h"

typedef struct {
    uint64_t offset; // of its first entry
    size_t size;     // from there
    pp_sites sites;  // a copy of those that it holds, with scopes of its own

    // These are from pp_read_unit().
    pp_source_files files;
    PP_VEC(uint64_t) call_files; // by scope, a number in `files`
    bool is_damaged, is_split;
} pp_unit;

// Steps through the sites within an entry's ranges. Start with the first three fields.
typedef struct {
    const pp_elfutils *lib;
    const pp_sites *sites;
    Dwarf_Die *die;
    ptrdiff_t offset;
    uint64_t base, end;
    size_t next;
} pp_covered;

pp_site *pp_next_covered(pp_covered *covered);

// Gives the unit's sites their positions, and their scopes less the files of the calls. Strings are
// borrowed from the sections, not from `dwarf`.
void pp_read_unit(const pp_elfutils *lib, pp_pool *pool, Dwarf *dwarf,
                  const pp_line_sections *lines, pp_unit *unit);

#endif

#endif
