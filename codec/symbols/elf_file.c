#include "symbols/elf_file.h"

#ifdef PP_WITH_DW

#include <elfutils/libdw.h>
#include <errno.h>
#include <gelf.h>
#include <stdlib.h>

#include "base/number.h"
#include "system/system.h"

enum {
    HEADROOM = 4 << 20,
    BYTES_PER_SECTION = 512, // of libelf's own records
};

bool pp_has_headroom(pp_context *ctx) {
    if (!pp_system_has_room(HEADROOM))
        return pp_out_of_memory(ctx);
    void *volatile room = malloc(HEADROOM);
    if (!room)
        return pp_out_of_memory(ctx);
    free(room);
    // Each library's first use of its error code allocates it.
    elf_errno();
    dwarf_errno();
    errno = 0;
    return pp_ok(ctx);
}

bool pp_elf_ok(pp_context *ctx) {
    // A malloc() that succeeds at its second try sets errno too.
    if (elf_errno() && errno == ENOMEM)
        pp_out_of_memory(ctx);
    errno = 0;
    return pp_ok(ctx);
}

bool pp_is_damage(pp_context *ctx) {
    return errno == ENOMEM ? pp_out_of_memory(ctx) : pp_ok(ctx);
}

static bool damaged(const pp_elf_file *file, const char *part) {
    return pp_is_damage(file->ctx) && pp_fail(file->ctx, PP_MALFORMED, "its %s is damaged", part);
}

bool pp_charge_elf(pp_elf_file *file, uint64_t bytes) {
    if (bytes > file->ctx->max_bytes - file->loaded)
        return pp_too_large(file->ctx, "what is needed of it");
    file->loaded += bytes;
    return pp_proceed(file->ctx, (size_t)bytes);
}

uint32_t pp_elf_word(const pp_elf_file *file, const char *bytes) {
    uint32_t word = (uint32_t)pp_little_endian(bytes, 4);
    return elf_getident(file->elf, NULL)[EI_DATA] == ELFDATA2MSB ? __builtin_bswap32(word) : word;
}

// Steps through the sections that have contents. Start with `section` NULL.
struct sections {
    Elf_Scn *section;
    GElf_Shdr header;
    pp_str name;
};

static bool next_section(const pp_elf_file *file, struct sections *each) {
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    while ((each->section = elf_nextscn(file->elf, each->section)) &&
           gelf_getshdr(each->section, &each->header)) {
        const char *name = elf_strptr(file->elf, names, each->header.sh_name);
        each->name = (pp_str){name ? name : "", name ? strnlen(name, 256) : 0};
        if (each->header.sh_type != SHT_NOBITS && each->header.sh_size > 0)
            return true;
    }
    return false;
}

// The X of .debug_X or .zdebug_X; else empty.
static pp_str debug_part(pp_str name) {
    return pp_take_prefix(&name, PP_STR(".debug_")) || pp_take_prefix(&name, PP_STR(".zdebug_"))
               ? name
               : PP_STR("");
}

static bool find_section(const pp_elf_file *file, const char *name, struct sections *found) {
    pp_str part = debug_part(pp_cstr(name));
    for (*found = (struct sections){0}; next_section(file, found);)
        if (part.len > 0 ? pp_equal(debug_part(found->name), part)
                         : pp_equal(found->name, pp_cstr(name)))
            return true;
    return false;
}

static bool inflate_section(pp_elf_file *file, const struct sections *it) {
    GElf_Chdr packing;
    if (it->header.sh_flags & SHF_COMPRESSED) {
        if (!gelf_getchdr(it->section, &packing) || !pp_charge_elf(file, packing.ch_size))
            return false;
        if (elf_compress(it->section, 0, 0) >= 0)
            return true;
        return packing.ch_type != ELFCOMPRESS_ZLIB && pp_elf_ok(file->ctx) &&
               pp_fail(file->ctx, PP_COMPRESSION,
                       "this libelf inflates only zlib sections; use "
                       "`objcopy --decompress-debug-sections`");
    }
    if (!pp_starts_with(it->name, PP_STR(".zdebug_")))
        return true;
    // The older form: "ZLIB", and the size in big-endian.
    Elf_Data *data = elf_getdata(it->section, NULL);
    return data && data->d_size >= 12 &&
           pp_charge_elf(file, __builtin_bswap64(pp_little_endian((char *)data->d_buf + 4, 8))) &&
           elf_compress_gnu(it->section, 0, 0) >= 0;
}

static Elf_Data *load(pp_elf_file *file, const struct sections *it) {
    Elf_Data *data = NULL;
    if (it->header.sh_size <= (uint64_t)file->opened.file.size &&
        pp_charge_elf(file, it->header.sh_size) && inflate_section(file, it))
        data = elf_getdata(it->section, NULL);
    if (data && data->d_buf)
        return data;
    damaged(file, it->name.len > 0 ? pp_excerpt(it->name).text : "table of sections");
    return NULL;
}

bool pp_has_section(const pp_elf_file *file, const char *name) {
    struct sections found;
    return find_section(file, name, &found);
}

pp_str pp_load_section(pp_elf_file *file, const char *name) {
    struct sections found;
    Elf_Data *data = find_section(file, name, &found) ? load(file, &found) : NULL;
    return data ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
}

pp_str pp_loaded_section(const pp_elf_file *file, const char *name) {
    struct sections found;
    Elf_Data *data = find_section(file, name, &found) ? elf_getdata(found.section, NULL) : NULL;
    return data && data->d_buf ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
}

