#include "read/cursor.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/number.h"

enum { LONGEST_NUMBER = 10 };

void pp_reject(pp_cursor *in, size_t offset, const char *format, ...) {
    in->at = in->data.len;
    if (!pp_ok(in->ctx))
        return;
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    pp_fail(in->ctx, PP_MALFORMED, "offset %zu: %s", offset, cause);
}

static void run_out(pp_cursor *in) {
    pp_reject(in, in->at, "a field runs past the end of %s", in->name);
}

pp_str pp_take_bytes(pp_cursor *in, uint64_t size) {
    if (size > pp_remaining(in)) {
        run_out(in);
        return PP_STR("");
    }
    in->at += size;
    return pp_slice(in->data, in->at - size, in->at);
}

pp_cursor pp_take_part(pp_cursor *in, uint64_t size, const char *name) {
    size_t taken = pp_take_bytes(in, size).len;
    return (pp_cursor){in->ctx, pp_slice(in->data, 0, in->at), in->at - taken, name};
}

uint64_t pp_take_fixed(pp_cursor *in, size_t size) {
    pp_str bytes = pp_take_bytes(in, size);
    return pp_little_endian(bytes.at, bytes.len);
}

pp_str pp_take_string(pp_cursor *in) {
    pp_str rest = pp_skip(in->data, in->at);
    pp_str string = pp_split(&rest, '\0');
    return pp_take_bytes(in, string.len + 1).len ? string : PP_STR("");
}

// Joins groups of 7 bits, lowest first, up to the byte whose bit 7 is that of `last`.
static inline pp_uint128 take_groups(pp_cursor *in, uint8_t last, bool is_signed) {
    pp_uint128 value = 0;
    size_t available = pp_min(pp_remaining(in), LONGEST_NUMBER);
    for (size_t i = 0; i < available; i++) {
        uint8_t byte = (uint8_t)in->data.at[in->at + i];
        value |= (pp_uint128)(byte & 0x7f) << 7 * i;
        if ((byte & 0x80) == last) {
            in->at += i + 1;
            return is_signed && byte & 0x40 ? value | ~(pp_uint128)0 << 7 * (i + 1) : value;
        }
    }
    if (available < LONGEST_NUMBER)
        run_out(in);
    else
        pp_reject(in, in->at, "a number is longer than %d bytes", LONGEST_NUMBER);
    return 0;
}

uint64_t pp_take_uleb(pp_cursor *in) {
    return (uint64_t)take_groups(in, 0, false);
}

uint64_t pp_take_sleb(pp_cursor *in) {
    return (uint64_t)take_groups(in, 0, true);
}

uint64_t pp_take_stop_bit(pp_cursor *in) {
    size_t start = in->at;
    pp_uint128 value = take_groups(in, 0x80, false);
    if (value <= UINT64_MAX)
        return (uint64_t)value;
    pp_reject(in, start, "a number does not fit 64 bits");
    return 0;
}
