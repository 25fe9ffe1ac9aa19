// Only libdw's dwarf_* calls are used, and none that follows a reference to another file. libdwfl's
// ready-made lookups are a hundred times slower, and its stock callbacks open sockets.
//
// The sites are dealt out to their units, which are then read in parallel. libdw has no locks, so
// each worker has handles of its own on the sections, which are all loaded beforehand.
#include "symbols/dwarf.h"

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <setjmp.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/ranking.h"
#include "symbols/dwarf_unit.h"

enum {
    UNITS_PER_CHECK = 256,  // of the headroom
    LINE_TABLE_GROWTH = 32, // from the file to libdw's memory, for what compilers write
    LINE_BYTES_KEPT = 32 << 10,
};

// Where to go when libdw has no memory; it would exit otherwise. Its handler takes no argument.
static _Thread_local jmp_buf *escape;

__attribute__((noreturn)) static void on_out_of_memory(void) {
    longjmp(*escape, 1);
}

struct worker {
    pp_pool pool;
    Dwarf *main, *supplement;
    size_t line_bytes; // of the tables that those hold
};

struct reader {
    pp_elf_file *file, *supplement;
    pp_sites *sites;
    pp_str line_tables;
    uint32_t *unit_of; // by site, or PP_NONE
    size_t units_in_files;
    PP_VEC(pp_unit) units; // those with sites
    uint32_t *order;       // of those, the largest first
    struct worker workers[PP_MAX_THREADS];
    bool is_damaged;
};

// Runs `work`, which calls libdw.
static void guard(pp_task *work, pp_context *ctx, void *shared, size_t task, size_t worker) {
    if (!pp_has_headroom(ctx))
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

// Steps through the units of a file. Start with `dwarf` alone.
struct units {
    Dwarf *dwarf;
    Dwarf_Off next;
    size_t count;
    Dwarf_Die root;
    bool is_damaged;
};

static bool next_unit(pp_context *ctx, struct units *each) {
    if (!each->dwarf || !pp_proceed(ctx, 64) ||
        (each->count++ % UNITS_PER_CHECK == 0 && !pp_has_headroom(ctx)))
        return false;
    Dwarf_Off start = each->next;
    size_t header;
    int outcome = dwarf_nextcu(each->dwarf, start, &each->next, &header, NULL, NULL, NULL);
    Dwarf_Die last; // the length that a unit claims may reach past the section
    bool is_sound = outcome == 0 && dwarf_offdie(each->dwarf, start + header, &each->root) &&
                    dwarf_offdie(each->dwarf, each->next - 1, &last) && last.cu == each->root.cu;
    each->is_damaged = !is_sound && outcome <= 0 && pp_is_damage(ctx);
    return is_sound;
}

// Or else a reference to a far unit would make libdw allocate for all between, unchecked. Returns
// their number.
static size_t meet_every_unit(pp_context *ctx, Dwarf *dwarf) {
    struct units each = {.dwarf = dwarf};
    while (next_unit(ctx, &each))
        continue;
    return each.count;
}

static Dwarf *begin(pp_context *ctx, const pp_elf_file *file) {
    if (!file->elf || !pp_has_headroom(ctx))
        return NULL;
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf)
        dwarf_new_oom_handler(dwarf, on_out_of_memory);
    else if (pp_is_damage(ctx))
        pp_fail(ctx, PP_MALFORMED, "its DWARF is damaged");
    return dwarf;
}

static void end_handles(struct worker *worker) {
    dwarf_end(worker->main);
    dwarf_end(worker->supplement);
    *worker = (struct worker){.pool = worker->pool};
}

// Returns the number of units.
static size_t begin_handles(pp_context *ctx, const struct reader *reader, struct worker *worker) {
    worker->main = begin(ctx, reader->file);
    worker->supplement = begin(ctx, reader->supplement);
    if (worker->main && worker->supplement)
        dwarf_setalt(worker->main, worker->supplement);
    return meet_every_unit(ctx, worker->main) + meet_every_unit(ctx, worker->supplement);
}

static size_t line_bytes_of(const struct reader *reader, Dwarf_Die *root) {
    pp_str tables = reader->line_tables;
    Dwarf_Attribute attribute;
    Dwarf_Word at;
    if (!dwarf_attr(root, DW_AT_stmt_list, &attribute) || dwarf_formudata(&attribute, &at) != 0 ||
        at > tables.len || tables.len - at < 4)
        return 0;
    return pp_min(pp_elf_word(reader->file, tables.at + at), tables.len);
}

