// Only libdw's dwarf_* calls are used, and none that follows a reference to another file. libdwfl's
// ready-made lookups are a hundred times slower, and its stock callbacks open sockets.
#include "symbols/dwarf.h"

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <setjmp.h>
#include <stdlib.h>

enum { MAX_DEPTH = 1024, HEADROOM = 4 << 20 };

// Where to go when libdw has no memory; it would exit otherwise. Its handler takes no argument.
static _Thread_local jmp_buf *escape; // NOLINT(*-avoid-non-const-global-variables)

__attribute__((noreturn)) static void on_out_of_memory(void) {
    longjmp(*escape, 1);
}

// libdw does not check the small allocations of its hash tables, so do not call it without room.
static bool has_headroom(pp_context *ctx) {
    void *volatile room = malloc(HEADROOM);
    bool has_room = room != NULL;
    free(room);
    return has_room ? pp_elf_ok(ctx) : pp_out_of_memory(ctx);
}

struct unit {
    Dwarf_Die die;
    const char *end; // of its entries
};

struct reader {
    pp_context *ctx;
    pp_dwarf *dwarf;
    pp_sites *sites;
    bool *is_taken;     // by site: whether a unit has had it
    pp_indexes wanted;  // the sites of the current unit
    size_t unplaced;    // how many of them are in no function yet
    Dwarf_Files *files; // of the current unit
    const char *directory;
    bool is_damaged, is_split;
};

// The sites within an entry's ranges.
struct covered {
    Dwarf_Die *die;
    ptrdiff_t offset;
    Dwarf_Addr base, end;
    size_t next;
};

static pp_site *next_covered(struct reader *reader, struct covered *covered) {
    const pp_sites *sites = reader->sites;
    while (pp_proceed(reader->ctx, 1)) {
        if (covered->next < sites->len && sites->at[covered->next].address < covered->end)
            return &sites->at[covered->next++];
        Dwarf_Addr start;
        covered->offset =
            dwarf_ranges(covered->die, covered->offset, &covered->base, &start, &covered->end);
        if (covered->offset <= 0)
            break;
        // The linker moves the code that it discards to address 0.
        covered->next = start == 0 ? sites->len : pp_site_from(sites, start);
    }
    return NULL;
}

// What an entry and those that it refers to say. The first to have an attribute counts.
struct description {
    const char *name, *linkage_name;
    Dwarf_Word start_line, call_file, call_line, call_column;
    Dwarf_Attribute origin;
};

static void read_string(Dwarf_Attribute *attribute, const char **string) {
    if (!*string)
        *string = dwarf_formstring(attribute);
}

static void read_number(Dwarf_Attribute *attribute, Dwarf_Word *number, Dwarf_Word unset) {
    if (*number == unset)
        dwarf_formudata(attribute, number);
}

static int read_attribute(Dwarf_Attribute *attribute, void *opaque) {
    struct description *description = opaque;
    switch (dwarf_whatattr(attribute)) {
    case DW_AT_name:
        read_string(attribute, &description->name);
        break;
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        read_string(attribute, &description->linkage_name);
        break;
    case DW_AT_decl_line:
        read_number(attribute, &description->start_line, 0);
        break;
    case DW_AT_call_file:
        read_number(attribute, &description->call_file, UINT64_MAX);
        break;
    case DW_AT_call_line:
        read_number(attribute, &description->call_line, 0);
        break;
    case DW_AT_call_column:
        read_number(attribute, &description->call_column, 0);
        break;
    case DW_AT_abstract_origin:
    case DW_AT_specification:
        description->origin = *attribute;
        break;
    default:
        break;
    }
    return DWARF_CB_OK;
}

static void add_scope(struct reader *reader, Dwarf_Die die, uint32_t outer) {
    struct description is = {.call_file = UINT64_MAX};
    for (int hops = 0; hops < 16 && !(is.linkage_name && is.start_line); hops++) {
        is.origin.code = 0;
        dwarf_getattrs(&die, read_attribute, &is, 0);
        if (!is.origin.code || !dwarf_formref_die(&is.origin, &die))
            break;
    }
    pp_scope scope = {.name = is.linkage_name ? is.linkage_name : is.name,
                      .is_linkage_name = is.linkage_name != NULL,
                      .start_line = (int64_t)is.start_line,
                      .outer = outer,
                      .call = {reader->directory,
                               dwarf_filesrc(reader->files, (size_t)is.call_file, NULL, NULL),
                               (int64_t)is.call_line, (int64_t)is.call_column}};
    pp_push(reader->sites->pool, &reader->sites->scopes, scope);
}

