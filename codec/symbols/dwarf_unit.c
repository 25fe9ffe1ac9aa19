#include "symbols/dwarf_unit.h"

#include "symbols/elf_file.h"

#ifdef PP_WITH_DW

enum { MAX_DEPTH = 1024 };

pp_site *pp_next_covered(pp_covered *covered) {
    const pp_sites *sites = covered->sites;
    while (pp_proceed(sites->pool->ctx, 1)) {
        if (covered->next < sites->len && sites->at[covered->next].address < covered->end)
            return &sites->at[covered->next++];
        uint64_t start;
        covered->offset = covered->lib->dwarf_ranges(covered->die, covered->offset, &covered->base,
                                                     &start, &covered->end);
        if (covered->offset <= 0)
            break;
        // The linker moves the code that it discards to address 0.
        covered->next = start == 0 ? sites->len : pp_site_from(sites, start);
    }
    return NULL;
}

struct reader {
    const pp_elfutils *lib;
    pp_context *ctx;
    pp_unit *unit;
    pp_sites *sites;
    size_t unplaced; // how many of them are in no function yet
    Dwarf_Die root;
    const char *end; // of the entries
};

// What an entry and those that it refers to say. The first to have an attribute counts.
struct description {
    const pp_elfutils *lib;
    const char *name, *linkage_name;
    uint64_t start_line, call_file, call_line, call_column;
    Dwarf_Attribute origin;
};

static void read_string(const pp_elfutils *lib, Dwarf_Attribute *attribute, const char **string) {
    if (!*string)
        *string = lib->dwarf_formstring(attribute);
}

static void read_number(const pp_elfutils *lib, Dwarf_Attribute *attribute, uint64_t *number,
                        uint64_t unset) {
    if (*number == unset)
        lib->dwarf_formudata(attribute, number);
}

