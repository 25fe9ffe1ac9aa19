#include "symbols/binary.h"

bool pp_names_a_file(pp_str mapping_name) {
    return mapping_name.len > 0 && mapping_name.at[0] != '[' &&
           !pp_starts_with(pp_base_name(mapping_name), PP_STR("[")) &&
           !pp_starts_with(mapping_name, PP_STR("//anon")) &&
           !pp_starts_with(mapping_name, PP_STR("/memfd:")) &&
           !pp_starts_with(mapping_name, PP_STR("linux-vdso")) &&
           (!pp_starts_with(mapping_name, PP_STR("/dev/")) ||
            pp_starts_with(mapping_name, PP_STR("/dev/shm/")));
}

bool pp_elf_address(const pp_binary *binary, const pp_mapping *mapping, uint64_t address,
                    uint64_t *elf_address) {
    bool is_translated = mapping->memory_start == 0 && mapping->file_offset == 0 &&
                         (mapping->memory_limit == 0 || mapping->memory_limit == UINT64_MAX);
    uint64_t offset = address - mapping->memory_start + mapping->file_offset;
    *elf_address = address;
    for (size_t i = 0; i < binary->code.len && !is_translated; i++) {
        const pp_segment *segment = &binary->code.at[i];
        *elf_address = offset - segment->offset + segment->address;
        is_translated = offset - segment->offset < segment->size;
    }
    return is_translated;
}

#ifdef PP_WITH_DW

#include <gelf.h>
#include <zlib.h>

enum { MAX_SEGMENTS = 256 };

#define SYSTEM_DEBUG_FOLDER PP_STR("/usr/lib/debug")
#define SLASH PP_STR("/")

// What a file must be like.
struct wanted {
    pp_pool *pool;
    pp_elf_file *file; // to open it in
    pp_str build_id;
    const char *checksum;        // 4 bytes, asked for if there is no build id
    const pp_elf_file *stripped; // the binary, if a debug file is wanted
};

static bool has_checksum(const struct wanted *wanted) {
    enum { PIECE = 64 << 10 };
    const pp_elf_file *file = wanted->file;
    unsigned char *piece = pp_alloc(wanted->pool, PIECE, 1);
    uLong sum = 0;
    uint64_t size = (uint64_t)file->opened.file.size;
    for (uint64_t at = 0; at < size && pp_proceed(file->ctx, PIECE); at += PIECE) {
        size_t length = size - at < PIECE ? (size_t)(size - at) : PIECE;
        if (pp_read_range(file->ctx, &file->opened, at, length, piece))
            sum = crc32(sum, piece, (uInt)length);
    }
    pp_release(wanted->pool, piece);
    return sum == pp_elf_word(file, wanted->checksum);
}

static bool accept_elf(void *state, const char *path, bool *is_missing) {
    const struct wanted *wanted = state;
    pp_context *ctx = wanted->pool->ctx;
    pp_elf_file *file = wanted->file;
    if (!pp_open_elf(file, ctx, path)) {
        *is_missing = file->opened.file.kind == PP_MISSING;
        return false;
    }
    if (wanted->stripped && file->opened.file.version == wanted->stripped->opened.file.version)
        *is_missing = !pp_fail(ctx, PP_UNREADABLE, "the binary itself");
    else if (wanted->build_id.len > 0 &&
             !pp_is_same_build(wanted->build_id, pp_cstr(file->build_id)))
        pp_fail(ctx, PP_UNREADABLE, "another build (its build id is %s, not %s)",
                file->build_id[0] ? file->build_id : "missing", pp_excerpt(wanted->build_id).text);
    else if (wanted->build_id.len == 0 && wanted->checksum && !has_checksum(wanted))
        pp_fail(ctx, PP_UNREADABLE, "another build (its checksum differs)");
    if (!pp_ok(ctx))
        pp_close_elf(file);
    return pp_ok(ctx);
}

// Only such an id may become part of a path.
static bool is_hex(pp_str id) {
    for (size_t i = 0; i < id.len; i++)
        if (pp_digit_value(id.at[i]) == PP_NONE)
            return false;
    return id.len > 2;
}

static void try_by_id(pp_search *search, pp_str folder, pp_str id, pp_str suffix) {
    if (is_hex(id))
        pp_try(search, folder, PP_STR("/.build-id/"), pp_slice(id, 0, 2), SLASH, pp_skip(id, 2),
               suffix);
}

static void search_binary(pp_search *search, const pp_binary_request *request) {
    pp_str path = request->path;
    pp_str id = request->build_id;
    if (id.len > 0) // what has taken its place may be the same build
        pp_take_suffix(&path, PP_STR(" (deleted)"));
    for (size_t i = 0; i < request->folders.len; i++) {
        pp_str folder = request->folders.at[i];
        if (is_hex(id))
            pp_try(search, folder, SLASH, id, SLASH, pp_base_name(path));
        pp_try(search, folder, SLASH, pp_base_name(path));
        pp_try(search, folder, pp_starts_with(path, SLASH) ? PP_STR("") : SLASH, path);
        try_by_id(search, folder, id, PP_STR("/elf")); // as in perf's ~/.debug
    }
    pp_try(search, path);
}

