#include "read/proto/wire.h"

#include <inttypes.h>

static size_t offset_of(const pp_wire *wire, const uint8_t *at) {
    return (size_t)((const char *)at - wire->file);
}

bool pp_read_any_varint(pp_wire *wire, uint64_t *value) {
    const uint8_t *next = wire->next;
    *value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (next == wire->end)
            return pp_fail(wire->ctx, PP_WIRE, "offset %zu: truncated varint",
                           offset_of(wire, wire->next));
        *value |= (uint64_t)(*next & 0x7f) << shift;
        if (*next++ < 0x80) {
            wire->next = next;
            return true;
        }
    }
    return pp_fail(wire->ctx, PP_WIRE, "offset %zu: a varint is longer than 10 bytes",
                   offset_of(wire, wire->next));
}

// Reads what follows the tag that was at `start`.
static bool read_payload(pp_wire *wire, const uint8_t *start, unsigned wire_type, pp_field *field) {
    const uint8_t *payload = wire->next;
    uint64_t length = wire_type == PP_WIRE_FIXED64 ? 8 : 4;
    if (wire_type == PP_WIRE_VARINT || wire_type == PP_WIRE_BYTES) {
        if (!pp_read_varint(wire, &field->value))
            return false;
        length = wire_type == PP_WIRE_BYTES ? field->value : 0;
    } else if (wire_type != PP_WIRE_FIXED64 && wire_type != PP_WIRE_FIXED32) {
        return pp_fail(wire->ctx, PP_WIRE,
                       "offset %zu: wire type %u does not occur in profile.proto",
                       offset_of(wire, start), wire_type);
    }
    size_t left = (size_t)(wire->end - wire->next);
    if (length > left)
        return pp_fail(wire->ctx, PP_WIRE,
                       "offset %zu: truncated field: it has %" PRIu64
                       " bytes, but only %zu are left",
                       offset_of(wire, start), length, left);
    if (wire_type == PP_WIRE_BYTES)
        payload = wire->next;
    wire->next += length;
    field->bytes = (pp_str){(const char *)payload, (size_t)(wire->next - payload)};
    return true;
}

bool pp_read_any_field(pp_wire *wire, const pp_message *message, pp_field *field) {
    while (wire->next < wire->end && pp_proceed(wire->ctx, 0)) {
        const uint8_t *start = wire->next;
        uint64_t tag;
        if (!pp_read_varint(wire, &tag))
            return false;
        unsigned wire_type = tag & 7;
        unsigned allowed = tag >> 3 < PP_FIELD_LIMIT ? message->fields[tag >> 3].wire_types : 0;
        if (allowed && !(allowed >> wire_type & 1))
            return pp_fail(wire->ctx, PP_WIRE,
                           "offset %zu: %s.%s has wire type %u, but should have %d",
                           offset_of(wire, start), message->name, message->fields[tag >> 3].name,
                           wire_type, allowed == PP_SCALAR ? PP_WIRE_VARINT : PP_WIRE_BYTES);
        if (!read_payload(wire, start, wire_type, field))
            return false;
        field->number = (uint32_t)(tag >> 3);
        if (allowed)
            return true;
    }
    return false;
}

pp_scalars pp_read_scalars(pp_wire wire, const pp_message *message) {
    pp_scalars scalars = {0};
    for (pp_field field; pp_read_field(&wire, message, &field);)
        scalars.of[field.number] = field.value;
    return scalars;
}
