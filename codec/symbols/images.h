// The ELF files that are not on disk by themselves. This exists only with libdw.
#ifndef PP_SYMBOLS_IMAGES_H
#define PP_SYMBOLS_IMAGES_H

#include "symbols/elf_file.h"

// Opens a copy of this process's vDSO, the small library that Linux maps into every process.
// `file` stays closed if there is none.
bool pp_open_own_vdso(pp_elf_file *file, const pp_elfutils *lib, pp_pool *pool);

// Opens the file in .gnu_debugdata, where Fedora and Android keep the symbols that they strip.
// `embedded` stays closed if `binary` has none, or the build leaves liblzma out.
bool pp_open_embedded_symbols(pp_elf_file *embedded, pp_pool *pool, pp_elf_file *binary);

#endif
