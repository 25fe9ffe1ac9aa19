#include "symbols/dwarf_image.h"

#ifdef PP_WITH_DW

#ifdef PP_WITH_DEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif
#ifdef PP_WITH_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#include "base/number.h"
#include "base/parallel.h"

// These are values of `ch_type`. Older headers lack the name of zstd's.
enum { NOT_PACKED = 0, ZLIB = ELFCOMPRESS_ZLIB, ZSTD = 2 };

enum { MAX_PARTS = 9, PARALLEL_FROM = PP_TASK_SIZE(1 << 20) };

// The largest come first, to be started first.
static const char *const wanted[][MAX_PARTS] = {
    [PP_DWARF_FOR_NAMES] = {".debug_info", ".debug_str", ".debug_line", ".debug_abbrev",
                            ".debug_ranges", ".debug_rnglists", ".debug_str_offsets", ".debug_addr",
                            ".debug_line_str"},
    [PP_DWARF_FOR_UNWINDING] = {".debug_frame"}};

// An image starts with these, and the contents follow. The first section is empty, as in any ELF
// file, and the second holds the names.
enum { NAMES = 1, FIRST_PART };
struct headers {
    Elf64_Ehdr file;
    Elf64_Shdr sections[FIRST_PART + MAX_PARTS];
    char names[FIRST_PART + MAX_PARTS][sizeof ".debug_str_offsets"];
};

// One section on its way into the image.
struct part {
    const char *name;
    pp_section source;
    uint32_t packing;
    pp_str packed;
    uint64_t size; // in the image
    char *contents;
};

static bool refuse(pp_context *ctx, const struct part *part) {
    return pp_fail(ctx, PP_MALFORMED, "its %s is damaged", pp_excerpt(part->source.name).text);
}

// A compressed section starts with an Elf32_Chdr or an Elf64_Chdr, or in the older form with "ZLIB"
// and the size in big-endian.
static bool take_packing(const pp_elf_file *file, struct part *part) {
    bool is_wide = file->lib->gelf_getclass(file->elf) == ELFCLASS64;
    bool is_older = !(part->source.header.sh_flags & SHF_COMPRESSED);
    size_t header = is_wide && !is_older ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr);
    if (part->packed.len < header)
        return refuse(file->ctx, part);
    const char *at = part->packed.at;
    size_t word = is_wide ? 8 : 4;
    part->packing = is_older ? ZLIB : (uint32_t)pp_elf_number(file, at, 4);
    part->size = is_older ? __builtin_bswap64(pp_little_endian(at + strlen("ZLIB"), 8))
                          : pp_elf_number(file, at + word, word);
    part->packed = pp_skip(part->packed, header);
    return part->packing == ZLIB || part->packing == ZSTD || refuse(file->ctx, part);
}

// Finds the part's size. If it is compressed, that takes reading it, into `pool`.
static bool measure(const pp_elf_file *file, pp_pool *pool, struct part *part) {
    const Elf64_Shdr *header = &part->source.header;
    uint64_t file_size = (uint64_t)file->opened.file.size;
    if (header->sh_offset > file_size || header->sh_size > file_size - header->sh_offset)
        return refuse(file->ctx, part);
    part->size = header->sh_size;
    if (!(header->sh_flags & SHF_COMPRESSED) && pp_equal(part->source.name, pp_cstr(part->name)))
        return true;
    char *packed = pp_alloc(pool, (size_t)part->size, 1);
    part->packed = (pp_str){packed, (size_t)part->size};
    return packed &&
           pp_read_range(file->ctx, &file->opened, header->sh_offset, part->packed.len, packed) &&
           take_packing(file, part);
}

static bool inflate_zlib(pp_context *ctx, const struct part *part) {
#ifdef PP_WITH_DEFLATE
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        return pp_out_of_memory(ctx);
    enum libdeflate_result outcome = libdeflate_zlib_decompress(
        decompressor, part->packed.at, part->packed.len, part->contents, (size_t)part->size, NULL);
    libdeflate_free_decompressor(decompressor);
    return outcome == LIBDEFLATE_SUCCESS;
#else
    uLongf size = (uLongf)part->size;
    int outcome = uncompress((Bytef *)part->contents, &size, (const Bytef *)part->packed.at,
                             part->packed.len);
    return outcome == Z_MEM_ERROR ? pp_out_of_memory(ctx) : outcome == Z_OK && size == part->size;
#endif
}

