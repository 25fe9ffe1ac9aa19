// A stub jumps to the address that is kept in a slot, and the slot's relocation says whose address
// that is. Linkers lay stubs out in many ways, so the slot is read from the instructions.
#include "symbols/stubs.h"

#include "base/index.h"
#include "symbols/demangle.h"
#include "symbols/elf_symbols.h"

#ifdef PP_WITH_DW

#ifndef R_AARCH64_IRELATIVE // musl lacks it
#define R_AARCH64_IRELATIVE 1032
#endif

pp_stub_sections pp_find_stubs(const pp_elf_file *file) {
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    pp_stub_sections sections;
    for (size_t i = 0; i < PP_COUNT(names); i++)
        if (!pp_find_section(file, names[i], &sections.at[i]))
            sections.at[i] = (pp_section){0};
    return sections;
}

bool pp_is_in_stubs(const pp_stub_sections *sections, uint64_t address) {
    for (size_t i = 0; i < PP_COUNT(sections->at); i++)
        if (address - sections->at[i].header.sh_addr < sections->at[i].header.sh_size)
            return true;
    return false;
}

// These two return the slot of the stub that is at `offset` in the section, or 0.

static uint64_t x86_64_slot(const Elf64_Shdr *section, pp_str code, size_t offset) {
    enum { JUMP_SIZE = 6, SHORT_STUB = 8, LONG_STUB = 16 };
    const pp_str jump = PP_STR("\xff\x25"); // jmp *DISTANCE(%rip)
    size_t size = (size_t)pp_min(section->sh_entsize, LONG_STUB);
    if (size < SHORT_STUB) { // lld states no size, and nor does a static program with short stubs
        bool is_short = code.len > SHORT_STUB && pp_starts_with(code, jump) &&
                        pp_starts_with(pp_skip(code, SHORT_STUB), jump);
        size = is_short ? SHORT_STUB : LONG_STUB;
    }
    size_t start = offset - offset % size;
    pp_str stub = pp_slice(code, start, pp_min(start + size, code.len));
    size_t end = pp_find(stub, jump) + JUMP_SIZE;
    if (end > stub.len)
        return 0;
    int32_t distance = (int32_t)pp_little_endian(stub.at + end - 4, 4);
    return section->sh_addr + start + end + (uint64_t)(int64_t)distance;
}

static uint32_t instruction_at(pp_str code, size_t index) {
    return index < code.len / 4 ? (uint32_t)pp_little_endian(code.at + 4 * index, 4) : 0;
}

// A stub is `[bti c] adrp x16, PAGE; ldr x17, [x16, OFFSET]; ... br x17`, and perhaps some `nop`s.
static uint64_t arm64_slot(const Elf64_Shdr *section, pp_str code, size_t offset) {
    enum { LONGEST_STUB = 6 };
    const uint32_t bti = 0xd503245f;
    const uint32_t branch = 0xd61f0220;
    const uint32_t nop = 0xd503201f;
    uint32_t own = instruction_at(code, offset / 4);
    size_t last = offset / 4 + (own == bti);
    for (size_t back = 0; back < LONGEST_STUB && back <= last; back++) {
        uint32_t adrp = instruction_at(code, last - back);
        uint32_t ldr = instruction_at(code, last - back + 1);
        if (adrp == branch && back > 0 && own != nop) // that is the end of the stub before
            return 0;
        if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
            continue;
        uint64_t sign = 1 << 20;
        uint64_t pages = (((adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3)) ^ sign) - sign;
        uint64_t page = (section->sh_addr + 4 * (last - back)) >> 12;
        return ((page + pages) << 12) + 8 * (uint64_t)(ldr >> 10 & 0xfff);
    }
    return 0;
}

struct stub_site {
    pp_site *site;
    uint32_t slot;
};

struct namer {
    pp_binary *binary;
    pp_pool *pool;
    bool is_arm;
    pp_keys slots; // by address
    PP_VEC(struct stub_site) sites;
    const char **names;          // by slot
    size_t relocations;          // how many of the slots' have been seen
    PP_VEC(pp_wanted) resolvers; // each with its slot for a location
};

