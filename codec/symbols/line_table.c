// The names of fields and registers are those of section 6.2 of the DWARF 5 standard.
#include "symbols/line_table.h"

#ifdef PP_WITH_DW

#include "base/buffer.h"
#include "parse/bytes.h"
#include "symbols/elfutils.h"

struct row {
    uint64_t address, file;
    uint32_t line, column;
};

struct table {
    const pp_line_sections *sections;
    pp_source_files *files;
    pp_sites *sites;
    pp_bytes in;

    // These are from the header.
    size_t offset_size;
    uint8_t minimum_instruction_length, line_range, opcode_base;
    int8_t line_base;
    pp_str standard_opcode_lengths;
    PP_VEC(const char *) directories;

    // These are the state of the program.
    struct row row, last_row; // The last row reaches up to the next one.
    bool has_last_row, is_discarded;
    size_t next_site; // the first that is not below the last row
};

static inline uint8_t take_byte(struct table *table) {
    return (uint8_t)pp_take_fixed(&table->in, 1);
}

static uint64_t take_number(struct table *table, size_t size) {
    return table->sections->is_big_endian ? pp_take_big_endian(&table->in, size)
                                          : pp_take_fixed(&table->in, size);
}

static void reject(struct table *table) {
    pp_run_out(&table->in);
}

static const char *take_string_in(struct table *table, pp_str section) {
    uint64_t offset = take_number(table, table->offset_size);
    if (offset < section.len)
        return section.at + offset;
    reject(table);
    return "";
}

// A directory or a file.
struct entry {
    const char *path;
    uint64_t directory;
};

// Takes one field of an entry. Its form tells whether it is a string or a number.
static struct entry take_field(struct table *table, uint64_t form) {
    switch (form) {
    case DW_FORM_string:
        return (struct entry){.path = pp_take_string(&table->in).at};
    case DW_FORM_line_strp:
        return (struct entry){.path = take_string_in(table, table->sections->line_strings)};
    case DW_FORM_strp:
        return (struct entry){.path = take_string_in(table, table->sections->strings)};
    case DW_FORM_udata:
        return (struct entry){.directory = pp_take_uleb(&table->in)};
    case DW_FORM_data1:
    case DW_FORM_data2:
        return (struct entry){.directory = take_number(table, form == DW_FORM_data1 ? 1 : 2)};
    case DW_FORM_data4:
    case DW_FORM_data8:
        return (struct entry){.directory = take_number(table, form == DW_FORM_data4 ? 4 : 8)};
    case DW_FORM_data16:
    case DW_FORM_block:
        pp_take_bytes(&table->in, form == DW_FORM_data16 ? 16 : pp_take_uleb(&table->in));
        return (struct entry){0};
    default:
        reject(table);
        return (struct entry){0};
    }
}

static void add_directory(struct table *table, struct entry entry) {
    pp_push(table->sites->pool, &table->directories, entry.path);
}

static void add_file(struct table *table, struct entry entry) {
    pp_pool *pool = table->sites->pool;
    if (entry.directory >= table->directories.len) {
        reject(table);
        return;
    }
    const char *directory = table->directories.at[entry.directory];
    pp_buffer path = pp_buffer_in(pool);
    if (directory && entry.path[0] != '/') {
        pp_put(&path, pp_cstr(directory));
        pp_put_char(&path, '/');
        pp_put(&path, pp_cstr(entry.path));
        pp_put_char(&path, '\0');
    }
    if (pp_proceed(pool->ctx, path.len))
        pp_push(pool, &table->files->paths, path.at ? path.at : entry.path);
}

// From version 5 on, a list starts with the meaning and the form of each field of its entries.
static void read_entries(struct table *table, void add(struct table *, struct entry)) {
    pp_bytes *in = &table->in;
    struct {
        uint64_t meaning, form;
    } fields[UINT8_MAX];
    size_t field_count = take_byte(table);
    for (size_t i = 0; i < field_count; i++) {
        fields[i].meaning = pp_take_uleb(in);
        fields[i].form = pp_take_uleb(in);
    }
    for (uint64_t left = pp_take_uleb(in); left > 0 && pp_proceed(in->ctx, field_count); left--) {
        struct entry entry = {0};
        for (size_t i = 0; i < field_count; i++) {
            struct entry field = take_field(table, fields[i].form);
            if (fields[i].meaning == DW_LNCT_path)
                entry.path = field.path;
            if (fields[i].meaning == DW_LNCT_directory_index)
                entry.directory = field.directory;
        }
        if (entry.path && pp_ok(in->ctx))
            add(table, entry);
        else
            reject(table);
    }
}

// Before version 5, the numbers in both lists start at 1, and an empty name ends each.
static void read_older_entries(struct table *table) {
    pp_bytes *in = &table->in;
    add_directory(table, (struct entry){.path = table->files->directory});
    for (pp_str path; pp_proceed(in->ctx, 16) && (path = pp_take_string(in)).len > 0;)
        add_directory(table, (struct entry){.path = path.at});
    pp_push(table->sites->pool, &table->files->paths, NULL);
    for (pp_str path; pp_ok(in->ctx) && (path = pp_take_string(in)).len > 0;) {
        add_file(table, (struct entry){path.at, pp_take_uleb(in)});
        pp_take_uleb(in); // its time
        pp_take_uleb(in); // its size
    }
}

