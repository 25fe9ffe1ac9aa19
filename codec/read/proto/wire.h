// Protobuf's wire format, read against a description of the message at hand.
#ifndef PP_READ_PROTO_WIRE_H
#define PP_READ_PROTO_WIRE_H

#include "base/text.h"
#include "model/schema.h"

// The wire types that a field may have, as a set of bits.
enum {
    PP_SCALAR = 1 << PP_WIRE_VARINT,
    PP_NESTED = 1 << PP_WIRE_BYTES,     // a message or a string
    PP_NUMBERS = PP_SCALAR | PP_NESTED, // repeated: packed or not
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
    const char *file; // offsets in errors count from here
    const uint8_t *next, *end;
} pp_wire;

typedef struct {
    uint32_t number;
    uint64_t value; // of a varint
    pp_str bytes;   // of a nested field, or the varint's own: numbers read alike, packed or not
} pp_field;

static inline pp_wire pp_wire_over(pp_context *ctx, const char *file, pp_str bytes) {
    return (pp_wire){ctx, file, (const uint8_t *)bytes.at, (const uint8_t *)bytes.at + bytes.len};
}

static inline pp_wire pp_wire_within(const pp_wire *outer, pp_str bytes) {
    return pp_wire_over(outer->ctx, outer->file, bytes);
}

// The general cases of the two functions below.
bool pp_read_any_varint(pp_wire *wire, uint64_t *value);
bool pp_read_any_field(pp_wire *wire, const pp_message *message, pp_field *field);

static inline bool pp_read_varint(pp_wire *wire, uint64_t *value) {
    if (wire->next == wire->end || *wire->next >= 0x80)
        return pp_read_any_varint(wire, value);
    *value = *wire->next++;
    return true;
}

// Reads the next field that `message` has, skipping others. False at the end, and on an error.
static inline bool pp_read_field(pp_wire *wire, const pp_message *message, pp_field *field) {
    const uint8_t *next = wire->next;
    size_t left = (size_t)(wire->end - next);
    // Nearly every field has a tag of one byte, then a length or value of one byte.
    if (left >= 2 && (next[0] | next[1]) < 0x80 &&
        message->fields[next[0] >> 3].wire_types >> (next[0] & 7) & 1) {
        size_t length = (next[0] & 7) == PP_WIRE_BYTES ? next[1] : 0;
        if (length <= left - 2) {
            field->number = next[0] >> 3;
            field->value = next[1];
            field->bytes = (next[0] & 7) == PP_WIRE_BYTES ? (pp_str){(const char *)next + 2, length}
                                                          : (pp_str){(const char *)next + 1, 1};
            wire->next = next + 2 + length;
            return true;
        }
    }
    return left > 0 && pp_read_any_field(wire, message, field);
}

// The values of a message's scalar fields by number: the last of each, or 0.
typedef struct {
    uint64_t of[PP_FIELD_LIMIT];
} pp_scalars;

pp_scalars pp_read_scalars(pp_wire wire, const pp_message *message);

#endif
