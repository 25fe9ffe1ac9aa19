// One SQL value, in terms that need no SQLite: what tables and functions take and give.
#ifndef PP_EXT_HOST_CELL_H
#define PP_EXT_HOST_CELL_H

#include "base/buffer.h"
#include "base/index.h"

typedef enum { PP_NULL, PP_INTEGER, PP_REAL, PP_TEXT, PP_BLOB } pp_cell_type;

typedef struct {
    pp_cell_type type;
    union {
        int64_t integer;
        double real;
        pp_str bytes; // borrowed
    };
} pp_cell;

static inline pp_cell pp_null_cell(void) {
    return (pp_cell){.type = PP_NULL};
}

static inline pp_cell pp_integer_cell(int64_t integer) {
    return (pp_cell){.type = PP_INTEGER, .integer = integer};
}

// For a field of a profile that is 0 if it is not set.
static inline pp_cell pp_cell_unless_zero(int64_t integer) {
    return integer ? pp_integer_cell(integer) : pp_null_cell();
}

// Ids and addresses keep their bits, so those of 2^63 and above read as negative.
static inline pp_cell pp_unsigned_cell(uint64_t bits) {
    return pp_integer_cell((int64_t)bits);
}

static inline pp_cell pp_real_cell(double real) {
    return (pp_cell){.type = PP_REAL, .real = real};
}

// For bytes that are known to be text.
static inline pp_cell pp_text_cell(pp_str text) {
    return (pp_cell){.type = PP_TEXT, .bytes = text};
}

// For any bytes. Those that are not text are repaired into `scratch`, which must be empty.
static inline pp_cell pp_repaired_cell(pp_buffer *scratch, pp_str bytes) {
    if (pp_text_prefix(bytes) == bytes.len)
        return pp_text_cell(bytes);
    pp_put_text(scratch, bytes);
    return pp_text_cell(pp_contents(scratch));
}

static inline bool pp_has_bytes(pp_cell cell) {
    return cell.type == PP_TEXT || cell.type == PP_BLOB;
}

// Many rows can share one long string, so a small profile can give terabytes of text. Whoever goes
// through a table's cells adds the long ones up in `*bytes`. Past max_bytes, this fails.
static inline bool pp_charge_long_text(pp_context *ctx, size_t *bytes, pp_cell cell) {
    enum { LONG_TEXT_BYTES = 64 << 10 };
    if (cell.type != PP_TEXT || cell.bytes.len < LONG_TEXT_BYTES)
        return true;
    *bytes += cell.bytes.len;
    return *bytes <= ctx->max_bytes ? pp_poll(ctx) : pp_too_large(ctx, "the table's long values");
}

// Whether both have the same type and value.
static inline bool pp_same_cell(pp_cell a, pp_cell b) {
    if (a.type != b.type)
        return false;
    if (pp_has_bytes(a))
        return pp_equal(a.bytes, b.bytes);
    return a.type == PP_NULL || a.integer == b.integer; // a real's bits, likewise
}

static inline uint64_t pp_hash_cell(uint64_t hash, pp_cell cell) {
    hash += cell.type;
    return pp_has_bytes(cell) ? pp_hash_bytes(hash, cell.bytes.at, cell.bytes.len)
                              : pp_hash_word(hash, cell.type ? (uint64_t)cell.integer : 0);
}

// Whether the cell is an integer, or a real that equals one.
static inline bool pp_whole_number(pp_cell cell, int64_t *number) {
    bool in_range = cell.type == PP_REAL && cell.real >= -0x1p63 && cell.real < 0x1p63;
    *number = cell.type == PP_INTEGER ? cell.integer : in_range ? (int64_t)cell.real : 0;
    return cell.type == PP_INTEGER || (in_range && (double)*number == cell.real);
}

#endif
