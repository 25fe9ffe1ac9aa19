#include "read/ark/abc.h"

#include <zlib.h>

#include "parse/bytes.h"
#include "parse/modified_utf8.h"

enum { CHECKSUM_AT = 8, VERSION_AT = 12, FILE_SIZE_AT = 16, SMALLEST_HEADER = 60 };
enum { REGION_SIZE = 40, LONGEST_NUMBER = 5 };

// What one number, tag, opcode or region counts against max_bytes. A byte of a string counts 1.
enum { STEP = 8 };

static uint32_t u32_at(pp_str bytes, size_t offset) {
    return (uint32_t)pp_little_endian(bytes.at + offset, 4);
}

// Version numbers do not tell, but the class table follows the header directly. 0 if not known.
static size_t header_size(pp_str bytes) {
    uint32_t size = u32_at(bytes, 36);
    if (bytes.at[VERSION_AT] == 0 && u32_at(bytes, 28) <= 1 && (size == 64 || size == 72))
        return size;
    return u32_at(bytes, 32) == SMALLEST_HEADER ? SMALLEST_HEADER : 0;
}

static struct pp_abc_table table_at(pp_str bytes, size_t offset) {
    return (struct pp_abc_table){u32_at(bytes, offset), u32_at(bytes, offset + 4)};
}

const char *pp_abc_open(pp_str bytes, pp_abc *abc) {
    if (bytes.len < SMALLEST_HEADER || !pp_starts_with(bytes, PP_STR("PANDA\0\0\0")))
        return "not an .abc file";
    size_t size = header_size(bytes);
    if (size == 0 || size > bytes.len)
        return "its header is not supported";
    if (u32_at(bytes, FILE_SIZE_AT) != bytes.len)
        return "its size is not the one in its header";
    *abc = (pp_abc){bytes, u32_at(bytes, CHECKSUM_AT), table_at(bytes, size - 24),
                    table_at(bytes, size - 8)};
    return NULL;
}

bool pp_abc_is_intact(const pp_abc *abc) {
    pp_str covered = pp_skip(abc->bytes, VERSION_AT);
    return adler32(1, (const Bytef *)covered.at, (uInt)covered.len) == abc->checksum;
}

// One look-up. Damage is a PP_MALFORMED error until pp_abc_find() forgives it.
struct search {
    pp_context *ctx;
    const pp_abc *abc;
    pp_abc_method *method;
};

static bool spend(struct search *s, size_t work) {
    s->method->work += work;
    return pp_proceed(s->ctx, work);
}

static bool is_affordable(struct search *s) {
    return s->method->work <= s->ctx->max_bytes ||
           pp_too_large(s->ctx, "the names and lines from the .abc files");
}

static bool step(struct search *s) {
    return spend(s, STEP) && is_affordable(s);
}

static pp_bytes bytes_at(struct search *s, uint64_t offset) {
    pp_bytes in = pp_bytes_of(s->ctx, s->abc->bytes);
    pp_seek(&in, offset);
    return in;
}

static uint32_t take_u32(pp_bytes *in) {
    return (uint32_t)pp_take_fixed(in, 4);
}

static uint32_t take_short(pp_bytes *in, uint64_t (*take)(pp_bytes *)) {
    size_t start = in->at;
    uint64_t value = take(in);
    if (in->at - start > LONGEST_NUMBER)
        pp_reject(in, start, "a number is too long");
    return (uint32_t)value;
}

static uint32_t take_uleb(pp_bytes *in) {
    return take_short(in, pp_take_uleb);
}

static void skip_numbers(struct search *s, pp_bytes *in, uint32_t count) {
    for (; count > 0 && step(s); count--)
        take_uleb(in);
}

static uint32_t element(struct search *s, struct pp_abc_table table, uint32_t index) {
    pp_bytes in = bytes_at(s, table.offset + 4 * (uint64_t)index);
    if (index >= table.count)
        pp_reject(&in, table.offset, "an index is out of range");
    return take_u32(&in);
}

static pp_str take_string(struct search *s, pp_bytes *in) {
    take_uleb(in); // its length in UTF-16
    size_t start = in->at;
    pp_str string = pp_take_string(in);
    spend(s, in->at - start); // also if it has no end
    return string;
}

static void put_string_at(struct search *s, pp_buffer *out, uint32_t offset) {
    pp_bytes in = bytes_at(s, offset);
    pp_put_modified_utf8(out, take_string(s, &in));
}

// The offsets of the classes that the method at `id` may belong to.
static struct pp_abc_table classes_for(struct search *s, uint32_t id) {
    pp_bytes in = bytes_at(s, s->abc->regions.offset);
    for (uint32_t i = 0; i < s->abc->regions.count && step(s); i++) {
        pp_str region = pp_take_bytes(&in, REGION_SIZE);
        if (region.len > 0 && u32_at(region, 0) <= id && id < u32_at(region, 4))
            return table_at(region, 8);
    }
    return (struct pp_abc_table){0};
}

// Leaves `item` and `class` at the tags of the method and of its class.
static void read_name(struct search *s, uint32_t id, pp_bytes *item, pp_bytes *class) {
    *item = bytes_at(s, id);
    uint32_t class_index = (uint32_t)pp_take_fixed(item, 2);
    pp_take_bytes(item, 2); // the prototype
    uint32_t name = take_u32(item);
    take_uleb(item); // flags

    *class = bytes_at(s, element(s, classes_for(s, id), class_index));
    pp_str descriptor = take_string(s, class);
    take_u32(class);           // the superclass
    skip_numbers(s, class, 3); // flags, and the counts of fields and methods
    if (!pp_starts_with(descriptor, PP_STR("L")) || !pp_take_suffix(&descriptor, PP_STR(";"))) {
        pp_reject(class, id, "the method is not in a class");
        return;
    }
    pp_put_modified_utf8(&s->method->name, descriptor);
    pp_put(&s->method->name, PP_STR("::"));
    put_string_at(s, &s->method->name, name);
}

