// Only libdw's dwarf_* calls are used, and none that follows a reference to another file. libdwfl's
// ready-made lookups are a hundred times slower, and its stock callbacks open sockets.
//
// The sites are dealt out to their units, which are then read in parallel. libdw has no locks, so
// each worker has handles of its own on the sections, which are all loaded beforehand.
#include "symbols/dwarf.h"

#ifdef PP_WITH_DW

#include <setjmp.h>

#include "base/parallel.h"
#include "base/ranking.h"
#include "symbols/dwarf_image.h"
#include "symbols/dwarf_unit.h"

enum {
    UNITS_PER_CHECK = 256, // of the headroom
    // A worker must meet every unit, which takes about as long as reading this many bytes of one.
    COST_OF_MEETING = PP_TASK_SIZE(512),
    COST_OF_THREAD = PP_TASK_SIZE(64 << 10),
};

// Where to go when libdw has no memory; it would exit otherwise. Its handler takes no argument.
static _Thread_local jmp_buf *escape;

__attribute__((noreturn)) static void on_out_of_memory(void) {
    longjmp(*escape, 1);
}

struct worker {
    pp_pool pool;
    Dwarf *main, *supplement;
};

struct reader {
    const pp_elfutils *lib;
    pp_sites *sites;
    pp_elf_file image, supplement;
    pp_line_sections lines;
    uint32_t *unit_of; // by site, or PP_NONE
    size_t units_in_file;
    PP_VEC(pp_unit) units; // those with sites
    uint32_t *order;       // of those, the largest first
    struct worker workers[PP_MAX_THREADS];
    bool is_damaged;
};

// Runs `work`, which calls libdw.
static void guard(const pp_elfutils *lib, pp_task *work, pp_context *ctx, void *shared, size_t task,
                  size_t worker) {
    if (!pp_has_headroom(lib, ctx))
        return;
    jmp_buf *outer = escape; // the host's callback for interrupts may come back into the extension
    jmp_buf here;
    escape = &here;
    if (setjmp(here))
        pp_out_of_memory(ctx);
    else
        work(ctx, shared, task, worker);
    escape = outer;
}

// Steps through the units of a file. Start with the first two fields.
struct units {
    const pp_elfutils *lib;
    Dwarf *dwarf;
    uint64_t next;
    size_t count;
    Dwarf_Die root;
    bool is_damaged;
};

static bool next_unit(pp_context *ctx, struct units *each) {
    const pp_elfutils *lib = each->lib;
    if (!each->dwarf || !pp_proceed(ctx, 64) ||
        (each->count++ % UNITS_PER_CHECK == 0 && !pp_has_headroom(lib, ctx)))
        return false;
    uint64_t start = each->next;
    size_t header;
    int outcome = lib->dwarf_nextcu(each->dwarf, start, &each->next, &header, NULL, NULL, NULL);
    Dwarf_Die last; // the length that a unit claims may reach past the section
    bool is_sound = outcome == 0 && lib->dwarf_offdie(each->dwarf, start + header, &each->root) &&
                    lib->dwarf_offdie(each->dwarf, each->next - 1, &last) &&
                    last.cu == each->root.cu;
    each->is_damaged = !is_sound && outcome <= 0 && pp_is_damage(ctx);
    return is_sound;
}

// Without this, a reference to a far unit would make libdw allocate for all between, unchecked.
static void meet_every_unit(const pp_elfutils *lib, pp_context *ctx, Dwarf *dwarf) {
    struct units each = {lib, .dwarf = dwarf};
    while (next_unit(ctx, &each))
        continue;
}

static Dwarf *begin(pp_context *ctx, const pp_elf_file *file) {
    if (!file->elf || !pp_has_headroom(file->lib, ctx))
        return NULL;
    Dwarf *dwarf = file->lib->dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf)
        file->lib->dwarf_new_oom_handler(dwarf, on_out_of_memory);
    else if (pp_is_damage(ctx))
        pp_fail(ctx, PP_MALFORMED, "its DWARF is damaged");
    return dwarf;
}

