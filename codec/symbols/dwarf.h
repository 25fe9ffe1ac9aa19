// Functions, inlined calls and lines from DWARF, by way of libdw.
#ifndef PP_SYMBOLS_DWARF_H
#define PP_SYMBOLS_DWARF_H

#include "symbols/elf_file.h"

typedef struct {
    struct Dwarf *main, *supplement;
} pp_dwarf;

// Gives the sites their scopes and positions, which borrow from `dwarf`. `supplement` is the file
// that `file` refers to with .gnu_debugaltlink, and must be open if there is such a section: libdw
// would look for it by itself. pp_close_dwarf() must follow, even after a failure, which leaves the
// sites with what could be read. Exists only with libdw.
bool pp_read_dwarf(pp_dwarf *dwarf, pp_elf_file *file, pp_elf_file *supplement, pp_sites *sites);

void pp_close_dwarf(pp_dwarf *dwarf);

#endif
