// libdwfl has an unwinder too, but it wants every file of a process opened beforehand, and decodes
// the rules anew for each frame of each sample.
#include "symbols/unwind.h"

pp_unwinder pp_unwinder_for(pp_builder *builder, pp_pool *pool) {
    return (pp_unwinder){.builder = builder,
                         .files = pp_keys_in(pool, 1),
                         .places = pp_keys_in(pool, 2),
                         .programs = {.pool = pool}};
}

#ifdef PP_WITH_DW

#include "symbols/binary.h"
#include "symbols/dwarf.h"
#include "symbols/jit.h"
#include "symbols/stubs.h"

// A way to the caller is the start of a program, or one of these.
#define BY_FRAME_POINTER PP_NONE
#define BY_RETURNING (PP_NONE - 1)
#define NO_WAY (PP_NONE - 2)

// Looking up an address may take libdw through a whole table.
enum { LOOKUP_WORK = 1 << 12 };

struct pp_unwind_tables {
    pp_binary binary;
    Dwarf_CFI *eh_frame; // or NULL
    pp_debug_frame debug_frame;
    pp_stub_sections stubs; // most linkers write no rules for them
};

static void close_tables(struct pp_unwind_tables *tables) {
    if (tables->eh_frame)
        tables->binary.lib->dwarf_cfi_end(tables->eh_frame);
    pp_close_debug_frame(&tables->debug_frame);
    pp_close_binary(&tables->binary);
}

// Go, and -fno-asynchronous-unwind-tables, leave the rules among the debugging information. They
// are a second choice, so a debug file that will not do is for symbolizing to warn of.
static void read_debug_frame(struct pp_unwind_tables *tables) {
    pp_binary *binary = &tables->binary;
    pp_elf_file *file = &binary->file;
    if (!pp_has_section(file, ".debug_info") && !pp_has_section(file, ".debug_frame") &&
        pp_open_debug_file(binary) && binary->debug.elf)
        file = &binary->debug;
    if (pp_ok(file->ctx) && pp_has_section(file, ".debug_frame"))
        pp_open_debug_frame(&tables->debug_frame, binary->pool, file);
    pp_recover_unless_aborted(file->ctx);
}

// A recording of a whole machine has more binaries than a process may keep open.
static void let_go_of(pp_elf_file *file) {
    if (file->elf) {
        file->lib->elf_cntl(file->elf, ELF_C_FDDONE);
        pp_close_file(&file->opened);
    }
}

static bool read_tables(pp_unwinder *unwinder, struct pp_unwind_tables *tables,
                        pp_architecture architecture) {
    pp_elf_file *file = &tables->binary.file;
    pp_context *ctx = file->ctx;
    Elf64_Ehdr header;
    bool is_arm = architecture == PP_ARM64;
    if (!file->lib->gelf_getehdr(file->elf, &header) ||
        header.e_machine != (is_arm ? EM_AARCH64 : EM_X86_64))
        return pp_fail(ctx, PP_MALFORMED, "it is not for %s", is_arm ? "Arm64" : "x86-64");
    tables->stubs = pp_find_stubs(file);
    pp_load_section(file, ".eh_frame_hdr");
    if (pp_load_section(file, ".eh_frame").len > 0 && pp_has_headroom(file->lib, ctx) &&
        !(tables->eh_frame = file->lib->dwarf_getcfi_elf(file->elf)) && pp_is_damage(ctx))
        pp_fail(ctx, PP_MALFORMED, "its .eh_frame is damaged");
    if (pp_elf_ok(file))
        read_debug_frame(tables);
    let_go_of(file);
    let_go_of(&tables->binary.debug);
    unwinder->loaded += file->loaded + tables->binary.debug.loaded;
    return pp_elf_ok(file);
}