static bool inflate_zstd(pp_context *ctx, const struct part *part) {
#ifdef PP_WITH_ZSTD
    size_t size =
        ZSTD_decompress(part->contents, (size_t)part->size, part->packed.at, part->packed.len);
    return ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation ? pp_out_of_memory(ctx)
                                                                   : size == part->size;
#else
    (void)part;
    return pp_fail(ctx, PP_COMPRESSION,
                   "this build has no libzstd; use `objcopy --decompress-debug-sections`");
#endif
}

struct copying {
    const pp_elf_file *file;
    struct part parts[MAX_PARTS];
    size_t count;
};

static void copy_part(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)worker;
    const struct copying *copying = shared;
    const struct part *part = &copying->parts[task];
    if (!pp_proceed(ctx, (size_t)part->size))
        return;
    if (part->packing == NOT_PACKED)
        pp_read_range(ctx, &copying->file->opened, part->source.header.sh_offset,
                      (size_t)part->size, part->contents);
    else if (!(part->packing == ZLIB ? inflate_zlib : inflate_zstd)(ctx, part))
        refuse(ctx, part);
}

static void put_in_byte_order(const pp_elf_file *file, void *items, size_t bytes, Elf_Type type) {
    Elf_Data data = {.d_buf = items, .d_type = type, .d_version = EV_CURRENT, .d_size = bytes};
    file->lib->elf64_xlatetof(&data, &data, pp_is_big_endian(file) ? ELFDATA2MSB : ELFDATA2LSB);
}

// Gives each part its place. The image has the file's machine and byte order, but always 64 bits.
static void lay_out(struct copying *copying, char *image) {
    const pp_elf_file *file = copying->file;
    struct headers headers = {0};
    file->lib->gelf_getehdr(file->elf, &headers.file);
    headers.file.e_ident[EI_CLASS] = ELFCLASS64;
    headers.file.e_phoff = headers.file.e_phnum = 0;
    headers.file.e_shoff = offsetof(struct headers, sections);
    headers.file.e_shentsize = sizeof(Elf64_Shdr);
    headers.file.e_shnum = (Elf64_Half)(FIRST_PART + copying->count);
    headers.file.e_shstrndx = NAMES;
    headers.sections[NAMES] = (Elf64_Shdr){.sh_type = SHT_STRTAB,
                                           .sh_offset = offsetof(struct headers, names),
                                           .sh_size = sizeof headers.names};
    size_t offset = sizeof headers;
    for (size_t i = FIRST_PART; i < headers.file.e_shnum; i++) {
        struct part *part = &copying->parts[i - FIRST_PART];
        memcpy(headers.names[i], part->name, strlen(part->name));
        headers.sections[i] = (Elf64_Shdr){.sh_name = (Elf64_Word)(i * sizeof *headers.names),
                                           .sh_type = SHT_PROGBITS,
                                           .sh_offset = offset,
                                           .sh_size = part->size};
        part->contents = image + offset;
        offset += (size_t)part->size;
    }
    put_in_byte_order(file, &headers.file, sizeof headers.file, ELF_T_EHDR);
    put_in_byte_order(file, headers.sections, sizeof headers.sections, ELF_T_SHDR);
    memcpy(image, &headers, sizeof headers);
}

bool pp_open_dwarf_image(pp_elf_file *image, pp_pool *pool, const pp_elf_file *file,
                         pp_dwarf_use use) {
    pp_context *ctx = pool->ctx;
    *image = (pp_elf_file){0};
    pp_pool packed = pp_pool_for(ctx, pool->contents);
    struct copying copying = {file, .count = 0};
    size_t size = sizeof(struct headers);
    for (size_t i = 0; i < MAX_PARTS && wanted[use][i] && pp_ok(ctx); i++) {
        struct part part = {.name = wanted[use][i]};
        if (!pp_find_section(file, part.name, &part.source) || !measure(file, &packed, &part))
            continue;
        copying.parts[copying.count++] = part;
        if (__builtin_add_overflow(size, part.size, &size))
            pp_too_large(ctx, pool->contents);
    }
    pp_buffer bytes = {
        .pool = pool, .at = pp_ok(ctx) ? pp_alloc(pool, size, 1) : NULL, .len = size};
    if (bytes.at) {
        lay_out(&copying, bytes.at);
        size_t threads = ctx->threads;
        ctx->threads = size < PARALLEL_FROM ? 1 : threads;
        pp_parallel(ctx, copying.count, copy_part, &copying);
        ctx->threads = threads;
    }
    pp_pool_free(&packed);
    if (pp_ok(ctx) && pp_open_elf_image(image, file->lib, file->opened.file.path, &bytes))
        return true;
    pp_release(pool, bytes.at);
    return false;
}

#endif
