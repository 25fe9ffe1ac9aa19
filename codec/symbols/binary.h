// The ELF files behind a mapping: finding them, by build id where there is one, and the addresses
// that they use. A file of another build is never opened here.
#ifndef PP_SYMBOLS_BINARY_H
#define PP_SYMBOLS_BINARY_H

#include "model/profile.h"
#include "symbols/elf_file.h"
#include "symbols/search.h"

#define PP_NO_ELF_READER                                                                           \
    "this build has no libdw, which reading ELF files needs; on Linux, run `make deps all`"

typedef struct {
    pp_str path;     // as recorded
    pp_str build_id; // may be empty
    pp_folders folders;
    pp_str substitute; // unless empty, the only path to try
} pp_binary_request;

typedef struct {
    uint64_t offset, size, address;
} pp_segment;

typedef struct {
    pp_pool *pool;
    pp_folders folders;
    pp_elf_file file;        // `file.elf` is libelf's handle
    pp_elf_file debug;       // after pp_open_debug_file()
    pp_elf_file supplement;  // after pp_open_supplement()
    PP_VEC(pp_segment) code; // the executable segments
} pp_binary;

// Whether a mapping of this name comes from a file, unlike [vdso] and //anon.
bool pp_names_a_file(pp_str mapping_name);

// The error says what is wrong and how to mend it, but does not name the mapping. Without libdw it
// is PP_NO_ELF_READER. pp_close_binary() must follow success, and may follow failure.
bool pp_open_binary(pp_binary *binary, pp_pool *pool, const pp_binary_request *request);
void pp_close_binary(pp_binary *binary);

// Turns an address in `mapping` into the one that the binary's symbols, DWARF and unwinding tables
// use. False if it is not in the binary's code.
bool pp_elf_address(const pp_binary *binary, const pp_mapping *mapping, uint64_t address,
                    uint64_t *elf_address);

// These two exist only with libdw.

// Looks for the file that the binary's DWARF was moved to. It stays closed if there is none, which
// is an error only if the one that is there will not do.
bool pp_open_debug_file(pp_binary *binary);

// Opens the file that dwz has moved the shared part of `file`'s DWARF to, if it names one.
bool pp_open_supplement(pp_binary *binary, pp_elf_file *file);

#endif
