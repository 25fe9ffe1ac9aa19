// The locations are taken one file at a time, so that each file is read once and only one is open.
#include "symbols/symbolize.h"

#include "symbols/binary.h"
#include "symbols/dwarf.h"
#include "symbols/elf_symbols.h"
#include "symbols/images.h"
#include "symbols/jit.h"
#include "symbols/kernel.h"
#include "symbols/lines.h"
#include "symbols/stubs.h"

enum { MAX_ALIASES = 16, MAX_NAME = 4096, NAME_IN_WARNING = 512 };

typedef enum { NOWHERE, IN_BINARY, IN_JIT_MAP, IN_KALLSYMS } whereabouts;

// The locations whose names are in one file.
struct group {
    whereabouts where;
    uint32_t mapping;       // the first of them
    uint32_t first;         // location; `next` leads to the others
    pp_mapping_hints hints; // of all their mappings
};

struct symbolizer {
    pp_builder *builder;
    const pp_symbol_options *options;
    PP_VEC(struct group) groups;
    uint32_t *next;
    pp_keys readings; // a file's version, and how often it had been read before
    pp_names rebuilt; // the mappings whose files an earlier try refused, as its warnings name them
    bool is_from_samply;
    pp_elfutils lib;
    bool misses_elfutils;
};

// The work on one group.
struct job {
    struct symbolizer *symbolizer;
    struct group group;
    pp_context *ctx;
    pp_sites sites;
    pp_binary binary;
};

static pp_str name_of(const pp_profile *profile, uint32_t mapping) {
    return pp_string_at(profile, profile->mappings.at[mapping].filename);
}

static pp_str as_in_warnings(pp_str name) {
    return pp_slice(name, 0, pp_min(name.len, NAME_IN_WARNING));
}

static pp_str substitute_for(const struct symbolizer *symbolizer, uint32_t mapping) {
    return mapping == 0 && symbolizer->options->binary.len > 0 ? symbolizer->options->binary
                                                               : PP_STR("");
}

// Makes a warning of the error, if there is one and it does not lie with the host.
static void tolerate(struct job *job, const char *loss) {
    pp_builder *builder = job->symbolizer->builder;
    if (pp_ok(job->ctx))
        return;
    pp_str why = pp_tolerate_error(&builder->scratch);
    pp_str name = as_in_warnings(name_of(builder->profile, job->group.mapping));
    if (pp_ok(job->ctx))
        pp_warn(builder, PP_SYMBOLS_WARNING "%.*s%s: %s", (int)name.len, name.at, loss, why.at);
}

// samply counts addresses from the file's first segment, which is not at 0 in an executable with a
// fixed address. profile.proto cannot say so, and there the reading that hits more code is taken.
// In a large program both may hit it all.
static uint64_t origin_of_addresses(const struct job *job) {
    const pp_profile *profile = job->symbolizer->builder->profile;
    const pp_binary *binary = &job->binary;
    if (binary->base == 0 || job->group.hints.is_relative)
        return binary->base;
    int64_t gain = 0;
    for (uint32_t i = job->group.first; i != PP_NONE && pp_proceed(job->ctx, binary->code.len);
         i = job->symbolizer->next[i]) {
        const pp_location *it = &profile->locations.at[i];
        if (pp_holds_elf_addresses(&profile->mappings.at[it->mapping]))
            gain +=
                pp_is_code(binary, it->address + binary->base) - pp_is_code(binary, it->address);
    }
    return gain > 0 || (gain == 0 && job->symbolizer->is_from_samply) ? binary->base : 0;
}

