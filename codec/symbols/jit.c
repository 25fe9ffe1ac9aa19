#include "symbols/jit.h"

#include "parse/decimal.h"
#include "parse/lines.h"

bool pp_names_a_jit_map(pp_str mapping_name) {
    int64_t pid;
    return pp_take_prefix(&mapping_name, PP_STR("/tmp/perf-")) &&
           pp_take_suffix(&mapping_name, PP_STR(".map")) && pp_parse_digits(mapping_name, &pid);
}

// The name of the sites `from` up to `to`.
struct entry {
    pp_str name;
    uint32_t from, to;
};

struct map {
    pp_sites *sites;
    PP_VEC(struct entry) entries;
};

static bool take_field(pp_str *line, uint64_t *value) {
    pp_str word = pp_take_word(line);
    return pp_take_hex(&word, value) && word.len == 0;
}

// The program may still be writing, so lines that make no sense are passed over.
static bool accept_map(void *state, const char *path, bool *is_missing) {
    struct map *map = state;
    pp_sites *sites = map->sites;
    pp_text_lines lines = {0};
    if (!pp_read_text(sites->pool, path, &lines.rest, is_missing))
        return false;
    bool is_map = lines.rest.len == 0;
    map->entries.len = 0;
    for (pp_str line;
         pp_next_filled_line(&lines, &line) && pp_proceed(sites->pool->ctx, line.len);) {
        uint64_t start;
        uint64_t size;
        if (!take_field(&line, &start) || !take_field(&line, &size) || line.len == 0)
            continue;
        is_map = true;
        struct entry entry = {pp_trim_start(line), (uint32_t)pp_site_from(sites, start),
                              (uint32_t)pp_site_from(sites, start + size)};
        if (entry.from < entry.to)
            pp_push(sites->pool, &map->entries, entry);
    }
    return is_map
               ? pp_ok(sites->pool->ctx)
               : pp_fail(sites->pool->ctx, PP_MALFORMED, "no line is of the form START SIZE NAME");
}

// `next` leads past the sites that have a name, and is shortened on the way.
static uint32_t first_unnamed(uint32_t *next, uint32_t site) {
    for (; next[site] != PP_NONE; site = next[site])
        if (next[next[site]] != PP_NONE)
            next[site] = next[next[site]];
    return site;
}

// Memory is used again for other code, so the later of two entries wins.
static void name_sites(const struct map *map) {
    pp_sites *sites = map->sites;
    uint32_t *next = pp_alloc_none(sites->pool, sites->len + 1);
    for (size_t i = map->entries.len; i-- > 0 && pp_proceed(sites->pool->ctx, 1);) {
        struct entry entry = map->entries.at[i];
        uint32_t site = first_unnamed(next, entry.from);
        const char *name = site < entry.to ? pp_copy(sites->pool, entry.name).at : NULL;
        for (; site < entry.to; site = first_unnamed(next, site)) {
            sites->at[site].symbol = name;
            next[site] = site + 1;
        }
    }
}

bool pp_read_jit_map(pp_sites *sites, pp_str mapping_name, pp_folders folders) {
    struct map map = {.sites = sites};
    pp_search search = {sites->pool, accept_map, .state = &map};
    for (size_t i = 0; i < folders.len; i++)
        pp_try(&search, folders.at[i], PP_STR("/"), pp_base_name(mapping_name));
    pp_try(&search, mapping_name);
    if (pp_end_search(&search,
                      "have the runtime write it, as `node --perf-basic-prof` does, or give its "
                      "folder with pprof_symbolize(source, 'path=FOLDER')"))
        name_sites(&map);
    return pp_ok(sites->pool->ctx);
}
