#include "read/utf16.h"

#include "read/scan.h"

bool pp_is_utf16(pp_str data) {
    return pp_starts_with(data, PP_STR("\xff\xfe")) || pp_starts_with(data, PP_STR("\xfe\xff"));
}

// The code unit at `offset`, or 0 past the end.
static uint32_t unit_at(pp_str data, size_t offset) {
    const uint8_t *bytes = (const uint8_t *)data.at;
    size_t high = bytes[0] == 0xff;
    return offset + 2 <= data.len ? (uint32_t)bytes[offset + high] << 8 | bytes[offset + !high] : 0;
}

void pp_put_utf16(pp_buffer *out, pp_str data) {
    pp_context *ctx = out->pool->ctx;
    if (unit_at(data, 2) == 0x1f)
        pp_fail(ctx, PP_NOT_A_PROFILE,
                "this is a gzip file that was damaged by being saved as UTF-16, as > does in "
                "PowerShell; fetch it again with curl -o or -OutFile");
    for (size_t at = 2; at + 2 <= data.len && pp_proceed(ctx, 1); at += 2) {
        uint32_t character = unit_at(data, at);
        if (pp_is_surrogate(character)) {
            uint32_t pair = pp_surrogate_pair(character, unit_at(data, at + 2));
            character = pair ? pair : PP_REPLACEMENT_CHARACTER;
            at += pair ? 2 : 0;
        }
        pp_put_utf8(out, character);
    }
    if (data.len % 2)
        pp_fail(ctx, PP_MALFORMED, "line %zu: the UTF-16 text ends in half a character",
                pp_line_after(pp_contents(out)));
}