static void begin_handles(pp_context *ctx, const struct reader *reader, struct worker *worker) {
    worker->main = begin(ctx, &reader->image);
    worker->supplement = begin(ctx, &reader->supplement);
    if (worker->main && worker->supplement)
        reader->lib->dwarf_setalt(worker->main, worker->supplement);
    meet_every_unit(reader->lib, ctx, worker->supplement);
}

// A site goes to the first unit that covers it. On the way, this worker meets every unit.
static void find_units(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)task;
    struct reader *reader = shared;
    pp_sites *sites = reader->sites;
    begin_handles(ctx, reader, &reader->workers[worker]);
    struct units each = {reader->lib, .dwarf = reader->workers[worker].main};
    while (next_unit(ctx, &each)) {
        uint32_t number = (uint32_t)reader->units.len;
        pp_covered covered = {reader->lib, sites, .die = &each.root};
        for (pp_site *site; (site = pp_next_covered(&covered));) {
            if (reader->unit_of[site - sites->at] != PP_NONE)
                continue;
            uint64_t offset = reader->lib->dwarf_dieoffset(&each.root);
            if (reader->units.len == number)
                pp_push(sites->pool, &reader->units,
                        (pp_unit){offset, .size = (size_t)(each.next - offset)});
            reader->unit_of[site - sites->at] = number;
        }
    }
    reader->units_in_file = each.count;
    reader->is_damaged = each.is_damaged;
}

static int by_falling_size(const void *items, uint32_t a, uint32_t b) {
    const pp_unit *units = items;
    return PP_ORDER(units[b].size, units[a].size);
}

static bool plan_tasks(struct reader *reader) {
    pp_sites *sites = reader->sites;
    for (size_t i = 0; i < sites->len && pp_ok(sites->pool->ctx); i++)
        if (reader->unit_of[i] < reader->units.len)
            pp_push(sites->pool, &reader->units.at[reader->unit_of[i]].sites,
                    (pp_site){sites->at[i].address, (uint32_t)i, .scope = PP_NONE});
    reader->order = pp_sorted(sites->pool, reader->units.len, by_falling_size, reader->units.at);
    return pp_ok(sites->pool->ctx);
}

// Under a limit on address space, one worker could take the room that another has just found.
static size_t useful_threads(const struct reader *reader) {
    size_t bytes = 0;
    for (size_t i = 0; i < reader->units.len; i++)
        bytes += reader->units.at[i].size;
    size_t cost = COST_OF_THREAD + reader->units_in_file * COST_OF_MEETING;
    return pp_system_address_space() > 0 ? 1 : pp_max(1, bytes / cost);
}

static void read_unit(pp_context *ctx, void *shared, size_t task, size_t number) {
    struct reader *reader = shared;
    struct worker *worker = &reader->workers[number];
    pp_unit *unit = &reader->units.at[reader->order[task]];
    if (!worker->main) {
        begin_handles(ctx, reader, worker);
        meet_every_unit(reader->lib, ctx, worker->main);
    }
    worker->pool.ctx = ctx;
    worker->pool.contents = reader->sites->pool->contents;
    pp_read_unit(reader->lib, &worker->pool, worker->main, &reader->lines, unit);
}

static void read_unit_guarded(pp_context *ctx, void *shared, size_t task, size_t worker) {
    struct reader *reader = shared;
    guard(reader->lib, read_unit, ctx, reader, task, worker);
}

// The `location` of a unit's site is its position among all the sites.
static void collect(pp_sites *sites, const pp_unit *unit) {
    const pp_sites *part = &unit->sites;
    uint32_t first = (uint32_t)sites->scopes.len;
    if (!pp_reserve(sites->pool, &sites->scopes, part->scopes.len))
        return;
    for (size_t i = 0; i < part->scopes.len; i++) {
        pp_scope scope = part->scopes.at[i];
        scope.outer += scope.outer == PP_NONE ? 0 : first;
        if (unit->call_files.at[i] < unit->files.paths.len)
            scope.call.file = unit->files.paths.at[unit->call_files.at[i]];
        scope.call.directory = unit->files.directory;
        sites->scopes.at[sites->scopes.len++] = scope;
    }
    for (size_t i = 0; i < part->len; i++) {
        pp_site *site = &sites->at[part->at[i].location];
        site->scope = part->at[i].scope + (part->at[i].scope == PP_NONE ? 0 : first);
        site->position = part->at[i].position;
    }
}

