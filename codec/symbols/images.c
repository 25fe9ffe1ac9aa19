#include "symbols/images.h"

#ifdef PP_WITH_DW

#include "symbols/library.h"

bool pp_open_own_vdso(pp_elf_file *file, const pp_elfutils *lib, pp_pool *pool) {
    const Elf64_Ehdr *header = pp_system_vdso();
    if (!header || header->e_ident[EI_CLASS] != ELFCLASS64)
        return pp_ok(pool->ctx);
    // The table of sections comes last.
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    pp_buffer image = pp_buffer_in(pool);
    pp_put(&image, (pp_str){(const char *)header, size});
    return pp_ok(pool->ctx) && pp_open_elf_image(file, lib, "[vdso]", &image);
}

#ifdef PP_WITH_LZMA

typedef struct pp_lzma_stream lzma_stream;
typedef unsigned lzma_ret, lzma_action;
enum { PP_LZMA_NUMBERS(PP_ENUMERATOR) };

struct lzma {
    PP_LZMA_FUNCTIONS(PP_POINTER_TO)
};

static bool load_lzma(struct lzma *lib, pp_context *ctx) {
    static const char *const names[] = {PP_LZMA_FUNCTIONS(PP_NAME_OF) NULL};
    return pp_load_library(ctx, "liblzma.so.5", names, lib) == PP_LIBRARY_LOADED ||
           pp_fail(ctx, PP_COMPRESSION, "it takes liblzma.so.5, which cannot be loaded");
}

static bool decompress_xz(pp_buffer *out, pp_str packed) {
    enum { PIECE = 64 << 10 };
    pp_context *ctx = out->pool->ctx;
    struct lzma lib;
    if (!load_lzma(&lib, ctx))
        return false;
    lzma_stream stream = {0};
    lzma_ret outcome = lib.lzma_stream_decoder(&stream, ctx->max_bytes, 0);
    stream.next_in = (const uint8_t *)packed.at;
    stream.avail_in = packed.len;
    while (outcome == LZMA_OK && pp_proceed(ctx, PIECE) && pp_reserve(out->pool, out, PIECE)) {
        stream.next_out = (uint8_t *)out->at + out->len;
        stream.avail_out = PIECE;
        outcome = lib.lzma_code(&stream, LZMA_FINISH);
        out->len += PIECE - stream.avail_out;
    }
    lib.lzma_end(&stream);
    if (outcome == LZMA_MEM_ERROR)
        return pp_out_of_memory(ctx);
    if (outcome == LZMA_MEMLIMIT_ERROR)
        return pp_too_large(ctx, "the dictionary of its xz data");
    return outcome == LZMA_STREAM_END || pp_fail(ctx, PP_COMPRESSION, "its xz data is damaged");
}

bool pp_open_embedded_symbols(pp_elf_file *embedded, pp_pool *pool, pp_elf_file *binary) {
    const char *section = ".gnu_debugdata";
    pp_str packed = pp_load_section(binary, section);
    pp_buffer image = pp_buffer_in(pool);
    if (packed.len > 0 && !(decompress_xz(&image, packed) &&
                            pp_open_elf_image(embedded, binary->lib, section, &image))) {
        pp_release(pool, image.at);
        pp_blame(pool->ctx, "%s", section);
    }
    return pp_ok(pool->ctx);
}

#else

bool pp_open_embedded_symbols(pp_elf_file *embedded, pp_pool *pool, pp_elf_file *binary) {
    (void)embedded;
    (void)binary;
    return pp_ok(pool->ctx);
}

#endif

#endif
