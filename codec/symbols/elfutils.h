// elfutils' libdw and libelf, which read ELF files. They are never linked, but loaded from the
// system when a binary is first needed, so one build serves machines with and without them.
#ifndef PP_SYMBOLS_ELFUTILS_H
#define PP_SYMBOLS_ELFUTILS_H

#include "base/context.h"
#include "symbols/interfaces.h"

#ifdef PP_WITH_DW

#include <elf.h>

typedef struct Elf Elf;
typedef struct Elf_Scn Elf_Scn;
typedef struct Dwarf Dwarf;
typedef struct Dwarf_CFI_s Dwarf_CFI;
typedef struct Dwarf_Frame_s Dwarf_Frame;
typedef struct pp_elf_data Elf_Data;
typedef struct pp_dwarf_die Dwarf_Die;
typedef struct pp_dwarf_attribute Dwarf_Attribute;
typedef struct pp_dwarf_op Dwarf_Op;
typedef unsigned Elf_Cmd, Elf_Kind, Elf_Type, Dwarf_Cmd;
typedef void (*Dwarf_OOM)(void);

enum { PP_ELFUTILS_NUMBERS(PP_ENUMERATOR) PP_DWARF_NUMBERS(PP_ENUMERATOR) };

#endif

// It is zeroed to begin with, and needs no closing. Once it is loaded, threads may share it.
typedef struct pp_elfutils {
#ifdef PP_WITH_DW
    PP_ELFUTILS_FUNCTIONS(PP_POINTER_TO)
#endif
    bool is_loaded;
    const char *obstacle; // why it cannot be loaded, and what the user can do
} pp_elfutils;

// Tries to load the libraries, unless that has been tried, and returns whether they are there. If
// not, it has either set `obstacle` or recorded a want of memory.
bool pp_load_elfutils(pp_elfutils *lib, pp_context *ctx);

// libdw does not check the small allocations of its hash tables, and the loader ends the process if
// it cannot allocate a thread's variables. So the libraries are only entered once this has found
// room. It exists only with libdw.
bool pp_has_headroom(const pp_elfutils *lib, pp_context *ctx);

#endif
