// One open ELF file, by way of libelf. Without libelf only the type exists.
//
// Sections are read on demand, never mapped: a file that shrinks is then an error, not a SIGBUS. No
// error here names the file.
#ifndef PP_SYMBOLS_ELF_FILE_H
#define PP_SYMBOLS_ELF_FILE_H

#include "base/buffer.h"
#include "files/access.h"
#include "symbols/build_id.h"
#include "symbols/elfutils.h"

// A table of symbols that has been loaded. `entries` is libelf's Elf_Data, or NULL.
typedef struct {
    void *entries;
    pp_str names; // up to the last NUL
} pp_symbol_table;

// A file is closed when zeroed. It belongs to one thread.
typedef struct {
    const pp_elfutils *lib;
    pp_context *ctx;
    struct Elf *elf; // NULL if it is closed
    pp_open_file opened;
    char build_id[PP_BUILD_ID_SIZE]; // in lower-case hex; empty if it has none
    uint64_t loaded;                 // the bytes that libelf holds, which count against max_bytes
    pp_symbol_table symtab, dynsym;  // kept by elf_symbols.c
} pp_elf_file;

// `lib`, which has been loaded, and `path` must outlive the file. It is closed after a failure, and
// `opened.file.kind` then tells whether it is missing.
bool pp_open_elf(pp_elf_file *file, const pp_elfutils *lib, pp_context *ctx, const char *path);

// The same for a file that is in memory, which must outlive it. `name` stands for its path.
bool pp_open_elf_image(pp_elf_file *file, const pp_elfutils *lib, const char *name,
                       const pp_buffer *image);

void pp_close_elf(pp_elf_file *file);

// libelf and libdw have no public code for a lack of memory, so it is told by errno. Call these
// before anything else can set that.

// This follows calls to libelf whose results were not all checked. It returns pp_ok().
bool pp_elf_ok(const pp_elf_file *file);

// This follows a failed call, and says whether the file is to blame. If not, it records an error.
bool pp_is_damage(pp_context *ctx);

// Counts memory that libelf or libdw is about to take for the file against max_bytes.
bool pp_charge_elf(pp_elf_file *file, uint64_t bytes);

bool pp_is_big_endian(const pp_elf_file *file);

// Reads a number of 1 to 8 bytes in the file's order.
uint64_t pp_elf_number(const pp_elf_file *file, const char *bytes, size_t size);

// Whether there is a section of this name with contents. ".debug_x" finds ".zdebug_x" too.
bool pp_has_section(const pp_elf_file *file, const char *name);

// The contents of a section, inflated. They are empty if there is none, and on failure.
pp_str pp_load_section(pp_elf_file *file, const char *name);

// The same for a section that is in memory already.
pp_str pp_loaded_section(const pp_elf_file *file, const char *name);

#ifdef PP_WITH_DW

typedef struct {
    Elf_Scn *section;
    Elf64_Shdr header;
    pp_str name;
} pp_section;

// Steps through the sections that have contents. Start with `each` zeroed.
bool pp_next_section(const pp_elf_file *file, pp_section *each);

bool pp_find_section(const pp_elf_file *file, const char *name, pp_section *found);

// Reads and inflates a section, and returns NULL on failure.
Elf_Data *pp_load_data(pp_elf_file *file, const pp_section *it);

#endif

#endif