bool pp_load_debug_sections(pp_elf_file *file, const char *const *names, size_t count) {
    for (struct sections each = {0}; pp_ok(file->ctx) && next_section(file, &each);) {
        bool is_needed = false;
        for (size_t i = 0; i < count; i++)
            is_needed |= pp_equal(debug_part(each.name), pp_cstr(names[i]));
        if (is_needed) {
            load(file, &each);
        } else if (pp_contains(each.name, PP_STR("debug_"))) {
            each.header.sh_type = SHT_NOBITS; // in libelf's copy
            gelf_update_shdr(each.section, &each.header);
        }
    }
    return pp_elf_ok(file->ctx);
}

static void read_build_id(pp_elf_file *file, Elf_Data *notes) {
    const unsigned char *bytes = notes->d_buf;
    GElf_Nhdr note;
    size_t name;
    size_t id;
    for (size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &id)) > 0;) {
        if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof "GNU" ||
            memcmp(bytes + name, "GNU", sizeof "GNU") != 0 ||
            note.n_descsz > sizeof file->build_id / 2)
            continue;
        pp_spell_build_id(file->build_id, (pp_str){(const char *)bytes + id, note.n_descsz});
        return;
    }
}

// libelf allocates for every section as it opens a file, and a file may claim 2^32 of them.
static bool check_header(pp_elf_file *file) {
    unsigned char header[sizeof(Elf64_Ehdr)];
    if (file->opened.file.size < (int64_t)sizeof header ||
        !pp_read_range(file->ctx, &file->opened, 0, sizeof header, header) ||
        memcmp(header, ELFMAG, SELFMAG) != 0)
        return pp_fail(file->ctx, PP_MALFORMED, "not an ELF file");
    size_t count = header[EI_CLASS] == ELFCLASS32 ? offsetof(Elf32_Ehdr, e_shnum)
                                                  : offsetof(Elf64_Ehdr, e_shnum);
    return header[count] || header[count + 1] ||
           pp_fail(file->ctx, PP_MALFORMED, "it has no sections, or too many");
}

static bool begin_elf(pp_elf_file *file) {
    if (!pp_has_headroom(file->ctx))
        return false;
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->opened.descriptor, ELF_C_READ, NULL);
    size_t count;
    size_t names;
    GElf_Shdr header;
    if (elf_kind(file->elf) != ELF_K_ELF || elf_getshdrnum(file->elf, &count) != 0 ||
        elf_getshdrstrndx(file->elf, &names) != 0 ||
        !gelf_getshdr(elf_getscn(file->elf, names), &header) ||
        (header.sh_flags & SHF_COMPRESSED) || header.sh_size > (uint64_t)file->opened.file.size)
        return damaged(file, "table of sections");
    if (!pp_charge_elf(file, count * BYTES_PER_SECTION + header.sh_size))
        return false;
    for (struct sections each = {0};
         !file->build_id[0] && pp_ok(file->ctx) && next_section(file, &each);) {
        Elf_Data *notes = each.header.sh_type == SHT_NOTE ? load(file, &each) : NULL;
        if (notes)
            read_build_id(file, notes);
    }
    return pp_elf_ok(file->ctx);
}

bool pp_open_elf(pp_elf_file *file, pp_context *ctx, const char *path) {
    *file = (pp_elf_file){.ctx = ctx};
    if (pp_open_regular(ctx, path, &file->opened) && check_header(file) && begin_elf(file))
        return true;
    pp_close_elf(file);
    return false;
}

void pp_close_elf(pp_elf_file *file) {
    elf_end(file->elf);
    file->elf = NULL;
    if (file->ctx)
        pp_close_file(&file->opened);
}

static bool find_table(const pp_elf_file *file, GElf_Word type, struct sections *found) {
    for (*found = (struct sections){0}; next_section(file, found);)
        if (found->header.sh_type == type)
            return true;
    return false;
}

// The strings of a table of symbols, up to the last NUL.
static pp_str load_names(pp_elf_file *file, const struct sections *table) {
    struct sections names = {.section = elf_getscn(file->elf, table->header.sh_link),
                             .name = table->name};
    Elf_Data *data = gelf_getshdr(names.section, &names.header) ? load(file, &names) : NULL;
    pp_str all = data ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
    while (all.len > 0 && all.at[all.len - 1])
        all.len--;
    return all;
}

static bool names_code(const GElf_Sym *symbol, const char *name) {
    int type = GELF_ST_TYPE(symbol->st_info);
    // $x, $d and the like mark the kinds of code on Arm and RISC-V.
    return symbol->st_shndx != SHN_UNDEF && name[0] &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && name[0] != '$'));
}

bool pp_scan_elf_symbols(pp_elf_file *file, pp_sites *sites) {
    struct sections table;
    if (!find_table(file, SHT_SYMTAB, &table) && !find_table(file, SHT_DYNSYM, &table))
        return pp_elf_ok(file->ctx);
    Elf_Data *symbols = load(file, &table);
    pp_str names = load_names(file, &table);
    GElf_Ehdr header;
    pp_symbol_scan scan;
    if (!symbols || !gelf_getehdr(file->elf, &header) || !pp_begin_scan(&scan, sites))
        return pp_elf_ok(file->ctx);
    uint64_t thumb_bit = header.e_machine == EM_ARM;
    GElf_Sym symbol;
    int count =
        (int)pp_min(symbols->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT), INT32_MAX);
    for (int i = 0; i < count && gelf_getsym(symbols, i, &symbol) && pp_proceed(file->ctx, 16); i++)
        if (symbol.st_name < names.len && names_code(&symbol, names.at + symbol.st_name))
            pp_offer_symbol(&scan, (pp_symbol){names.at + symbol.st_name,
                                               symbol.st_value & ~thumb_bit, symbol.st_size});
    pp_finish_scan(&scan);
    return pp_elf_ok(file->ctx);
}

#endif