// The offset that the tag `wanted` holds, or 0. Tags ascend. Only in a class is tag 1 a list.
static uint32_t find_tag(struct search *s, pp_bytes *in, uint64_t wanted, bool is_class) {
    for (uint64_t tag; step(s) && (tag = pp_take_fixed(in, 1)) != 0 && tag <= wanted;) {
        if (tag == wanted)
            return take_u32(in);
        if (tag == 1 && is_class)
            pp_take_bytes(in, 2 * (uint64_t)take_uleb(in));
        else
            pp_take_bytes(in, tag == 2 ? 1 : 4);
    }
    return 0;
}

enum opcode {
    END,
    ADVANCE_ADDRESS,
    ADVANCE_LINE,
    START_LOCAL,
    START_LOCAL_EXTENDED,
    END_LOCAL,
    RESTART_LOCAL,
    SET_FILE = 9,
    SET_SOURCE_CODE,
    SET_COLUMN,
    FIRST_SPECIAL // these advance both, and emit a row
};

// Fills the method's rows. Returns the offset of its source file's name, which starts as `file`.
static uint32_t run_program(struct search *s, pp_bytes program, pp_bytes pool, uint32_t file) {
    pp_abc_row row = {.line = s->method->first_line};
    for (uint32_t opcode; step(s) && (opcode = (uint32_t)pp_take_fixed(&program, 1)) != END;) {
        if (opcode >= FIRST_SPECIAL) {
            row.address += (opcode - FIRST_SPECIAL) / 15;
            row.line += (opcode - FIRST_SPECIAL) % 15 - 4;
            pp_push(s->method->pool, &s->method->rows, row);
        } else if (opcode == ADVANCE_ADDRESS) {
            row.address += take_uleb(&pool);
        } else if (opcode == ADVANCE_LINE) {
            row.line += take_short(&pool, pp_take_sleb);
        } else if (opcode == SET_FILE) {
            file = take_uleb(&pool);
        } else {
            static const uint8_t operands_in_pool[FIRST_SPECIAL] = {[START_LOCAL] = 2,
                                                                    [START_LOCAL_EXTENDED] = 3,
                                                                    [SET_SOURCE_CODE] = 1,
                                                                    [SET_COLUMN] = 1};
            skip_numbers(s, &program, opcode <= RESTART_LOCAL); // a register
            skip_numbers(s, &pool, operands_in_pool[opcode]);
        }
    }
    s->method->last_line = row.line;
    return file;
}

static void read_lines(struct search *s, pp_bytes *item, pp_bytes *class) {
    enum { DEBUG_ITEM = 5, SOURCE_FILE = 7 };
    uint32_t file = find_tag(s, class, SOURCE_FILE, true);
    uint32_t debug_item = find_tag(s, item, DEBUG_ITEM, false);
    if (debug_item) {
        pp_bytes in = bytes_at(s, debug_item);
        s->method->first_line = take_uleb(&in);
        skip_numbers(s, &in, take_uleb(&in)); // the names of the parameters
        pp_bytes pool = pp_take_part(&in, take_uleb(&in), "its pool");
        uint32_t program = element(s, s->abc->programs, take_uleb(&in));
        file = run_program(s, bytes_at(s, program), pool, file);
    }
    if (file)
        put_string_at(s, &s->method->source_file, file);
}

static void forget_lines(pp_abc_method *method) {
    method->source_file.len = method->rows.len = 0;
    method->first_line = method->last_line = 0;
}

void pp_abc_clear(pp_abc_method *method) {
    method->name.len = 0;
    forget_lines(method);
}

// Whether damage was met, which is then no longer an error.
static bool forgive_damage(struct search *s) {
    bool is_damaged = s->ctx->status == PP_MALFORMED;
    if (is_damaged)
        pp_recover(s->ctx);
    is_affordable(s);
    return is_damaged;
}

bool pp_abc_find(const pp_abc *abc, uint32_t id, pp_abc_method *method) {
    struct search s = {method->pool->ctx, abc, method};
    if (!pp_ok(s.ctx))
        return false;
    pp_abc_clear(method);
    pp_bytes item;
    pp_bytes class;
    read_name(&s, id, &item, &class);
    if (forgive_damage(&s))
        return false;
    read_lines(&s, &item, &class);
    if (forgive_damage(&s))
        forget_lines(method);
    return pp_ok(s.ctx);
}

// Lines wrap at 32 bits, and are signed.
static int64_t known(uint32_t line) {
    return line <= INT32_MAX ? line : 0;
}

int64_t pp_abc_start_line(const pp_abc_method *method) {
    return known(method->first_line);
}

int64_t pp_abc_line(const pp_abc_method *method, uint32_t pc) {
    const pp_abc_row *rows = method->rows.at;
    size_t first = 0; // becomes the first row that is not before `pc`
    for (size_t limit = method->rows.len; first < limit;) {
        size_t middle = first + (limit - first) / 2;
        if (rows[middle].address < pc)
            first = middle + 1;
        else
            limit = middle;
    }
    if (first == method->rows.len)
        return known(method->last_line);
    if (rows[first].address == pc)
        return known(rows[first].line);
    return known(first > 0 ? rows[first - 1].line : method->first_line);
}
