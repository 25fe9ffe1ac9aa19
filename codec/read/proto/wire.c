#include "read/proto/wire.h"

#include <inttypes.h>

static size_t offset_of(const pp_wire *wire, const uint8_t *at) {
    return (size_t)((const char *)at - wire->file->at);
}

void pp_bad_varint(pp_wire wire) {
    pp_fail(wire.ctx, PP_WIRE, "offset %zu: %s", offset_of(&wire, wire.next),
            wire.end - wire.next < 10 ? "truncated varint" : "a varint is longer than 10 bytes");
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

static bool read_known_field(pp_wire *wire, const pp_message *message, pp_field *field) {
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

const uint8_t *pp_read_any_field(pp_wire wire, const pp_message *message, pp_field *field) {
    return read_known_field(&wire, message, field) ? wire.next : NULL;
}