static bool gather_sites(struct job *job) {
    const pp_profile *profile = job->symbolizer->builder->profile;
    uint64_t origin = origin_of_addresses(job);
    PP_VEC(pp_wanted) wanted = {0};
    for (uint32_t i = job->group.first; i != PP_NONE && pp_proceed(job->ctx, 64);
         i = job->symbolizer->next[i]) {
        const pp_location *location = &profile->locations.at[i];
        const pp_mapping *mapping = &profile->mappings.at[location->mapping];
        uint64_t address = location->address + (pp_holds_elf_addresses(mapping) ? origin : 0);
        if (job->group.where != IN_BINARY ||
            pp_elf_address(&job->binary, mapping, address, &address))
            pp_push(job->sites.pool, &wanted, (pp_wanted){address, i});
    }
    return wanted.len > 0 ? pp_make_sites(&job->sites, wanted.at, wanted.len)
                          : pp_fail(job->ctx, PP_MALFORMED, "none of the addresses is in its code");
}

// It is usual for the vDSO to have no names, and no warning.
static bool is_dispensable(const pp_binary_request *request) {
    return pp_names_the_vdso(request->path) && request->substitute.len == 0;
}

#ifdef PP_WITH_DW

#define INCOMPLETE " are incomplete"

static void blame(const pp_elf_file *file) {
    pp_blame(file->ctx, "%s", file->opened.file.path);
}

// A profile could name one large file in a million ways.
static bool may_read_again(struct job *job) {
    pp_keys *readings = &job->symbolizer->readings;
    for (uint64_t key[] = {job->binary.file.opened.file.version, 0}; key[1] < MAX_ALIASES; key[1]++)
        if (pp_keys_find(readings, key) == PP_NONE)
            return pp_keys_add(readings, key) != PP_NONE;
    return pp_fail(job->ctx, PP_TOO_LARGE, "the profile has more than %d names for this file",
                   MAX_ALIASES);
}

// Opens what stripping has taken out of the binary.
static void open_stripped_parts(struct job *job) {
    pp_binary *binary = &job->binary;
    if (!pp_has_section(&binary->file, ".debug_info"))
        pp_open_debug_file(binary);
    tolerate(job, INCOMPLETE);
    if (pp_ok(job->ctx) && !binary->debug.elf && !pp_has_section(&binary->file, ".symtab"))
        pp_open_embedded_symbols(&binary->embedded, binary->pool, &binary->file);
    blame(&binary->file);
    tolerate(job, INCOMPLETE);
}

static void read_dwarf(struct job *job) {
    pp_binary *binary = &job->binary;
    pp_elf_file *file = binary->debug.elf ? &binary->debug : &binary->file;
    if (pp_has_section(file, ".debug_info") && pp_open_supplement(binary, file))
        pp_read_dwarf(file, &binary->supplement, &job->sites);
    blame(file);
    tolerate(job, INCOMPLETE);
}

// A function is named by the binary's own symbol, else by DWARF, else by the debug file's symbol.
static void read_binary(struct job *job) {
    pp_binary *binary = &job->binary;
    if (gather_sites(job) && may_read_again(job))
        open_stripped_parts(job);
    if (!pp_ok(job->ctx) || !pp_scan_elf_symbols(&binary->file, &binary->embedded, &job->sites)) {
        blame(&binary->file);
        return;
    }
    read_dwarf(job);
    if (pp_ok(job->ctx) && binary->debug.elf &&
        !pp_scan_elf_symbols(&binary->debug, NULL, &job->sites))
        blame(&binary->debug);
    if (pp_ok(job->ctx) && !pp_name_stubs(binary, &job->sites)) {
        blame(&binary->file);
        tolerate(job, INCOMPLETE);
    }
}

static void name_from_binary(struct job *job, const pp_binary_request *request) {
    if (pp_open_binary(&job->binary, job->sites.pool, request))
        read_binary(job);
    else if (is_dispensable(request))
        pp_recover_unless_aborted(job->ctx);
}

#else

static void name_from_binary(struct job *job, const pp_binary_request *request) {
    (void)job;
    (void)request;
}

#endif

