// The ELF files behind a mapping: finding them, by build id where there is one, and the addresses
// that they use. A file of another build is never opened here.
#ifndef PP_SYMBOLS_BINARY_H
#define PP_SYMBOLS_BINARY_H

#include "model/profile.h"
#include "symbols/elf_file.h"
#include "symbols/search.h"

// How the error starts for a file at the recorded path that has no build id to vouch for it, and
// seems to have been rebuilt.
#define PP_REBUILT "the file there seems to be another build"

typedef struct {
    const pp_elfutils *lib; // which has been loaded
    pp_str path;            // as recorded
    pp_str build_id;        // may be empty
    pp_mapping_hints hints;
    bool is_known_rebuilt; // by an earlier try, which had hints that are lost
    pp_folders folders;
    pp_str substitute; // unless empty, the only path to try
} pp_binary_request;

typedef struct {
    uint64_t offset, size, address, size_in_memory, alignment;
} pp_segment;

typedef struct {
    const pp_elfutils *lib;
    pp_pool *pool;
    pp_folders folders;
    pp_elf_file file;        // `file.elf` is libelf's handle
    pp_elf_file debug;       // after pp_open_debug_file()
    pp_elf_file supplement;  // after pp_open_supplement()
    pp_elf_file embedded;    // for pp_open_embedded_symbols()
    PP_VEC(pp_segment) code; // the executable segments
    uint64_t base;           // the address of the first segment
    bool is_vdso;
} pp_binary;

// Whether a mapping of this name comes from a file, unlike [vdso] and //anon.
bool pp_names_a_file(pp_str mapping_name);

// The vDSO can be opened as a binary too, by its build id. It is usual for that to fail.
bool pp_names_the_vdso(pp_str mapping_name);

// Whether the mapping's addresses are the file's own, and not those of a process.
bool pp_holds_elf_addresses(const pp_mapping *mapping);

// Turns an address in `mapping` into the one that the binary's symbols, DWARF and unwinding tables
// use. Returns false if it is not in the binary's code.
bool pp_elf_address(const pp_binary *binary, const pp_mapping *mapping, uint64_t address,
                    uint64_t *elf_address);

// Whether an ELF address is in the binary's code.
bool pp_is_code(const pp_binary *binary, uint64_t elf_address);

// This must follow the success of pp_open_binary(), and does nothing to a binary that is zeroed.
void pp_close_binary(pp_binary *binary);

// The rest exists only with libdw.

// The error says what is wrong and how to mend it, but does not name the mapping.
bool pp_open_binary(pp_binary *binary, pp_pool *pool, const pp_binary_request *request);

// Looks for the file that the binary's DWARF was moved to. It stays closed if there is none, which
// is an error only if the one that is there will not do.
bool pp_open_debug_file(pp_binary *binary);

// Opens the file that dwz has moved the shared part of `file`'s DWARF to, if it names one.
bool pp_open_supplement(pp_binary *binary, pp_elf_file *file);

#endif
