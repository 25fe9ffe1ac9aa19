#include "symbols/elf_file.h"

#ifdef PP_WITH_DW

#include <errno.h>

#include "base/number.h"

enum { BYTES_PER_SECTION = 512 }; // of libelf's own records

bool pp_elf_ok(const pp_elf_file *file) {
    // A malloc() that succeeds at its second try sets errno too.
    if (file->lib->elf_errno() && errno == ENOMEM)
        pp_out_of_memory(file->ctx);
    errno = 0;
    return pp_ok(file->ctx);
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

bool pp_is_big_endian(const pp_elf_file *file) {
    return file->lib->elf_getident(file->elf, NULL)[EI_DATA] == ELFDATA2MSB;
}

uint64_t pp_elf_number(const pp_elf_file *file, const char *bytes, size_t size) {
    uint64_t number = pp_little_endian(bytes, size);
    return pp_is_big_endian(file) ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

bool pp_next_section(const pp_elf_file *file, pp_section *each) {
    size_t names;
    if (file->lib->elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    while ((each->section = file->lib->elf_nextscn(file->elf, each->section)) &&
           file->lib->gelf_getshdr(each->section, &each->header)) {
        const char *name = file->lib->elf_strptr(file->elf, names, each->header.sh_name);
        each->name = (pp_str){name ? name : "", name ? strnlen(name, 256) : 0};
        if (each->header.sh_type != SHT_NOBITS && each->header.sh_size > 0)
            return true;
    }
    return false;
}

// Returns the X of .debug_X or .zdebug_X, and nothing for any other name.
static pp_str debug_part(pp_str name) {
    return pp_take_prefix(&name, PP_STR(".debug_")) || pp_take_prefix(&name, PP_STR(".zdebug_"))
               ? name
               : PP_STR("");
}

bool pp_find_section(const pp_elf_file *file, const char *name, pp_section *found) {
    pp_str part = debug_part(pp_cstr(name));
    for (*found = (pp_section){0}; pp_next_section(file, found);)
        if (part.len > 0 ? pp_equal(debug_part(found->name), part)
                         : pp_equal(found->name, pp_cstr(name)))
            return true;
    return false;
}

static bool inflate_section(pp_elf_file *file, const pp_section *it) {
    Elf64_Chdr packing;
    return !(it->header.sh_flags & SHF_COMPRESSED) ||
           (file->lib->gelf_getchdr(it->section, &packing) &&
            pp_charge_elf(file, packing.ch_size) &&
            file->lib->elf_compress(it->section, 0, 0) >= 0);
}

Elf_Data *pp_load_data(pp_elf_file *file, const pp_section *it) {
    Elf_Data *data = NULL;
    if (it->header.sh_size <= (uint64_t)file->opened.file.size &&
        pp_charge_elf(file, it->header.sh_size) && inflate_section(file, it))
        data = file->lib->elf_getdata(it->section, NULL);
    if (data && data->d_buf)
        return data;
    damaged(file, it->name.len > 0 ? pp_excerpt(it->name).text : "table of sections");
    return NULL;
}

bool pp_has_section(const pp_elf_file *file, const char *name) {
    pp_section found;
    return pp_find_section(file, name, &found);
}

pp_str pp_load_section(pp_elf_file *file, const char *name) {
    pp_section found;
    Elf_Data *data = pp_find_section(file, name, &found) ? pp_load_data(file, &found) : NULL;
    return data ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
}

pp_str pp_loaded_section(const pp_elf_file *file, const char *name) {
    pp_section found;
    Elf_Data *data =
        pp_find_section(file, name, &found) ? file->lib->elf_getdata(found.section, NULL) : NULL;
    return data && data->d_buf ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
}

static void read_build_id(pp_elf_file *file, Elf_Data *notes) {
    const unsigned char *bytes = notes->d_buf;
    Elf64_Nhdr note;
    size_t name;
    size_t id;
    for (size_t at = 0; (at = file->lib->gelf_getnote(notes, at, &note, &name, &id)) > 0;) {
        if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof "GNU" ||
            memcmp(bytes + name, "GNU", sizeof "GNU") != 0 ||
            note.n_descsz > sizeof file->build_id / 2)
            continue;
        pp_spell_build_id(file->build_id, (pp_str){(const char *)bytes + id, note.n_descsz});
        return;
    }
}

// libelf allocates for every section as it opens a file, and a file may claim 2^32 of them.
static bool check_header(pp_elf_file *file, const char *image) {
    char start[sizeof(Elf64_Ehdr)];
    const char *header = image ? image : start;
    if (file->opened.file.size < (int64_t)sizeof start ||
        (!image && !pp_read_range(file->ctx, &file->opened, 0, sizeof start, start)) ||
        memcmp(header, ELFMAG, SELFMAG) != 0)
        return pp_fail(file->ctx, PP_MALFORMED, "not an ELF file");
    size_t count = header[EI_CLASS] == ELFCLASS32 ? offsetof(Elf32_Ehdr, e_shnum)
                                                  : offsetof(Elf64_Ehdr, e_shnum);
    return header[count] || header[count + 1] ||
           pp_fail(file->ctx, PP_MALFORMED, "it has no sections, or too many");
}

// `image` is the file's contents, or NULL if they are to be read.
static bool begin_elf(pp_elf_file *file, char *image) {
    if (!check_header(file, image) || !pp_has_headroom(file->lib, file->ctx))
        return false;
    file->lib->elf_version(EV_CURRENT);
    file->elf = image ? file->lib->elf_memory(image, (size_t)file->opened.file.size)
                      : file->lib->elf_begin(file->opened.descriptor, ELF_C_READ, NULL);
    size_t count;
    size_t names;
    Elf64_Shdr header;
    if (file->lib->elf_kind(file->elf) != ELF_K_ELF ||
        file->lib->elf_getshdrnum(file->elf, &count) != 0 ||
        file->lib->elf_getshdrstrndx(file->elf, &names) != 0 ||
        !file->lib->gelf_getshdr(file->lib->elf_getscn(file->elf, names), &header) ||
        (header.sh_flags & SHF_COMPRESSED) || header.sh_size > (uint64_t)file->opened.file.size)
        return damaged(file, "table of sections");
    if (!pp_charge_elf(file, count * BYTES_PER_SECTION + header.sh_size))
        return false;
    for (pp_section each = {0};
         !file->build_id[0] && pp_ok(file->ctx) && pp_next_section(file, &each);) {
        Elf_Data *notes = each.header.sh_type == SHT_NOTE ? pp_load_data(file, &each) : NULL;
        if (notes)
            read_build_id(file, notes);
    }
    return pp_elf_ok(file);
}

bool pp_open_elf(pp_elf_file *file, const pp_elfutils *lib, pp_context *ctx, const char *path) {
    *file = (pp_elf_file){.lib = lib, .ctx = ctx};
    if (pp_open_regular(ctx, path, &file->opened) && begin_elf(file, NULL))
        return true;
    pp_close_elf(file);
    return false;
}

bool pp_open_elf_image(pp_elf_file *file, const pp_elfutils *lib, const char *name,
                       const pp_buffer *image) {
    pp_file described = {name, PP_REGULAR, .size = (int64_t)image->len};
    *file =
        (pp_elf_file){.lib = lib, .ctx = image->pool->ctx, .opened = {described, .descriptor = -1}};
    if (begin_elf(file, image->at))
        return true;
    pp_close_elf(file);
    return false;
}

void pp_close_elf(pp_elf_file *file) {
    if (file->elf)
        file->lib->elf_end(file->elf);
    file->elf = NULL;
    if (file->ctx)
        pp_close_file(&file->opened);
}

#endif
