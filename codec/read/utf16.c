#include "read/utf16.h"

#include <errno.h>
#include <iconv.h>

#include "parse/lines.h"

// Bytes converted in one call, so that an interrupt is soon seen.
enum { STEP_BYTES = 4096 };

bool pp_is_utf16(pp_str data) {
    return pp_starts_with(data, PP_STR("\xff\xfe")) || pp_starts_with(data, PP_STR("\xfe\xff"));
}

void pp_put_utf16(pp_buffer *out, pp_str data) {
    pp_context *ctx = out->pool->ctx;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        if (errno == ENOMEM)
            pp_out_of_memory(ctx);
        pp_fail(ctx, PP_UNREADABLE, "this system's iconv cannot read UTF-16; save it as UTF-8");
        return;
    }
    char *in = (char *)data.at;
    size_t left = data.len;
    while (left >= 2 && pp_proceed(ctx, STEP_BYTES)) {
        char step[STEP_BYTES];
        char *end = step;
        size_t room = sizeof step;
        bool is_stuck = iconv(converter, &in, &left, &end, &room) == (size_t)-1 && errno != E2BIG;
        pp_put(out, (pp_str){step, sizeof step - room});
        if (is_stuck && left >= 2) {
            pp_put_utf8(out, PP_REPLACEMENT_CHARACTER);
            in += 2;
            left -= 2;
        }
    }
    iconv_close(converter);
    if (left == 1)
        pp_fail_at(ctx, PP_MALFORMED, pp_line_after(pp_contents(out)), "%s",
                   "the UTF-16 text ends in half a character");
}
