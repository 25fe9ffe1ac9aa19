#include "parse/protobuf.h"

#include <inttypes.h>

#include "base/number.h"

static size_t offset_of(const pp_wire *wire, const uint8_t *at) {
    return (size_t)((const char *)at - wire->file->at);
}

void pp_bad_varint(pp_wire wire) {
    pp_fail(wire.ctx, PP_MALFORMED, "offset %zu: %s", offset_of(&wire, wire.next),
            wire.end - wire.next < 10 ? "truncated varint" : "a varint is longer than 10 bytes");
}

// Takes `length` bytes of the field that begins at `start`.
static bool take(pp_wire *wire, const uint8_t *start, uint64_t length) {
    size_t left = (size_t)(wire->end - wire->next);
    if (length > left)
        return pp_fail(wire->ctx, PP_MALFORMED,
                       "offset %zu: truncated field: it has %" PRIu64
                       " bytes, but only %zu are left",
                       offset_of(wire, start), length, left);
    wire->next += length;
    return true;
}

static bool take_fixed(pp_wire *wire, const uint8_t *start, size_t size, uint64_t *value) {
    if (!take(wire, start, size))
        return false;
    *value = pp_little_endian(wire->next - size, size);
    return true;
}

bool pp_read_fixed(pp_wire *wire, size_t size, uint64_t *value) {
    return take_fixed(wire, wire->next, size, value);
}

// Reads what follows the tag that was at `start`.
static bool read_payload(pp_wire *wire, const uint8_t *start, pp_field *field) {
    const uint8_t *payload = wire->next;
    bool is_whole;
    switch (field->wire_type) {
    case PP_WIRE_VARINT:
        is_whole = pp_read_varint(wire, &field->value);
        break;
    case PP_WIRE_FIXED64:
    case PP_WIRE_FIXED32:
        is_whole =
            take_fixed(wire, start, field->wire_type == PP_WIRE_FIXED64 ? 8 : 4, &field->value);
        break;
    case PP_WIRE_BYTES:
        is_whole = pp_read_varint(wire, &field->value);
        payload = wire->next;
        is_whole = is_whole && take(wire, start, field->value);
        break;
    default:
        return pp_fail(wire->ctx, PP_MALFORMED, "offset %zu: wire type %u is obsolete or unknown",
                       offset_of(wire, start), field->wire_type);
    }
    field->bytes = (pp_str){(const char *)payload, (size_t)(wire->next - payload)};
    return is_whole;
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
            return pp_fail(wire->ctx, PP_MALFORMED,
                           "offset %zu: %s.%s has wire type %u, but should have %d",
                           offset_of(wire, start), message->name, message->fields[tag >> 3].name,
                           wire_type, allowed & PP_NESTED ? PP_WIRE_BYTES : __builtin_ctz(allowed));
        field->number = (uint32_t)(tag >> 3);
        field->wire_type = wire_type;
        if (!read_payload(wire, start, field))
            return false;
        if (allowed)
            return true;
    }
    return false;
}

const uint8_t *pp_read_any_field(pp_wire wire, const pp_message *message, pp_field *field) {
    return read_known_field(&wire, message, field) ? wire.next : NULL;
}
