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

bool pp_names_the_vdso(pp_str mapping_name) {
    return pp_starts_with(mapping_name, PP_STR("[vdso")); // perf has [vdso32] too
}

bool pp_holds_elf_addresses(const pp_mapping *mapping) {
    return mapping->memory_start == 0 && mapping->file_offset == 0 &&
           (mapping->memory_limit == 0 || mapping->memory_limit == UINT64_MAX);
}

bool pp_is_code(const pp_binary *binary, uint64_t elf_address) {
    for (size_t i = 0; i < binary->code.len; i++)
        if (elf_address - binary->code.at[i].address < binary->code.at[i].size)
            return true;
    return false;
}

bool pp_elf_address(const pp_binary *binary, const pp_mapping *mapping, uint64_t address,
                    uint64_t *elf_address) {
    bool is_translated = pp_holds_elf_addresses(mapping);
    uint64_t offset =
        address - mapping->memory_start + (binary->is_vdso ? 0 : mapping->file_offset);
    *elf_address = address;
    for (size_t i = 0; i < binary->code.len && !is_translated; i++) {
        const pp_segment *segment = &binary->code.at[i];
        *elf_address = offset - segment->offset + segment->address;
        is_translated = offset - segment->offset < segment->size;
    }
    return is_translated;
}

#ifdef PP_WITH_DW

#include <zlib.h>

#include "symbols/images.h"

enum { MAX_SEGMENTS = 256, COPYING_NANOSECONDS = 2000000000 };

#define SYSTEM_DEBUG_FOLDER PP_STR("/usr/lib/debug")
#define SLASH PP_STR("/")

// What a file must be like.
struct wanted {
    const pp_binary *binary;
    pp_elf_file *file; // to open it in
    pp_str build_id;
    const char *checksum;        // 4 bytes, asked for if there is no build id
    const pp_elf_file *stripped; // the binary, if a debug file is wanted
};

static bool has_checksum(const struct wanted *wanted) {
    enum { PIECE = 64 << 10 };
    const pp_elf_file *file = wanted->file;
    unsigned char *piece = pp_alloc(wanted->binary->pool, PIECE, 1);
    uLong sum = 0;
    uint64_t size = (uint64_t)file->opened.file.size;
    for (uint64_t at = 0; at < size && pp_proceed(file->ctx, PIECE); at += PIECE) {
        size_t length = size - at < PIECE ? (size_t)(size - at) : PIECE;
        if (pp_read_range(file->ctx, &file->opened, at, length, piece))
            sum = crc32(sum, piece, (uInt)length);
    }
    pp_release(wanted->binary->pool, piece);
    return sum == pp_elf_number(file, wanted->checksum, 4);
}