static int read_attribute(Dwarf_Attribute *attribute, void *opaque) {
    struct description *description = opaque;
    const pp_elfutils *lib = description->lib;
    switch (attribute->code) {
    case DW_AT_name:
        read_string(lib, attribute, &description->name);
        break;
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        read_string(lib, attribute, &description->linkage_name);
        break;
    case DW_AT_decl_line:
        read_number(lib, attribute, &description->start_line, 0);
        break;
    case DW_AT_call_file:
        read_number(lib, attribute, &description->call_file, UINT64_MAX);
        break;
    case DW_AT_call_line:
        read_number(lib, attribute, &description->call_line, 0);
        break;
    case DW_AT_call_column:
        read_number(lib, attribute, &description->call_column, 0);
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
    struct description is = {reader->lib, .call_file = UINT64_MAX};
    for (int hops = 0; hops < 16 && !(is.linkage_name && is.start_line); hops++) {
        is.origin.code = 0;
        if (reader->lib->dwarf_getattrs(&die, read_attribute, &is, 0) < 0) {
            is.name = is.linkage_name = NULL; // one may have no end
            reader->unit->is_damaged = true;
            break;
        }
        if (!is.origin.code || !reader->lib->dwarf_formref_die(&is.origin, &die))
            break;
    }
    pp_scope scope = {.name = is.linkage_name ? is.linkage_name : is.name,
                      .is_linkage_name = is.linkage_name != NULL,
                      .start_line = (int64_t)is.start_line,
                      .outer = outer,
                      .call = {.line = (int64_t)is.call_line, .column = (int64_t)is.call_column}};
    pp_push(reader->sites->pool, &reader->unit->call_files, is.call_file);
    pp_push(reader->sites->pool, &reader->sites->scopes, scope);
}

// Moves the sites that `die` covers from the scope `outer` into a new one, which it returns.
// PP_NONE if there are none.
static uint32_t claim_sites(struct reader *reader, Dwarf_Die *die, uint32_t outer) {
    // Most are declarations, and this takes no look at the entry itself.
    if (!reader->lib->dwarf_hasattr(die, DW_AT_low_pc) &&
        !reader->lib->dwarf_hasattr(die, DW_AT_ranges))
        return PP_NONE;
    uint32_t scope = (uint32_t)reader->sites->scopes.len;
    pp_covered covered = {reader->lib, reader->sites, .die = die};
    for (pp_site *site; (site = pp_next_covered(&covered));) {
        if (site->scope != outer)
            continue;
        if (reader->sites->scopes.len == scope)
            add_scope(reader, *die, outer);
        site->scope = pp_ok(reader->ctx) ? scope : outer;
        reader->unplaced -= outer == PP_NONE;
    }
    return reader->sites->scopes.len > scope ? scope : PP_NONE;
}

// Returns whether the entry's children are worth a visit. `*scope` is that of its parent, and
// becomes its own. Functions are seldom defined within types or other functions, and only a
// thorough walk looks there.
static bool visit(struct reader *reader, Dwarf_Die *die, uint32_t *scope, bool is_thorough) {
    switch (reader->lib->dwarf_tag(die)) {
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
static size_t step_over(struct reader *reader, Dwarf_Die *die) {
    Dwarf_Die next;
    int outcome = reader->lib->dwarf_siblingof(die, &next);
    reader->unit->is_damaged |= outcome < 0;
    if (outcome < 0 || !next.addr)
        return MAX_DEPTH;
    char *at = next.addr;
    size_t levels = 0;
    for (; at < reader->end && *at == 0; at++)
        levels++;
    *die = (Dwarf_Die){.addr = at, .cu = die->cu};
    return at < reader->end ? levels : MAX_DEPTH;
}

static void walk(struct reader *reader, bool is_thorough) {
    uint32_t scopes[MAX_DEPTH] = {PP_NONE}; // by depth, of the parent
    Dwarf_Die die;
    if (reader->lib->dwarf_child(&reader->root, &die) != 0)
        return;
    for (size_t depth = 0; (reader->unplaced > 0 || depth > 0) && pp_proceed(reader->ctx, 16);) {
        uint32_t scope = scopes[depth];
        Dwarf_Die child;
        if (visit(reader, &die, &scope, is_thorough) && depth + 1 < MAX_DEPTH &&
            reader->lib->dwarf_child(&die, &child) == 0) {
            scopes[++depth] = scope;
            die = child;
            continue;
        }
        size_t levels = step_over(reader, &die);
        if (levels > depth)
            return;
        depth -= levels;
    }
}

static void read_positions(const pp_elfutils *lib, Dwarf_Die *root, const pp_line_sections *lines,
                           pp_unit *unit) {
    Dwarf_Attribute attribute;
    uint64_t offset;
    if (!lib->dwarf_hasattr(root, DW_AT_stmt_list))
        return;
    // Only a pass over all the attributes shows that the strings among them end.
    if (lib->dwarf_getattrs(root, read_attribute, &(struct description){.lib = lib}, 0) < 0 ||
        lib->dwarf_formudata(lib->dwarf_attr(root, DW_AT_stmt_list, &attribute), &offset) != 0) {
        unit->is_damaged = pp_is_damage(unit->sites.pool->ctx);
        return;
    }
    unit->files.directory =
        lib->dwarf_formstring(lib->dwarf_attr(root, DW_AT_comp_dir, &attribute));
    unit->is_damaged = !pp_read_line_table(lines, offset, &unit->files, &unit->sites);
}

void pp_read_unit(const pp_elfutils *lib, pp_pool *pool, Dwarf *dwarf,
                  const pp_line_sections *lines, pp_unit *unit) {
    unit->sites.pool = pool;
    struct reader reader = {lib, pool->ctx, unit, &unit->sites, .unplaced = unit->sites.len};
    Dwarf_Die *root = &reader.root;
    if (!pp_ok(pool->ctx) || !lib->dwarf_offdie(dwarf, unit->offset, root))
        return;
    unit->is_split =
        lib->dwarf_hasattr(root, DW_AT_dwo_name) || lib->dwarf_hasattr(root, DW_AT_GNU_dwo_name);
    read_positions(lib, root, lines, unit);
    reader.end = (char *)root->addr + unit->size;
    walk(&reader, false);
    walk(&reader, true);
}

#endif