// A site goes to the first unit that covers it.
static void find_units(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)task;
    struct reader *reader = shared;
    pp_sites *sites = reader->sites;
    reader->units_in_files = begin_handles(ctx, reader, &reader->workers[worker]);
    struct units each = {.dwarf = reader->workers[worker].main};
    while (next_unit(ctx, &each)) {
        uint32_t number = (uint32_t)reader->units.len;
        pp_covered covered = {sites, .die = &each.root};
        for (pp_site *site; (site = pp_next_covered(&covered));) {
            if (reader->unit_of[site - sites->at] != PP_NONE)
                continue;
            Dwarf_Off offset = dwarf_dieoffset(&each.root);
            if (reader->units.len == number)
                pp_push(sites->pool, &reader->units,
                        (pp_unit){offset, (size_t)(each.next - offset),
                                  .line_bytes = line_bytes_of(reader, &each.root)});
            reader->unit_of[site - sites->at] = number;
        }
    }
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
    uint64_t most = 0;
    for (size_t i = 0; i < reader->units.len; i++)
        most = pp_max((size_t)most, reader->units.at[i].line_bytes);
    reader->order = pp_sorted(sites->pool, reader->units.len, by_falling_size, reader->units.at);
    return pp_charge_elf(reader->file, most * LINE_TABLE_GROWTH);
}

// Each unit is two tasks, since one unit may be half of the work.
static void read_unit(pp_context *ctx, void *shared, size_t task, size_t number) {
    struct reader *reader = shared;
    struct worker *worker = &reader->workers[number];
    pp_unit *unit = &reader->units.at[reader->order[task / 2]];
    if (!worker->main)
        begin_handles(ctx, reader, worker);
    worker->pool.ctx = ctx;
    worker->pool.contents = reader->sites->pool->contents;
    if (task % 2) {
        pp_read_scopes(&worker->pool, worker->main, unit);
        return;
    }
    pp_read_positions(&worker->pool, worker->main, unit);
    // Line tables are freed only with the handles, and new ones cost a pass over the units.
    worker->line_bytes += unit->line_bytes;
    if (worker->line_bytes > LINE_BYTES_KEPT + 64 * reader->units_in_files)
        end_handles(worker);
}

static void read_unit_guarded(pp_context *ctx, void *reader, size_t task, size_t worker) {
    guard(read_unit, ctx, reader, task, worker);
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
        if (unit->call_files.at[i] < unit->files.len)
            scope.call.file = unit->files.at[unit->call_files.at[i]];
        scope.call.directory = unit->directory;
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

static bool load_sections(pp_elf_file *file) {
    static const char *const needed[] = {"info",     "abbrev", "line",   "line_str",   "str",
                                         "rnglists", "addr",   "ranges", "str_offsets"};
    return !file->elf ||
           (pp_load_debug_sections(file, needed, PP_COUNT(needed)) &&
            ends_its_strings(file, ".debug_str") && ends_its_strings(file, ".debug_line_str"));
}

// The linker leaves the lines of code that it has discarded at address 0, from where those of a
// long function reach into live code, and libdw mixes the two. So in libelf's copy, each 64-bit
// DW_LNE_set_address of 0 gets an address that no code has.
static void move_discarded_lines(pp_str tables) {
    const pp_str operation = PP_STR("\0\x09\x02\0\0\0\0\0\0\0\0");
    for (size_t at = 0; at + operation.len <= tables.len; at++) {
        const char *length = memchr(tables.at + at + 1, 9, tables.len - at - operation.len + 1);
        if (!length)
            return;
        at = (size_t)(length - tables.at) - 1;
        if (pp_starts_with(pp_skip(tables, at), operation))
            memset((char *)tables.at + at + 3, 0x7f, 8);
    }
}

bool pp_read_dwarf(pp_elf_file *file, pp_elf_file *supplement, pp_sites *sites) {
    pp_context *ctx = file->ctx;
    if (!load_sections(file) || !load_sections(supplement))
        return false;
    struct reader reader = {file, supplement, sites, pp_loaded_section(file, ".debug_line"),
                            .unit_of = pp_alloc_none(sites->pool, sites->len)};
    move_discarded_lines(reader.line_tables);
    guard(find_units, ctx, &reader, 0, 0);
    // Under a limit, one worker's line table could take the room that another has just found.
    size_t threads = ctx->threads;
    ctx->threads = pp_system_address_space() > 0 ? 1 : threads;
    if (plan_tasks(&reader))
        pp_parallel(ctx, 2 * reader.units.len, read_unit_guarded, &reader);
    ctx->threads = threads;
    for (size_t i = 0; i < PP_COUNT(reader.workers); i++) {
        end_handles(&reader.workers[i]);
        pp_pool_move(sites->pool, &reader.workers[i].pool);
    }

    bool is_split = false;
    for (size_t i = 0; i < reader.units.len && pp_ok(ctx); i++) {
        collect(sites, &reader.units.at[i]);
        reader.is_damaged |= reader.units.at[i].has_bad_lines || reader.units.at[i].has_bad_entries;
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
    frame->cfi = dwarf_getcfi(frame->dwarf);
}

pp_debug_frame pp_read_debug_frame(pp_elf_file *file) {
    pp_debug_frame frame = {0};
    if (pp_has_section(file, ".debug_frame") &&
        pp_load_debug_sections(file, (const char *[]){"frame"}, 1) &&
        (frame.dwarf = begin(file->ctx, file)))
        guard(get_cfi, file->ctx, &frame, 0, 0);
    return frame;
}

#endif