static bool accept_elf(void *state, const char *path, bool *is_missing) {
    const struct wanted *wanted = state;
    pp_context *ctx = wanted->binary->pool->ctx;
    pp_elf_file *file = wanted->file;
    if (!pp_open_elf(file, wanted->binary->lib, ctx, path)) {
        *is_missing = file->opened.file.kind == PP_MISSING || file->opened.file.kind == PP_FOLDER;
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

#define DELETED PP_STR(" (deleted)")

// A folder of the user's may be a copy of perf's cache, as `perf archive` makes.
static void search_folders(pp_search *search, pp_folders folders, pp_str path, pp_str id) {
    for (size_t i = 0; i < folders.len; i++) {
        pp_str folder = folders.at[i];
        if (pp_is_hex_id(id))
            pp_try(search, folder, SLASH, id, SLASH, pp_base_name(path));
        pp_try(search, folder, SLASH, pp_base_name(path));
        pp_try(search, folder, pp_starts_with(path, SLASH) ? PP_STR("") : SLASH, path);
        pp_try_by_id(search, folder, id, PP_STR("/elf"));
        pp_try_by_id(search, folder, id, PP_STR(""));
    }
}

static void search_perf_cache(pp_search *search, pp_str id, pp_str suffix) {
    pp_try_in_perf_cache(search, id, suffix);
    pp_try_in_perf_cache(search, id, PP_STR("")); // older versions link to the file itself
}

static void search_vdso(pp_search *search, const pp_binary_request *request, pp_elf_file *file) {
    pp_str id = request->build_id;
    for (size_t i = 0; i < request->folders.len; i++)
        pp_try_by_id(search, request->folders.at[i], id, PP_STR("/vdso"));
    search_perf_cache(search, id, PP_STR("/vdso"));
    if (!search->found && id.len > 0 && pp_open_own_vdso(file, request->lib, search->pool) &&
        file->elf && pp_is_same_build(id, pp_cstr(file->build_id)))
        search->found = file->opened.file.path;
}

static bool read_segments(pp_binary *binary) {
    Elf64_Phdr header;
    size_t count = 0;
    binary->lib->elf_getphdrnum(binary->file.elf, &count);
    if (count > MAX_SEGMENTS)
        return pp_fail(binary->pool->ctx, PP_MALFORMED, "it has over %d segments", MAX_SEGMENTS);
    size_t loads = 0;
    for (size_t i = 0; i < count && binary->lib->gelf_getphdr(binary->file.elf, (int)i, &header);
         i++) {
        if (header.p_type == PT_LOAD && loads++ == 0)
            binary->base = header.p_vaddr;
        if (header.p_type == PT_LOAD && (header.p_flags & PF_X))
            pp_push(binary->pool, &binary->code,
                    (pp_segment){header.p_offset, header.p_filesz, header.p_vaddr, header.p_memsz,
                                 header.p_align});
    }
    return pp_elf_ok(&binary->file);
}

// Whether a segment of code ends at this offset, with pages of 4, 16 or 64 KiB. A segment cannot be
// loaded on pages that are larger than its alignment.
static bool has_code_ending_at(const pp_binary *binary, uint64_t offset) {
    for (size_t i = 0; i < binary->code.len; i++) {
        uint64_t end = binary->code.at[i].offset + binary->code.at[i].size_in_memory;
        for (uint64_t page = 4 << 10; page <= 64 << 10 && page <= binary->code.at[i].alignment;
             page *= 4)
            if (offset == ((end + page - 1) & ~(page - 1)))
                return true;
    }
    return false;
}

// Where the format gives no time, that of the file being read serves. It has some leeway, because
// a recording and its binaries may have been copied together.
static bool is_newer_than_profile(const pp_binary *binary, uint64_t recorded_by) {
    uint64_t leeway = recorded_by ? 0 : COPYING_NANOSECONDS;
    recorded_by = recorded_by ? recorded_by : pp_input_modified(binary->pool->ctx);
    return recorded_by && binary->file.opened.modified > recorded_by + leeway;
}

// Without a build id, there are only signs that a file is not the one that was profiled.
static bool check_for_rebuild(const pp_binary *binary, const pp_binary_request *request) {
    const char *sign = NULL;
    if (request->hints.was_deleted || pp_ends_with(request->path, DELETED))
        sign = "the profiled one had been deleted";
    else if (request->hints.code_end && !has_code_ending_at(binary, request->hints.code_end))
        sign = "its code does not fit the profile's memory map";
    else if (is_newer_than_profile(binary, request->hints.recorded_by))
        sign = "it is newer than the profile";
    else if (request->is_known_rebuilt)
        sign = "as was found when the profile was first read";
    return !sign || pp_fail(binary->pool->ctx, PP_UNREADABLE,
                            PP_REBUILT " (%s); give the right one, even if it is this, with "
                                       "pprof_symbolize(source, 'path=FOLDER'), or for the program "
                                       "itself 'binary=FILE'",
                            sign);
}

bool pp_open_binary(pp_binary *binary, pp_pool *pool, const pp_binary_request *request) {
    *binary = (pp_binary){.lib = request->lib, .pool = pool, .folders = request->folders};
    struct wanted wanted = {binary, &binary->file, .build_id = request->build_id};
    pp_search search = {pool, accept_elf, .state = &wanted};
    bool is_vouched_for = true; // by a build id, or by the user
    if (request->substitute.len > 0) {
        pp_try(&search, request->substitute);
    } else if (pp_names_the_vdso(request->path)) {
        binary->is_vdso = true;
        search_vdso(&search, request, &binary->file);
    } else {
        pp_str path = request->path;
        pp_take_suffix(&path, DELETED); // what has taken its place may be the same build
        search_folders(&search, request->folders, path, request->build_id);
        is_vouched_for = search.found || request->build_id.len > 0;
        pp_try(&search, path);
        search_perf_cache(&search, request->build_id, PP_STR("/elf"));
    }
    if (pp_end_search(&search, "give the folder of the build that was profiled with "
                               "pprof_symbolize(source, 'path=FOLDER')") &&
        read_segments(binary) && (is_vouched_for || check_for_rebuild(binary, request)))
        return true;
    pp_close_binary(binary);
    return false;
}

void pp_close_binary(pp_binary *binary) {
    pp_close_elf(&binary->file);
    pp_close_elf(&binary->debug);
    pp_close_elf(&binary->supplement);
    pp_close_elf(&binary->embedded);
}

// The folder ends with its slash, and is empty for a bare name.
static pp_str folder_of(const pp_elf_file *file) {
    pp_str path = pp_cstr(file->opened.file.path);
    return pp_slice(path, 0, path.len - pp_base_name(path).len);
}

static void search_debug_folders(pp_search *search, pp_folders folders, pp_str id) {
    for (size_t i = 0; i < folders.len; i++) {
        pp_try_by_id(search, folders.at[i], id, PP_STR(".debug"));
        pp_try_by_id(search, folders.at[i], id, PP_STR("/debug"));
    }
    pp_try_by_id(search, SYSTEM_DEBUG_FOLDER, id, PP_STR(".debug"));
}

#define DEBUG_ADVICE "give the folder of the right one with pprof_symbolize(source, 'path=FOLDER')"

bool pp_open_debug_file(pp_binary *binary) {
    struct wanted wanted = {binary, &binary->debug, pp_cstr(binary->file.build_id),
                            .stripped = &binary->file};
    pp_search search = {binary->pool, accept_elf, .state = &wanted};
    search_debug_folders(&search, binary->folders, wanted.build_id);

    // The link is a name, a NUL, padding, and a checksum.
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
    pp_try_in_perf_cache(&search, wanted.build_id, PP_STR("/debug"));
    return search.objection.len > 0 ? pp_end_search(&search, DEBUG_ADVICE)
                                    : pp_ok(binary->pool->ctx);
}

bool pp_open_supplement(pp_binary *binary, pp_elf_file *file) {
    if (!pp_has_section(file, ".gnu_debugaltlink"))
        return true;
    // The link is a path, a NUL, and a build id.
    pp_str id = pp_load_section(file, ".gnu_debugaltlink");
    pp_str path = pp_split(&id, '\0');
    char hex[PP_BUILD_ID_SIZE];
    if (id.len == 0 || id.len > sizeof hex / 2)
        return pp_fail(file->ctx, PP_MALFORMED, "its .gnu_debugaltlink is damaged");
    pp_spell_build_id(hex, id);
    struct wanted wanted = {binary, &binary->supplement, .build_id = pp_cstr(hex)};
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

void pp_close_binary(pp_binary *binary) {
    (void)binary;
}

#endif