static bool read_segments(pp_binary *binary) {
    GElf_Phdr header;
    size_t count = 0;
    elf_getphdrnum(binary->file.elf, &count);
    if (count > MAX_SEGMENTS)
        return pp_fail(binary->pool->ctx, PP_MALFORMED, "it has over %d segments", MAX_SEGMENTS);
    for (size_t i = 0; i < count && gelf_getphdr(binary->file.elf, (int)i, &header); i++)
        if (header.p_type == PT_LOAD && (header.p_flags & PF_X))
            pp_push(binary->pool, &binary->code,
                    (pp_segment){header.p_offset, header.p_filesz, header.p_vaddr});
    return pp_elf_ok(binary->pool->ctx);
}

bool pp_open_binary(pp_binary *binary, pp_pool *pool, const pp_binary_request *request) {
    *binary = (pp_binary){.pool = pool, .folders = request->folders};
    struct wanted wanted = {pool, &binary->file, .build_id = request->build_id};
    pp_search search = {pool, accept_elf, .state = &wanted};
    if (request->substitute.len > 0)
        pp_try(&search, request->substitute);
    else
        search_binary(&search, request);
    if (pp_end_search(&search, "give the folder of the build that was profiled with "
                               "pprof_symbolize(source, 'path=FOLDER')") &&
        read_segments(binary))
        return true;
    pp_close_binary(binary);
    return false;
}

void pp_close_binary(pp_binary *binary) {
    pp_close_elf(&binary->file);
    pp_close_elf(&binary->debug);
    pp_close_elf(&binary->supplement);
}

// With its slash; empty for a bare name.
static pp_str folder_of(const pp_elf_file *file) {
    pp_str path = pp_cstr(file->opened.file.path);
    return pp_slice(path, 0, path.len - pp_base_name(path).len);
}

static void search_debug_folders(pp_search *search, pp_folders folders, pp_str id) {
    for (size_t i = 0; i < folders.len; i++) {
        try_by_id(search, folders.at[i], id, PP_STR(".debug"));
        try_by_id(search, folders.at[i], id, PP_STR("/debug"));
    }
    try_by_id(search, SYSTEM_DEBUG_FOLDER, id, PP_STR(".debug"));
}

#define DEBUG_ADVICE "give the folder of the right one with pprof_symbolize(source, 'path=FOLDER')"

bool pp_open_debug_file(pp_binary *binary) {
    struct wanted wanted = {binary->pool, &binary->debug, pp_cstr(binary->file.build_id),
                            .stripped = &binary->file};
    pp_search search = {binary->pool, accept_elf, .state = &wanted};
    search_debug_folders(&search, binary->folders, wanted.build_id);

    // A name, a NUL, padding, and a checksum.
    pp_str link = pp_load_section(&binary->file, ".gnu_debuglink");
    pp_str name = pp_base_name(pp_split(&link, '\0'));
    if (name.len > 0 && link.len >= 4) {
        wanted.checksum = link.at + link.len - 4;
        pp_str beside = folder_of(&binary->file);
        pp_try(&search, beside, name);
        pp_try(&search, beside, PP_STR(".debug/"), name);
        if (pp_starts_with(beside, SLASH))
            pp_try(&search, SYSTEM_DEBUG_FOLDER, beside, name);
        for (size_t i = 0; i < binary->folders.len; i++)
            pp_try(&search, binary->folders.at[i], SLASH, name);
    }
    return search.objection.len > 0 ? pp_end_search(&search, DEBUG_ADVICE)
                                    : pp_ok(binary->pool->ctx);
}

bool pp_open_supplement(pp_binary *binary, pp_elf_file *file) {
    if (!pp_has_section(file, ".gnu_debugaltlink"))
        return true;
    // A path, a NUL, and a build id.
    pp_str id = pp_load_section(file, ".gnu_debugaltlink");
    pp_str path = pp_split(&id, '\0');
    char hex[PP_BUILD_ID_SIZE];
    if (id.len == 0 || id.len > sizeof hex / 2)
        return pp_fail(file->ctx, PP_MALFORMED, "its .gnu_debugaltlink is damaged");
    pp_spell_build_id(hex, id);
    struct wanted wanted = {binary->pool, &binary->supplement, .build_id = pp_cstr(hex)};
    pp_search search = {binary->pool, accept_elf, .state = &wanted};
    search_debug_folders(&search, binary->folders, wanted.build_id);
    pp_try(&search, pp_starts_with(path, SLASH) ? PP_STR("") : folder_of(file), path);
    for (size_t i = 0; i < binary->folders.len; i++)
        pp_try(&search, binary->folders.at[i], SLASH, pp_base_name(path));
    if (pp_end_search(&search, DEBUG_ADVICE) &&
        pp_has_section(&binary->supplement, ".gnu_debugaltlink"))
        pp_fail(file->ctx, PP_MALFORMED, "it has a supplement of its own");
    pp_blame(file->ctx, "its supplement %s", pp_excerpt(path).text);
    return pp_ok(file->ctx);
}

#else

bool pp_open_binary(pp_binary *binary, pp_pool *pool, const pp_binary_request *request) {
    (void)request;
    *binary = (pp_binary){.pool = pool};
    return pp_fail(pool->ctx, PP_BAD_ARGUMENT, PP_NO_ELF_READER);
}

void pp_close_binary(pp_binary *binary) {
    (void)binary;
}

#endif
