#include "read/utf16.h"

#include <errno.h>

#include "parse/lines.h"
#include "system/system.h"

bool pp_is_utf16(pp_str data) {
    return pp_starts_with(data, PP_STR("\xff\xfe")) || pp_starts_with(data, PP_STR("\xfe\xff"));
}

static bool put_piece(void *buffer, const char *text, size_t size) {
    pp_buffer *out = buffer;
    pp_put(out, (pp_str){text, size});
    return pp_proceed(out->pool->ctx, size + 1);
}

void pp_put_utf16(pp_buffer *out, pp_str data) {
    pp_context *ctx = out->pool->ctx;
    int error = pp_system_convert_utf16(data.at, data.len - data.len % 2, put_piece, out);
    if (error == ENOMEM)
        pp_out_of_memory(ctx);
    else if (error)
        pp_fail(ctx, PP_UNREADABLE, "this system's iconv cannot read UTF-16; save it as UTF-8");
    else if (data.len % 2)
        pp_fail_at(ctx, PP_MALFORMED, pp_line_after(pp_contents(out)), "%s",
                   "the UTF-16 text ends in half a character");
}
