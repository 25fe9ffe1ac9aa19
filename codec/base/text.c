#include "base/text.h"

pp_str pp_copy(pp_pool *pool, pp_str s) {
    char *copy = pp_alloc(pool, s.len + 1, 1);
    if (!copy)
        return PP_STR("");
    memcpy(copy, s.at, s.len);
    copy[s.len] = '\0';
    return (pp_str){copy, s.len};
}

pp_str pp_tolerate_error(pp_pool *pool) {
    if (pp_aborted(pool->ctx))
        return PP_STR("");
    pp_context failed = *pool->ctx;
    pp_recover(pool->ctx);
    pool->ctx->max_bytes = SIZE_MAX; // or a small limit would hide the message that names it
    pp_str message = pp_copy(pool, pp_cstr(failed.message));
    pool->ctx->max_bytes = failed.max_bytes;
    return message;
}

pp_str pp_repair(pp_pool *pool, pp_str s) {
    size_t escapes = 0;
    for (size_t at = 0; (at += pp_text_prefix(pp_skip(s, at))) < s.len; at++)
        escapes++;
    if (escapes == 0)
        return s;
    size_t size = s.len + escapes * strlen("xNN") + 1;
    char *text = pp_alloc(pool, size, 1);
    return text ? (pp_str){text, pp_repair_into(text, size, s)} : PP_STR("");
}