// libdw would read on past the end.
static bool ends_its_strings(pp_elf_file *file, const char *section) {
    pp_str strings = pp_loaded_section(file, section);
    return strings.len == 0 || strings.at[strings.len - 1] == '\0' ||
           pp_fail(file->ctx, PP_MALFORMED, "its %s is damaged", section);
}

static bool open_image(pp_elf_file *image, pp_pool *pool, const pp_elf_file *file) {
    return !file->elf ||
           (pp_open_dwarf_image(image, pool, file, PP_DWARF_FOR_NAMES) &&
            ends_its_strings(image, ".debug_str") && ends_its_strings(image, ".debug_line_str"));
}

static void read_units(struct reader *reader) {
    pp_pool *pool = reader->sites->pool;
    pp_context *ctx = pool->ctx;
    const pp_elf_file *image = &reader->image;
    reader->lines = (pp_line_sections){.tables = pp_loaded_section(image, ".debug_line"),
                                       .strings = pp_loaded_section(image, ".debug_str"),
                                       .line_strings = pp_loaded_section(image, ".debug_line_str"),
                                       .is_big_endian = pp_is_big_endian(image)};
    reader->unit_of = pp_alloc_none(pool, reader->sites->len);
    guard(reader->lib, find_units, ctx, reader, 0, 0);
    size_t threads = ctx->threads;
    ctx->threads = pp_workers(ctx, useful_threads(reader));
    if (plan_tasks(reader))
        pp_parallel(ctx, reader->units.len, read_unit_guarded, reader);
    ctx->threads = threads;
    for (struct worker *it = reader->workers; it < reader->workers + PP_MAX_THREADS; it++) {
        reader->lib->dwarf_end(it->main);
        reader->lib->dwarf_end(it->supplement);
        pp_pool_move(pool, &it->pool);
    }
}

bool pp_read_dwarf(const pp_elf_file *file, const pp_elf_file *supplement, pp_sites *sites) {
    pp_context *ctx = file->ctx;
    struct reader reader = {file->lib, .sites = sites};
    if (open_image(&reader.image, sites->pool, file) &&
        open_image(&reader.supplement, sites->pool, supplement))
        read_units(&reader);
    pp_close_elf(&reader.image);
    pp_close_elf(&reader.supplement);

    bool is_split = false;
    for (size_t i = 0; i < reader.units.len && pp_ok(ctx); i++) {
        collect(sites, &reader.units.at[i]);
        reader.is_damaged |= reader.units.at[i].is_damaged;
        is_split |= reader.units.at[i].is_split;
    }
    if (reader.is_damaged)
        pp_fail(ctx, PP_MALFORMED, "its DWARF is damaged");
    if (is_split)
        pp_fail(ctx, PP_MALFORMED, "its inlined calls are in .dwo files, which are not read");
    return pp_ok(ctx);
}

static void get_cfi(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)ctx;
    (void)task;
    (void)worker;
    pp_debug_frame *frame = shared;
    frame->cfi = frame->image.lib->dwarf_getcfi(frame->dwarf);
}

void pp_open_debug_frame(pp_debug_frame *frame, pp_pool *pool, const pp_elf_file *file) {
    if (pp_open_dwarf_image(&frame->image, pool, file, PP_DWARF_FOR_UNWINDING) &&
        (frame->dwarf = begin(pool->ctx, &frame->image)))
        guard(file->lib, get_cfi, pool->ctx, frame, 0, 0);
}

void pp_close_debug_frame(pp_debug_frame *frame) {
    if (frame->dwarf)
        frame->image.lib->dwarf_end(frame->dwarf);
    pp_close_elf(&frame->image);
}

#endif