// Returns NULL if the binary will not do, with a warning unless it is the vDSO.
static struct pp_unwind_tables *open_tables(pp_unwinder *unwinder, const pp_mapping *mapping,
                                            pp_architecture architecture) {
    pp_pool *pool = unwinder->files.pool;
    const pp_profile *profile = unwinder->builder->profile;
    pp_binary_request request = {.lib = &unwinder->lib,
                                 .path = pp_string_at(profile, mapping->filename),
                                 .build_id = pp_string_at(profile, mapping->build_id)};
    struct pp_unwind_tables *tables = pp_alloc_zeroed(pool, 1, sizeof *tables);
    if (!tables)
        return NULL;
    if (unwinder->loaded > pool->ctx->max_bytes)
        pp_too_large(pool->ctx, "the tables for unwinding");
    else if (pp_open_binary(&tables->binary, pool, &request) &&
             read_tables(unwinder, tables, architecture))
        return tables;
    bool is_found = tables->binary.file.elf || pool->ctx->status == PP_TOO_LARGE;
    close_tables(tables);
    pp_release(pool, tables);
    pp_str why = pp_tolerate_error(pool);
    if (pp_ok(pool->ctx) && !unwinder->is_quiet && !pp_names_the_vdso(request.path))
        pp_warn(unwinder->builder, "the callers of code in %.*s are missing: %s",
                (int)pp_min(request.path.len, 512), request.path.at,
                is_found ? why.at
                         : "unwinding needs the build that was profiled; put it back at that path, "
                           "add it to ~/.debug with `perf buildid-cache --add FILE`, or give the "
                           "output of `perf script`");
    return NULL;
}

static uint64_t file_of(const pp_mapping *mapping) {
    return (uint64_t)mapping->filename << 32 | mapping->build_id;
}

static uint32_t find_way(pp_unwinder *unwinder, const pp_mapping *mapping, uint64_t address,
                         pp_architecture architecture) {
    pp_pool *pool = unwinder->files.pool;
    pp_str name = pp_string_at(unwinder->builder->profile, mapping->filename);
    bool is_vdso = pp_names_the_vdso(name);
    if (!(is_vdso || pp_names_a_file(name)) || pp_names_a_jit_map(name))
        return BY_FRAME_POINTER;
    if (!pp_load_elfutils(&unwinder->lib, pool->ctx))
        return NO_WAY;
    uint32_t file = pp_keys_add(&unwinder->files, (uint64_t[]){file_of(mapping)});
    if (file == unwinder->tables.len && pp_push(pool, &unwinder->tables, NULL))
        unwinder->tables.at[file] = open_tables(unwinder, mapping, architecture);
    const struct pp_unwind_tables *tables =
        pp_proceed(pool->ctx, LOOKUP_WORK) ? unwinder->tables.at[file] : NULL;
    if (!tables || !pp_elf_address(&tables->binary, mapping, address, &address))
        return is_vdso ? BY_FRAME_POINTER : NO_WAY;
    uint32_t way = BY_FRAME_POINTER;
    if (tables->eh_frame)
        way = pp_compile_cfi(&unwinder->lib, &unwinder->programs, tables->eh_frame, architecture,
                             address);
    if (tables->debug_frame.cfi && way == BY_FRAME_POINTER)
        way = pp_compile_cfi(&unwinder->lib, &unwinder->programs, tables->debug_frame.cfi,
                             architecture, address);
    return way == BY_FRAME_POINTER && pp_is_in_stubs(&tables->stubs, address) ? BY_RETURNING : way;
}

pp_step pp_step_to_caller(pp_unwinder *unwinder, const pp_mapping *mapping, uint64_t address,
                          pp_activation *activation) {
    uint64_t key[] = {file_of(mapping), address - mapping->memory_start + mapping->file_offset};
    uint32_t place = pp_keys_add(&unwinder->places, key);
    if (place == unwinder->ways.len) {
        uint32_t way = find_way(unwinder, mapping, address, activation->architecture);
        pp_push(unwinder->places.pool, &unwinder->ways, way);
    }
    uint32_t way = pp_ok(unwinder->builder->ctx) ? unwinder->ways.at[place] : NO_WAY;
    if (way == NO_WAY)
        return PP_STEP_NONE;
    if (way == BY_FRAME_POINTER || activation->lacks_stack_pointer)
        return pp_follow_frame_pointer(activation);
    return way == BY_RETURNING ? pp_return_at_once(activation)
                               : pp_run_cfi(&unwinder->programs, way, activation);
}

void pp_close_unwinder(pp_unwinder *unwinder) {
    for (size_t i = 0; i < unwinder->tables.len; i++)
        if (unwinder->tables.at[i])
            close_tables(unwinder->tables.at[i]);
}

#else

pp_step pp_step_to_caller(pp_unwinder *unwinder, const pp_mapping *mapping, uint64_t address,
                          pp_activation *activation) {
    (void)unwinder;
    (void)mapping;
    (void)address;
    (void)activation;
    return PP_STEP_NONE;
}

void pp_close_unwinder(pp_unwinder *unwinder) {
    (void)unwinder;
}

#endif