// Moves the sites that `die` covers from the scope `outer` into a new one, which it returns.
// PP_NONE if there are none.
static uint32_t claim_sites(struct reader *reader, Dwarf_Die *die, uint32_t outer) {
    uint32_t scope = (uint32_t)reader->sites->scopes.len;
    struct covered covered = {.die = die};
    for (pp_site *site; (site = next_covered(reader, &covered));) {
        if (site->scope != outer || reader->is_taken[site - reader->sites->at])
            continue;
        if (reader->sites->scopes.len == scope)
            add_scope(reader, *die, outer);
        site->scope = pp_ok(reader->ctx) ? scope : outer;
        reader->unplaced -= outer == PP_NONE && reader->unplaced > 0;
    }
    return reader->sites->scopes.len > scope ? scope : PP_NONE;
}

// Returns whether the entry's children are worth a visit. `*scope` is that of its parent, and
// becomes its own. Functions are seldom defined within types or other functions, and only a
// thorough walk looks there.
static bool visit(struct reader *reader, Dwarf_Die *die, uint32_t *scope, bool is_thorough) {
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        *scope = claim_sites(reader, die, PP_NONE);
        return is_thorough || *scope != PP_NONE;
    case DW_TAG_inlined_subroutine:
        *scope = *scope == PP_NONE ? PP_NONE : claim_sites(reader, die, *scope);
        return *scope != PP_NONE;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
        return true;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
    case DW_TAG_interface_type:
        return is_thorough;
    default:
        return false;
    }
}

// Moves to the next entry that is not a descendant, and returns how many levels up that is; or
// MAX_DEPTH at the end. To go on from the null entries that close each level keeps the walk linear:
// asking a parent for its sibling would read the children again.
static size_t step_over(struct reader *reader, const struct unit *unit, Dwarf_Die *die) {
    Dwarf_Die next;
    int outcome = dwarf_siblingof(die, &next);
    reader->is_damaged |= outcome < 0;
    if (outcome < 0 || !next.addr)
        return MAX_DEPTH;
    char *at = next.addr;
    size_t levels = 0;
    for (; at < unit->end && *at == 0; at++)
        levels++;
    *die = (Dwarf_Die){.addr = at, .cu = die->cu};
    return at < unit->end ? levels : MAX_DEPTH;
}

static void walk(struct reader *reader, struct unit *unit, bool is_thorough) {
    uint32_t scopes[MAX_DEPTH] = {PP_NONE}; // by depth, of the parent
    Dwarf_Die die;
    if (dwarf_child(&unit->die, &die) != 0)
        return;
    for (size_t depth = 0; (reader->unplaced > 0 || depth > 0) && pp_proceed(reader->ctx, 16);) {
        uint32_t scope = scopes[depth];
        Dwarf_Die child;
        if (visit(reader, &die, &scope, is_thorough) && depth + 1 < MAX_DEPTH &&
            dwarf_child(&die, &child) == 0) {
            scopes[++depth] = scope;
            die = child;
            continue;
        }
        size_t levels = step_over(reader, unit, &die);
        if (levels > depth)
            return;
        depth -= levels;
    }
}

static void read_position(struct reader *reader, struct unit *unit, pp_site *site) {
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, site->address);
    int line;
    int column;
    if (row && dwarf_lineno(row, &line) == 0 && dwarf_linecol(row, &column) == 0)
        site->position =
            (pp_position){reader->directory, dwarf_linesrc(row, NULL, NULL), line, column};
}

