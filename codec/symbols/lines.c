#include "symbols/lines.h"

#include "symbols/demangle.h"

struct names {
    pp_string name, system_name;
};

struct recent {
    const char *name, *file;
    int64_t start_line;
    uint32_t function;
};

// Many sites share a name or a file, and then they share its address too.
struct writer {
    pp_builder *builder;
    pp_pool *pool;
    pp_name_style style;
    pp_buffer text;
    pp_keys name_keys, file_keys;
    PP_VEC(struct names) names;
    pp_indexes files;
    struct recent recent[256]; // sites come by address, so their functions come in runs
};

static pp_str readable(struct writer *writer, pp_str name, bool is_linkage_name) {
    if (pp_demangle(&writer->text, name, writer->style))
        return pp_contents(&writer->text);
    if (writer->style != PP_STYLE_NONE && pp_wants_libiberty(name))
        pp_warn(writer->builder, PP_STAYS_MANGLED);
    if (is_linkage_name)
        return name;
    writer->text.len = 0;
    pp_put(&writer->text, name);
    pp_restyle_plain(&writer->text, writer->style);
    return writer->text.len > 0 ? pp_contents(&writer->text) : name;
}

static struct names names_of(struct writer *writer, const pp_scope *scope) {
    uint64_t key[] = {(uintptr_t)scope->name, scope->is_linkage_name};
    uint32_t number = pp_keys_add(&writer->name_keys, key);
    if (number == writer->names.len) {
        pp_str name = pp_cstr(scope->name ? scope->name : "");
        struct names names = {.system_name = pp_add_string(writer->builder, name)};
        names.name = pp_add_string(writer->builder, readable(writer, name, scope->is_linkage_name));
        pp_push(writer->pool, &writer->names, names);
    }
    return pp_ok(writer->pool->ctx) ? writer->names.at[number] : (struct names){0};
}

static pp_str path_of(struct writer *writer, pp_position position) {
    pp_str file = pp_cstr(position.file ? position.file : "");
    pp_str directory = pp_cstr(position.directory ? position.directory : "");
    writer->text.len = 0;
    pp_put(&writer->text, directory);
    pp_put_char(&writer->text, '/');
    // libdw has joined the two already for a file of that very directory.
    if (file.len == 0 || file.at[0] == '/' || directory.len == 0 ||
        pp_starts_with(file, pp_contents(&writer->text)))
        return file;
    pp_put(&writer->text, file);
    return pp_contents(&writer->text);
}

static pp_string file_of(struct writer *writer, pp_position position) {
    uint64_t key[] = {(uintptr_t)position.file, (uintptr_t)position.directory};
    uint32_t number = pp_keys_add(&writer->file_keys, key);
    if (number == writer->files.len) {
        pp_string file = pp_add_string(writer->builder, path_of(writer, position));
        pp_push(writer->pool, &writer->files, file);
    }
    return pp_ok(writer->pool->ctx) ? writer->files.at[number] : 0;
}

static uint32_t function_of(struct writer *writer, const pp_scope *scope, pp_position position) {
    uint64_t hash = pp_hash_word((uintptr_t)scope->name, (uintptr_t)position.file);
    struct recent *recent = &writer->recent[hash % PP_COUNT(writer->recent)];
    if (scope->name && recent->name == scope->name && recent->file == position.file &&
        recent->start_line == scope->start_line)
        return recent->function;
    struct names names = names_of(writer, scope);
    pp_function function = {.name = names.name,
                            .system_name = names.system_name,
                            .filename = file_of(writer, position),
                            .start_line = scope->start_line};
    *recent = (struct recent){scope->name, position.file, scope->start_line,
                              pp_add_function(writer->builder, function)};
    return recent->function;
}

static void add_line(struct writer *writer, const pp_scope *scope, pp_position position) {
    pp_line line = {position.line, position.column, function_of(writer, scope, position)};
    pp_profile *profile = writer->builder->profile;
    pp_push(&profile->pool, &profile->lines, line);
}

static void add_site(struct writer *writer, const pp_sites *sites, const pp_site *site) {
    pp_profile *profile = writer->builder->profile;
    size_t first = profile->lines.len;
    pp_position position = site->position;
    pp_scope scope =
        site->scope == PP_NONE ? (pp_scope){.outer = PP_NONE} : sites->scopes.at[site->scope];
    for (; scope.outer != PP_NONE; scope = sites->scopes.at[scope.outer]) {
        add_line(writer, &scope, position);
        position = scope.call;
    }
    if (site->symbol) {
        scope.name = site->symbol;
        scope.is_linkage_name = true;
    }
    if (!scope.name && profile->lines.len == first)
        return;
    add_line(writer, &scope, position);

    pp_location *location = &profile->locations.at[site->location];
    location->first_line = (uint32_t)first;
    location->line_count = (uint32_t)(profile->lines.len - first);
    pp_mapping *mapping = &profile->mappings.at[location->mapping];
    mapping->has_functions = mapping->was_symbolized = true;
    mapping->has_filenames |= site->position.file != NULL;
    mapping->has_line_numbers |= site->position.line != 0;
    mapping->has_inline_frames |= site->scope != PP_NONE;
}

void pp_add_lines(pp_builder *builder, const pp_sites *sites, pp_name_style style) {
    struct writer writer = {.builder = builder,
                            .pool = sites->pool,
                            .style = style,
                            .text = pp_buffer_in(sites->pool),
                            .name_keys = pp_keys_in(sites->pool, 2),
                            .file_keys = pp_keys_in(sites->pool, 2)};
    for (size_t i = 0; i < sites->len && pp_proceed(builder->ctx, 64); i++) {
        // The locations are in another order, and the lines take a while to make.
        __builtin_prefetch(&builder->profile->locations.at[sites->at[i].location].mapping, 1);
        add_site(&writer, sites, &sites->at[i]);
    }
}

void pp_order_lines(pp_builder *builder) {
    pp_profile *profile = builder->profile;
    pp_line *lines = pp_alloc(&builder->scratch, profile->lines.len, sizeof *lines);
    if (!lines)
        return;
    memcpy(lines, profile->lines.at, profile->lines.len * sizeof *lines);
    uint32_t count = 0;
    for (size_t i = 0; i < profile->locations.len; i++) {
        pp_location *location = &profile->locations.at[i];
        memcpy(profile->lines.at + count, lines + location->first_line,
               location->line_count * sizeof *lines);
        location->first_line = count;
        count += location->line_count;
    }
    pp_release(&builder->scratch, lines);
}
