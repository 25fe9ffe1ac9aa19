#include "symbols/sites.h"

#include "base/number.h"
#include "base/ranking.h"

void pp_add_site(pp_sites *sites, uint64_t address, uint32_t location) {
    pp_push(sites->pool, sites,
            (pp_site){.address = address, .location = location, .scope = PP_NONE});
}

static int by_address(const void *items, uint32_t a, uint32_t b) {
    const pp_site *sites = items;
    return PP_ORDER(sites[a].address, sites[b].address);
}

bool pp_sort_sites(pp_sites *sites) {
    uint32_t *order = pp_sorted(sites->pool, sites->len, by_address, sites->at);
    pp_site *sorted = pp_alloc(sites->pool, sites->len, sizeof *sorted);
    if (!order || !sorted)
        return false;
    for (size_t i = 0; i < sites->len; i++)
        sorted[i] = sites->at[order[i]];
    pp_release(sites->pool, order);
    pp_release(sites->pool, sites->at);
    sites->at = sorted;
    sites->cap = sites->len;
    return true;
}

size_t pp_site_from(const pp_sites *sites, uint64_t address) {
    size_t low = 0;
    for (size_t high = sites->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sites->at[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pp_begin_scan(pp_symbol_scan *scan, pp_sites *sites) {
    *scan = (pp_symbol_scan){sites, pp_alloc_zeroed(sites->pool, sites->len, sizeof(pp_symbol))};
    return scan->nearest != NULL;
}

static bool supersedes(pp_symbol later, pp_symbol earlier) {
    if (later.start != earlier.start)
        return later.start > earlier.start;
    return !earlier.name || (later.name && later.size >= earlier.size);
}

void pp_offer_symbol(pp_symbol_scan *scan, pp_symbol symbol) {
    size_t site = pp_site_from(scan->sites, symbol.start);
    if (site < scan->sites->len && supersedes(symbol, scan->nearest[site]))
        scan->nearest[site] = symbol;
}

static bool is_in_named_function(const pp_sites *sites, const pp_site *site) {
    const char *name = NULL;
    for (uint32_t scope = site->scope; scope != PP_NONE; scope = sites->scopes.at[scope].outer)
        name = sites->scopes.at[scope].name;
    return name != NULL;
}

void pp_finish_scan(pp_symbol_scan *scan) {
    pp_symbol symbol = {0};
    for (size_t i = 0; i < scan->sites->len; i++) {
        pp_site *site = &scan->sites->at[i];
        if (supersedes(scan->nearest[i], symbol))
            symbol = scan->nearest[i];
        bool reaches = symbol.size == 0 || site->address - symbol.start < symbol.size;
        if (reaches && !site->symbol && !is_in_named_function(scan->sites, site))
            site->symbol = symbol.name;
    }
    pp_release(scan->sites->pool, scan->nearest);
}