static void read_unit(struct reader *reader, struct unit *unit) {
    pp_sites *sites = reader->sites;
    reader->wanted.len = 0;
    struct covered covered = {.die = &unit->die};
    for (pp_site *site; (site = next_covered(reader, &covered));)
        if (!reader->is_taken[site - sites->at])
            pp_push(sites->pool, &reader->wanted, (uint32_t)(site - sites->at));
    if (reader->wanted.len == 0 || !has_headroom(reader->ctx))
        return;

    Dwarf_Attribute attribute;
    reader->directory = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
    if (dwarf_getsrcfiles(&unit->die, &reader->files, NULL) != 0) {
        reader->files = NULL;
        reader->is_damaged |= dwarf_hasattr(&unit->die, DW_AT_stmt_list) != 0;
    }
    if (!has_headroom(reader->ctx))
        return;
    reader->is_split |=
        dwarf_hasattr(&unit->die, DW_AT_dwo_name) || dwarf_hasattr(&unit->die, DW_AT_GNU_dwo_name);
    reader->unplaced = reader->wanted.len;
    walk(reader, unit, false);
    walk(reader, unit, true);
    for (size_t i = 0; i < reader->wanted.len && reader->files; i++)
        read_position(reader, unit, &sites->at[reader->wanted.at[i]]);
    for (size_t i = 0; i < reader->wanted.len; i++)
        reader->is_taken[reader->wanted.at[i]] = true;
}

typedef PP_VEC(struct unit) unit_list;

// All at once, so that a reference to a far unit does not make libdw allocate for those between.
static void list_units(struct reader *reader, Dwarf *dwarf, unit_list *units) {
    Dwarf_Off offset = 0;
    while (pp_proceed(reader->ctx, 64) && (units->len % 256 || has_headroom(reader->ctx))) {
        Dwarf_Off next;
        size_t header;
        struct unit unit;
        int outcome = dwarf_nextcu(dwarf, offset, &next, &header, NULL, NULL, NULL);
        if (outcome != 0 || !dwarf_offdie(dwarf, offset + header, &unit.die)) {
            reader->is_damaged |= outcome <= 0;
            return;
        }
        // The length that the unit claims may reach past the section.
        Dwarf_Die last;
        if (!dwarf_offdie(dwarf, next - 1, &last) || last.cu != unit.die.cu) {
            reader->is_damaged = true;
            return;
        }
        unit.end = (char *)last.addr + 1;
        pp_push(reader->sites->pool, units, unit);
        offset = next;
    }
}

static void read_units(struct reader *reader) {
    unit_list units = {0};
    if (reader->dwarf->supplement)
        list_units(reader, reader->dwarf->supplement, &units);
    units.len = 0;
    list_units(reader, reader->dwarf->main, &units);
    for (size_t i = 0; i < units.len && pp_ok(reader->ctx); i++)
        if (i % 256 || has_headroom(reader->ctx))
            read_unit(reader, &units.at[i]);
    if (pp_elf_ok(reader->ctx) && reader->is_damaged)
        pp_fail(reader->ctx, PP_MALFORMED, "its DWARF is damaged");
    if (reader->is_split)
        pp_fail(reader->ctx, PP_MALFORMED,
                "its inlined calls are in .dwo files, which are not read");
}

static Dwarf *begin(pp_elf_file *file) {
    static const char *const needed[] = {"info",     "abbrev", "line",   "line_str",   "str",
                                         "rnglists", "addr",   "ranges", "str_offsets"};
    if (!pp_load_debug_sections(file, needed, PP_COUNT(needed)) || !has_headroom(file->ctx))
        return NULL;
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf)
        dwarf_new_oom_handler(dwarf, on_out_of_memory);
    else if (pp_elf_ok(file->ctx))
        pp_fail(file->ctx, PP_MALFORMED, "its DWARF is damaged");
    return dwarf;
}

bool pp_read_dwarf(pp_dwarf *dwarf, pp_elf_file *file, pp_elf_file *supplement, pp_sites *sites) {
    pp_context *ctx = file->ctx;
    *dwarf = (pp_dwarf){.main = begin(file)};
    if (dwarf->main && supplement->elf && (dwarf->supplement = begin(supplement)))
        dwarf_setalt(dwarf->main, dwarf->supplement);
    struct reader reader = {.ctx = ctx,
                            .dwarf = dwarf,
                            .sites = sites,
                            .is_taken = pp_alloc_zeroed(sites->pool, sites->len, sizeof(bool))};
    // The host's callback for interrupts may come back into the extension.
    jmp_buf *outer = escape;
    jmp_buf here;
    escape = &here;
    if (setjmp(here))
        pp_out_of_memory(ctx);
    else if (pp_ok(ctx))
        read_units(&reader);
    escape = outer;
    return pp_ok(ctx);
}

void pp_close_dwarf(pp_dwarf *dwarf) {
    dwarf_end(dwarf->main);
    dwarf_end(dwarf->supplement);
}

#else

void pp_close_dwarf(pp_dwarf *dwarf) {
    (void)dwarf;
}

#endif