// Leaves the program in `in`.
static void read_header(struct table *table) {
    pp_bytes *in = &table->in;
    uint64_t length = take_number(table, 4);
    table->offset_size = length == UINT32_MAX ? 8 : 4;
    *in = pp_take_part(in, length == UINT32_MAX ? take_number(table, 8) : length, "its table");
    uint64_t version = take_number(table, 2);
    pp_take_bytes(in, version >= 5 ? 2 : 0); // the sizes of addresses and segment selectors
    uint64_t header_length = take_number(table, table->offset_size);
    pp_bytes program = *in;
    *in = pp_take_part(&program, header_length, "its header");
    table->minimum_instruction_length = take_byte(table);
    pp_take_bytes(in, version >= 4 ? 2 : 1); // operations per instruction, and default_is_stmt
    table->line_base = (int8_t)take_byte(table);
    table->line_range = take_byte(table);
    table->opcode_base = take_byte(table);
    table->standard_opcode_lengths = pp_take_bytes(in, (uint64_t)table->opcode_base - 1);
    if (version < 2 || version > 5 || table->line_range == 0)
        reject(table);
    if (version == 5) {
        read_entries(table, add_directory);
        read_entries(table, add_file);
    } else {
        read_older_entries(table);
    }
    *in = program;
}

static void place_site(const struct table *table, pp_site *site) {
    const pp_source_files *files = table->files;
    struct row row = table->last_row;
    if (row.file < files->paths.len)
        site->position = (pp_position){files->directory, files->paths.at[row.file],
                                       (int32_t)row.line, row.column};
}

// A new row ends the last one, which then gives its position to the sites that it covers.
static inline void add_row(struct table *table) {
    pp_sites *sites = table->sites;
    if (table->is_discarded)
        return;
    if (!table->has_last_row || table->row.address < table->last_row.address)
        table->next_site = pp_site_from(sites, table->row.address);
    while (table->next_site < sites->len &&
           sites->at[table->next_site].address < table->row.address && pp_proceed(table->in.ctx, 1))
        place_site(table, &sites->at[table->next_site++]);
    table->last_row = table->row;
    table->has_last_row = true;
}

static void begin_sequence(struct table *table) {
    table->row = (struct row){.file = 1, .line = 1};
    table->has_last_row = table->is_discarded = false;
}

// The linker gives the code that it has discarded the address 0, or the highest. From there the
// rows of a long function would reach into live code.
static void set_address(struct table *table, size_t size) {
    table->row.address = take_number(table, size);
    table->is_discarded =
        table->row.address == 0 || table->row.address == UINT64_MAX >> (64 - 8 * size);
}

static void run_extended_opcode(struct table *table) {
    uint64_t length = pp_take_uleb(&table->in);
    uint8_t opcode = take_byte(table);
    if (opcode == DW_LNE_set_address && (length == 1 + 4 || length == 1 + 8))
        set_address(table, (size_t)length - 1);
    else
        pp_take_bytes(&table->in, length - 1);
    if (opcode == DW_LNE_end_sequence) {
        add_row(table);
        begin_sequence(table);
    }
}

static inline void advance(struct table *table, uint64_t instructions) {
    table->row.address += instructions * table->minimum_instruction_length;
}

static void run_opcode(struct table *table, uint8_t opcode) {
    pp_bytes *in = &table->in;
    switch (opcode) {
    case 0:
        run_extended_opcode(table);
        break;
    case DW_LNS_copy:
        add_row(table);
        break;
    case DW_LNS_advance_pc:
        advance(table, pp_take_uleb(in));
        break;
    case DW_LNS_advance_line:
        table->row.line += (uint32_t)pp_take_sleb(in);
        break;
    case DW_LNS_set_file:
        table->row.file = pp_take_uleb(in);
        break;
    case DW_LNS_set_column:
        table->row.column = (uint32_t)pp_take_uleb(in);
        break;
    case DW_LNS_const_add_pc:
        advance(table, (unsigned)(UINT8_MAX - table->opcode_base) / table->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        table->row.address += take_number(table, 2);
        break;
    default:
        for (uint8_t left = (uint8_t)table->standard_opcode_lengths.at[opcode - 1]; left > 0;
             left--)
            pp_take_uleb(in);
    }
}

static void run_program(struct table *table) {
    begin_sequence(table);
    while (pp_remaining(&table->in) > 0 && pp_proceed(table->in.ctx, 2)) {
        uint8_t opcode = take_byte(table);
        if (opcode < table->opcode_base) {
            run_opcode(table, opcode);
            continue;
        }
        unsigned special = (unsigned)(opcode - table->opcode_base);
        advance(table, special / table->line_range);
        table->row.line += (uint32_t)table->line_base + special % table->line_range;
        add_row(table);
    }
}

bool pp_read_line_table(const pp_line_sections *sections, uint64_t offset, pp_source_files *files,
                        pp_sites *sites) {
    pp_context *ctx = sites->pool->ctx;
    struct table table = {sections, files, sites, .in = pp_bytes_of(ctx, sections->tables)};
    pp_seek(&table.in, offset);
    read_header(&table);
    run_program(&table);
    pp_release(sites->pool, table.directories.at);
    if (ctx->status != PP_MALFORMED)
        return true;
    pp_recover(ctx);
    return false;
}

#endif
