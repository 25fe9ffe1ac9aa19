// Reads the fields of a binary file, never past a limit. A field that is cut off or too long is a
// PP_MALFORMED error that gives its offset. It reads as 0 or empty, and so does all that follows.
#ifndef PP_READ_CURSOR_H
#define PP_READ_CURSOR_H

#include "base/number.h"
#include "base/text.h"

typedef struct {
    pp_context *ctx;
    pp_str data;      // from the start of the file up to the limit
    size_t at;        // the offset of the next field; at most data.len
    const char *name; // of what ends at the limit, such as "its block"
} pp_cursor;

static inline pp_cursor pp_cursor_on(pp_context *ctx, pp_str file) {
    return (pp_cursor){.ctx = ctx, .data = file, .name = "the file"};
}

static inline size_t pp_remaining(const pp_cursor *in) {
    return in->data.len - in->at;
}

// Records that what starts at `offset` is malformed, and moves the cursor to its limit.
void pp_reject(pp_cursor *in, size_t offset, const char *format, ...) PP_PRINTF(3, 4);

pp_str pp_take_bytes(pp_cursor *in, uint64_t size);

// A cursor on the next `size` bytes, which `in` steps over.
pp_cursor pp_take_part(pp_cursor *in, uint64_t size, const char *name);

// A little-endian integer of `size` bytes, at most 8.
uint64_t pp_take_fixed(pp_cursor *in, size_t size);

// The bytes before the next NUL, which is taken too.
pp_str pp_take_string(pp_cursor *in);

// LEB128 of at most 10 bytes, modulo 2^64. The signed form comes in two's complement.
uint64_t pp_take_uleb(pp_cursor *in);
uint64_t pp_take_sleb(pp_cursor *in);

// Like unsigned LEB128, but bit 7 is set in the last byte alone. Above 2^64 - 1 is an error.
uint64_t pp_take_stop_bit(pp_cursor *in);

#endif