// The profile gets one warning of this, and the unwinder may have given it.
static void report_obstacle(struct symbolizer *symbolizer) {
    const pp_profile *profile = symbolizer->builder->profile;
    const char *obstacle = symbolizer->lib.obstacle;
    if (symbolizer->options->needs_libdw)
        pp_fail(symbolizer->builder->ctx, PP_BAD_ARGUMENT, "%s", obstacle);
    for (size_t i = 0; i < profile->warnings.len; i++)
        if (pp_ends_with(profile->warnings.at[i], pp_cstr(obstacle)))
            return;
    pp_warn(symbolizer->builder, PP_SYMBOLS_WARNING "binaries are missing, because %s", obstacle);
}

static void find_names(struct job *job) {
    const pp_profile *profile = job->symbolizer->builder->profile;
    const pp_mapping *mapping = &profile->mappings.at[job->group.mapping];
    pp_binary_request request = {.lib = &job->symbolizer->lib,
                                 .path = pp_string_at(profile, mapping->filename),
                                 .build_id = pp_string_at(profile, mapping->build_id),
                                 .hints = job->group.hints,
                                 .folders = job->symbolizer->options->folders,
                                 .substitute = substitute_for(job->symbolizer, job->group.mapping)};
    request.is_known_rebuilt =
        pp_names_find(&job->symbolizer->rebuilt, as_in_warnings(request.path)) != PP_NONE;
    if (job->group.where == IN_JIT_MAP && gather_sites(job))
        pp_read_jit_map(&job->sites, request.path, request.folders);
    if (job->group.where == IN_KALLSYMS && gather_sites(job))
        pp_read_kallsyms(&job->sites, profile, mapping, request.folders);
    if (job->group.where != IN_BINARY)
        return;
    if (pp_load_elfutils(&job->symbolizer->lib, job->ctx))
        name_from_binary(job, &request);
    else
        job->symbolizer->misses_elfutils |= !is_dispensable(&request);
}

static void symbolize_group(struct symbolizer *symbolizer, struct group group) {
    pp_context *ctx = symbolizer->builder->ctx;
    pp_pool pool = pp_pool_for(ctx, "what is needed of it");
    struct job job = {symbolizer, group, ctx, .sites = {.pool = &pool}};
    find_names(&job);
    tolerate(&job, "");
    pp_add_lines(symbolizer->builder, &job.sites, symbolizer->options->style);
    pp_close_binary(&job.binary);
    pp_pool_free(&pool);
}

static whereabouts whereabouts_of(const struct symbolizer *symbolizer, uint32_t index) {
    const pp_profile *profile = symbolizer->builder->profile;
    const pp_mapping *mapping = &profile->mappings.at[index];
    pp_str name = name_of(profile, index);
    bool has_substitute = substitute_for(symbolizer, index).len > 0;
    // The user's files may name what an earlier try could not. But a mapping without bounds may
    // come from the text of `perf script`, whose addresses are of no one kind.
    bool is_worth_retrying = (has_substitute || symbolizer->options->folders.len > 0) &&
                             !pp_holds_elf_addresses(mapping);
    if ((mapping->has_functions || mapping->has_filenames || mapping->has_line_numbers) &&
        !is_worth_retrying)
        return NOWHERE;
    if (has_substitute)
        return IN_BINARY;
    if (name.len > MAX_NAME)
        return NOWHERE;
    if (pp_names_the_kernel(name) || pp_is_in_kernel_space(mapping))
        return IN_KALLSYMS;
    if (pp_names_a_jit_map(name))
        return IN_JIT_MAP;
    return pp_names_a_file(name) || pp_names_the_vdso(name) ? IN_BINARY : NOWHERE;
}

static void add_hints(pp_mapping_hints *all, pp_mapping_hints more) {
    all->code_end = more.code_end > all->code_end ? more.code_end : all->code_end;
    all->recorded_by = all->recorded_by ? all->recorded_by : more.recorded_by;
    all->was_deleted |= more.was_deleted;
    all->is_relative |= more.is_relative;
}

