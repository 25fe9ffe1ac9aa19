// Protobuf's wire format, read against a description of the message at hand. A fault is
// a PP_MALFORMED error that gives its offset.
#ifndef PP_PARSE_PROTOBUF_H
#define PP_PARSE_PROTOBUF_H

#include "base/text.h"

enum { PP_WIRE_VARINT = 0, PP_WIRE_FIXED64 = 1, PP_WIRE_BYTES = 2, PP_WIRE_FIXED32 = 5 };

// Fields with this number or a higher one are always skipped.
enum { PP_FIELD_LIMIT = 16 };

// The wire types that a field may have, as a set of bits.
enum {
    PP_SCALAR = 1 << PP_WIRE_VARINT,
    PP_NESTED = 1 << PP_WIRE_BYTES,     // a message or a string
    PP_NUMBERS = PP_SCALAR | PP_NESTED, // repeated: packed or not
    PP_FIXED64 = 1 << PP_WIRE_FIXED64,  // with PP_NESTED if repeated
    PP_FIXED32 = 1 << PP_WIRE_FIXED32,
};

typedef struct {
    const char *name;
    struct {
        const char *name;
        unsigned wire_types; // 0: not a field of this message
    } fields[PP_FIELD_LIMIT];
} pp_message;

// What is left to read of one message.
typedef struct {
    pp_context *ctx;
    const pp_str *file; // offsets in errors count from its start
    const uint8_t *next, *end;
} pp_wire;

typedef struct {
    uint32_t number, wire_type;
    uint64_t value; // of a varint or a fixed-width field
    pp_str bytes;   // of a nested field, or the number's own: numbers read alike, packed or not
} pp_field;

static inline pp_wire pp_wire_over(pp_context *ctx, const pp_str *file, pp_str bytes) {
    return (pp_wire){ctx, file, (const uint8_t *)bytes.at, (const uint8_t *)bytes.at + bytes.len};
}

static inline pp_wire pp_wire_within(const pp_wire *outer, pp_str bytes) {
    return pp_wire_over(outer->ctx, outer->file, bytes);
}

// Returns what follows the varint at `next`; NULL if it passes `end` or 10 bytes.
PP_INLINE const uint8_t *pp_parse_varint(const uint8_t *next, const uint8_t *end, uint64_t *value) {
    uint64_t bits = 0;
#pragma GCC unroll 10 // which makes the shifts constants, and gives each length its own branch
    for (unsigned i = 0; i < 10; i++) {
        if (next + i >= end)
            break;
        // Each byte but the first takes back the top bit of the one before it.
        bits += ((uint64_t)next[i] - (i > 0)) << 7 * i;
        if (next[i] < 0x80) {
            *value = bits;
            return next + i + 1;
        }
    }
    return NULL;
}

// The rare cases of the functions below. They take the wire by value, so that it can stay in
// registers in the common ones.
void pp_bad_varint(pp_wire wire);
const uint8_t *pp_read_any_field(pp_wire wire, const pp_message *message, pp_field *field);

PP_INLINE bool pp_read_varint(pp_wire *wire, uint64_t *value) {
    const uint8_t *after = pp_parse_varint(wire->next, wire->end, value);
    if (after)
        wire->next = after;
    else
        pp_bad_varint(*wire);
    return after != NULL;
}

// A little-endian number of `size` bytes, 4 or 8.
bool pp_read_fixed(pp_wire *wire, size_t size, uint64_t *value);

// Reads the next field that `message` has, skipping others. False at the end, and on an error.
PP_INLINE bool pp_read_field(pp_wire *wire, const pp_message *message, pp_field *field) {
    if (wire->next == wire->end)
        return false;
    unsigned tag = *wire->next;
    const uint8_t *after = NULL;
    if (tag < 0x80 && (message->fields[tag >> 3].wire_types & PP_NUMBERS) >> (tag & 7) & 1)
        after = pp_parse_varint(wire->next + 1, wire->end, &field->value);
    bool is_nested = (tag & 7) == PP_WIRE_BYTES;
    if (after && (!is_nested || field->value <= (size_t)(wire->end - after))) {
        const uint8_t *start = is_nested ? after : wire->next + 1;
        wire->next = is_nested ? after + field->value : after;
        field->number = tag >> 3;
        field->wire_type = tag & 7;
        field->bytes = (pp_str){(const char *)start, (size_t)(wire->next - start)};
        return true;
    }
    pp_field rare = {0};
    after = pp_read_any_field(*wire, message, &rare);
    *field = rare;
    wire->next = after ? after : wire->end;
    return after != NULL;
}

// The values of a message's scalar fields by number: the last of each, or 0.
typedef struct {
    uint64_t of[PP_FIELD_LIMIT];
} pp_scalars;

PP_INLINE void pp_clear_scalars(pp_scalars *scalars) {
#pragma GCC unroll 16 // or it becomes `rep stos`, which is slow to start
    for (size_t i = 0; i < PP_FIELD_LIMIT; i++)
        scalars->of[i] = 0;
}

PP_INLINE void pp_read_scalars(pp_wire wire, const pp_message *message, pp_scalars *scalars) {
    pp_clear_scalars(scalars);
    for (pp_field field; pp_read_field(&wire, message, &field);)
        scalars->of[field.number] = field.value;
}

#endif
