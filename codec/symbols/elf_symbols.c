#include "symbols/elf_symbols.h"

#ifdef PP_WITH_DW

static pp_str load_names(pp_elf_file *file, const pp_section *table) {
    pp_section names = {.section = file->lib->elf_getscn(file->elf, table->header.sh_link),
                        .name = table->name};
    Elf_Data *data =
        file->lib->gelf_getshdr(names.section, &names.header) ? pp_load_data(file, &names) : NULL;
    pp_str all = data ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
    while (all.len > 0 && all.at[all.len - 1])
        all.len--;
    return all;
}

// Loads the table on its first use. It has no entries if the file lacks it, and on failure.
static pp_symbol_table table_of(pp_elf_file *file, Elf64_Word type) {
    pp_symbol_table *table = type == SHT_SYMTAB ? &file->symtab : &file->dynsym;
    if (table->names.at)
        return *table;
    table->names = PP_STR("");
    for (pp_section each = {0}; pp_next_section(file, &each);) {
        if (each.header.sh_type == type) {
            table->entries = pp_load_data(file, &each);
            table->names = load_names(file, &each);
            break;
        }
    }
    return *table;
}

// Returns the symbol's name, or NULL if it has none.
static const char *name_of(pp_symbol_table table, const Elf64_Sym *symbol) {
    bool has_name = symbol->st_name < table.names.len && table.names.at[symbol->st_name];
    return has_name ? table.names.at + symbol->st_name : NULL;
}

const char *pp_dynamic_symbol(pp_elf_file *file, uint32_t index) {
    pp_symbol_table table = table_of(file, SHT_DYNSYM);
    Elf64_Sym symbol;
    bool exists = index <= INT32_MAX && file->lib->gelf_getsym(table.entries, (int)index, &symbol);
    return exists ? name_of(table, &symbol) : NULL;
}

static bool names_code(const Elf64_Sym *symbol, const char *name) {
    int type = ELF64_ST_TYPE(symbol->st_info);
    // $x, $d and the like mark the kinds of code on Arm and RISC-V.
    return symbol->st_shndx != SHN_UNDEF && name &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && name[0] != '$'));
}

// How far a symbol may reach from `start`. One without a size ends with its section at the latest.
static uint64_t reach_of(const pp_elf_file *file, const Elf64_Sym *symbol, uint64_t start) {
    Elf64_Shdr section;
    if (symbol->st_size > 0 ||
        !file->lib->gelf_getshdr(file->lib->elf_getscn(file->elf, symbol->st_shndx), &section))
        return symbol->st_size;
    uint64_t offset = start - section.sh_addr;
    return offset < section.sh_size ? section.sh_size - offset : 0;
}

static void offer_symbols(pp_elf_file *file, pp_symbol_scan *scan) {
    pp_symbol_table table = table_of(file, SHT_SYMTAB);
    if (!table.entries && pp_ok(file->ctx))
        table = table_of(file, SHT_DYNSYM);
    Elf64_Ehdr header;
    if (!table.entries || !file->lib->gelf_getehdr(file->elf, &header))
        return;
    uint64_t thumb_bit = header.e_machine == EM_ARM;
    const Elf_Data *entries = table.entries;
    int count = (int)pp_min(
        entries->d_size / file->lib->gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT), INT32_MAX);
    Elf64_Sym symbol;
    for (int i = 0; i < count && file->lib->gelf_getsym(table.entries, i, &symbol); i++) {
        const char *name = name_of(table, &symbol);
        uint64_t start = symbol.st_value & ~thumb_bit;
        uint64_t reach = names_code(&symbol, name) ? reach_of(file, &symbol, start) : 0;
        if (reach > 0)
            pp_offer_symbol(scan, (pp_symbol){name, start, reach, .has_size = symbol.st_size > 0});
        if (!pp_proceed(file->ctx, 16))
            return;
    }
}

bool pp_scan_elf_symbols(pp_elf_file *file, pp_elf_file *more, pp_sites *sites) {
    pp_symbol_scan scan;
    if (!pp_begin_scan(&scan, sites))
        return false;
    offer_symbols(file, &scan);
    if (more && more->elf && pp_elf_ok(file))
        offer_symbols(more, &scan);
    bool is_whole = pp_elf_ok(file);
    if (is_whole)
        pp_finish_scan(&scan);
    return is_whole;
}

#endif