// Returns each mapping's group, or PP_NONE.
static uint32_t *group_mappings(struct symbolizer *symbolizer) {
    const pp_profile *profile = symbolizer->builder->profile;
    pp_pool *pool = &symbolizer->builder->scratch;
    uint32_t *groups = pp_alloc_none(pool, profile->mappings.len);
    uint32_t kernel = PP_NONE;
    for (uint32_t i = 0; i < profile->mappings.len && kernel == PP_NONE; i++)
        if (pp_names_the_kernel(name_of(profile, i)))
            kernel = i;
    pp_keys keys = pp_keys_in(pool, 3);
    for (uint32_t i = 0; i < profile->mappings.len && pp_proceed(pool->ctx, 64); i++) {
        struct group group = {whereabouts_of(symbolizer, i), i, .first = PP_NONE};
        if (group.where == IN_KALLSYMS && !pp_names_the_kernel(name_of(profile, i)))
            group.mapping = kernel;
        if (group.where == NOWHERE || group.mapping == PP_NONE)
            continue;
        const pp_mapping *mapping = &profile->mappings.at[group.mapping];
        groups[i] =
            pp_keys_add(&keys, (uint64_t[]){mapping->filename,
                                            group.where == IN_JIT_MAP ? 0 : mapping->build_id,
                                            group.where == IN_KALLSYMS ? mapping->file_offset : 0});
        if (groups[i] == symbolizer->groups.len)
            pp_push(pool, &symbolizer->groups, group);
        if (groups[i] < symbolizer->groups.len)
            add_hints(&symbolizer->groups.at[groups[i]].hints, profile->mappings.at[i].hints);
    }
    return groups;
}

// profile.proto keeps a profile's warnings, though not the hints that came with them.
static void read_warnings(struct symbolizer *symbolizer, const pp_profile *original) {
    for (size_t i = 0; i < original->warnings.len; i++) {
        pp_str warning = original->warnings.at[i];
        symbolizer->is_from_samply |= pp_starts_with(warning, PP_STR(PP_SAMPLY_WARNING));
        if (!pp_proceed(symbolizer->builder->ctx, warning.len) ||
            !pp_take_prefix(&warning, PP_STR(PP_SYMBOLS_WARNING)))
            continue;
        size_t end = pp_find(warning, PP_STR(": " PP_REBUILT));
        if (end < warning.len)
            pp_names_add(&symbolizer->rebuilt, pp_slice(warning, 0, end));
    }
}

void pp_symbolize(pp_builder *builder, const pp_symbol_options *options) {
    const pp_profile *profile = builder->profile;
    struct symbolizer symbolizer = {.builder = builder,
                                    .options = options,
                                    .next =
                                        pp_alloc_none(&builder->scratch, profile->locations.len),
                                    .readings = pp_keys_in(&builder->scratch, 2),
                                    .rebuilt = pp_names_in(&builder->scratch)};
    if (options->original)
        read_warnings(&symbolizer, options->original);
    const uint32_t *groups = group_mappings(&symbolizer);
    for (uint32_t i = 0; i < profile->locations.len && pp_ok(builder->ctx); i++) {
        const pp_location *location = &profile->locations.at[i];
        if (location->line_count > 0 || location->mapping == PP_NONE ||
            groups[location->mapping] == PP_NONE)
            continue;
        struct group *group = &symbolizer.groups.at[groups[location->mapping]];
        symbolizer.next[i] = group->first;
        group->first = i;
    }
    for (size_t i = 0; i < symbolizer.groups.len && pp_ok(builder->ctx); i++)
        if (symbolizer.groups.at[i].first != PP_NONE)
            symbolize_group(&symbolizer, symbolizer.groups.at[i]);
    if (symbolizer.misses_elfutils && pp_ok(builder->ctx))
        report_obstacle(&symbolizer);
    pp_order_lines(builder);
}
