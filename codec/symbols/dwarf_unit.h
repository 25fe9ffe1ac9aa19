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

    // From pp_read_positions().
    const char *directory;
    PP_VEC(const char *) files;
    bool has_bad_lines, is_split;

    // From pp_read_scopes().
    PP_VEC(uint64_t) call_files; // by scope, a position in `files`
    bool has_bad_entries;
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

// These give the unit's sites their positions, and their scopes less the files of the calls. They
// may run at once, with different handles and pools. Nothing is borrowed from `dwarf`.
void pp_read_positions(pp_pool *pool, Dwarf *dwarf, pp_unit *unit);
void pp_read_scopes(pp_pool *pool, Dwarf *dwarf, pp_unit *unit);

#endif

#endif