static void find_slots(struct namer *namer, const pp_section *section, pp_sites *sites) {
    const Elf64_Shdr *header = &section->header;
    size_t first = pp_site_from(sites, header->sh_addr);
    if (first == sites->len || sites->at[first].address - header->sh_addr >= header->sh_size)
        return;
    Elf_Data *data = pp_load_data(&namer->binary->file, section);
    pp_str code = data ? (pp_str){data->d_buf, data->d_size} : PP_STR("");
    for (size_t i = first; i < sites->len && pp_proceed(namer->pool->ctx, 64); i++) {
        uint64_t offset = sites->at[i].address - header->sh_addr;
        if (offset >= code.len)
            return;
        uint64_t slot = (namer->is_arm ? arm64_slot : x86_64_slot)(header, code, (size_t)offset);
        if (slot) {
            struct stub_site it = {&sites->at[i], pp_keys_add(&namer->slots, &slot)};
            pp_push(namer->pool, &namer->sites, it);
        }
    }
}

static void name_slot(struct namer *namer, uint32_t slot, const char *function) {
    if (!function)
        return;
    pp_str versioned = pp_cstr(function);
    pp_buffer name = pp_buffer_in(namer->pool);
    pp_put(&name, pp_split(&versioned, '@'));
    pp_put(&name, PP_STUB_SUFFIX);
    pp_put_char(&name, '\0');
    namer->names[slot] = pp_ok(namer->pool->ctx) ? name.at : NULL;
}

static void read_relocations(struct namer *namer, const char *name) {
    pp_elf_file *file = &namer->binary->file;
    pp_section section;
    if (namer->relocations >= namer->slots.count || !pp_find_section(file, name, &section))
        return;
    Elf_Data *data = pp_load_data(file, &section);
    uint64_t indirect = namer->is_arm ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE;
    Elf64_Rela it;
    for (int i = 0;
         i < INT32_MAX && pp_proceed(file->ctx, 16) && file->lib->gelf_getrela(data, i, &it); i++) {
        uint32_t slot = pp_keys_find(&namer->slots, &it.r_offset);
        if (slot == PP_NONE)
            continue;
        namer->relocations++;
        if (ELF64_R_TYPE(it.r_info) == indirect)
            pp_push(namer->pool, &namer->resolvers, (pp_wanted){(uint64_t)it.r_addend, slot});
        else
            name_slot(namer, slot, pp_dynamic_symbol(file, (uint32_t)ELF64_R_SYM(it.r_info)));
    }
}

// A function that picks its code at run time, such as strlen(), has its symbol on the resolver.
static void name_by_resolvers(struct namer *namer) {
    pp_binary *binary = namer->binary;
    pp_sites resolvers = {.pool = namer->pool};
    if (namer->resolvers.len == 0 ||
        !pp_make_sites(&resolvers, namer->resolvers.at, namer->resolvers.len) ||
        !pp_scan_elf_symbols(&binary->file, binary->debug.elf ? &binary->debug : &binary->embedded,
                             &resolvers))
        return;
    for (size_t i = 0; i < resolvers.len; i++)
        name_slot(namer, resolvers.at[i].location, resolvers.at[i].symbol);
}

bool pp_name_stubs(pp_binary *binary, pp_sites *sites) {
    pp_context *ctx = sites->pool->ctx;
    Elf64_Ehdr header;
    if (!binary->lib->gelf_getehdr(binary->file.elf, &header) ||
        (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
        return pp_elf_ok(&binary->file);
    struct namer namer = {binary, sites->pool, .is_arm = header.e_machine == EM_AARCH64,
                          .slots = pp_keys_in(sites->pool, 1)};
    pp_stub_sections sections = pp_find_stubs(&binary->file);
    for (size_t i = 0; i < PP_COUNT(sections.at) && pp_ok(ctx); i++)
        find_slots(&namer, &sections.at[i], sites);
    namer.names = pp_alloc_zeroed(sites->pool, namer.slots.count, sizeof *namer.names);
    if (!namer.names)
        return false;
    read_relocations(&namer, ".rela.plt");
    read_relocations(&namer, ".rela.iplt");
    read_relocations(&namer, ".rela.dyn");
    if (pp_elf_ok(&binary->file))
        name_by_resolvers(&namer);
    for (size_t i = 0; i < namer.sites.len && pp_ok(ctx); i++)
        if (namer.names[namer.sites.at[i].slot])
            namer.sites.at[i].site->symbol = namer.names[namer.sites.at[i].slot];
    return pp_ok(ctx);
}

#endif
