#include "symbols/search.h"

#include "files/access.h"

enum { MAX_PATH_BYTES = 4096 };

void pp_try_path(pp_search *search, const pp_str *parts, size_t count) {
    pp_context *ctx = search->pool->ctx;
    if (search->found || !pp_proceed(ctx, 1 << 10))
        return;
    char path[MAX_PATH_BYTES];
    size_t length = 0;
    for (size_t i = 0; i < count; length += parts[i++].len) {
        if (parts[i].len >= sizeof path - length || memchr(parts[i].at, '\0', parts[i].len))
            return;
        memcpy(path + length, parts[i].at, parts[i].len);
    }
    const char *kept = pp_copy(search->pool, (pp_str){path, length}).at;
    bool is_missing = false;
    if (!pp_ok(ctx))
        return;
    if (search->accept(search->state, kept, &is_missing)) {
        search->found = kept;
        return;
    }
    pp_blame(ctx, "%s", kept);
    pp_str why = pp_tolerate_error(search->pool);
    if (!is_missing && search->objection.len == 0)
        search->objection = why;
}

bool pp_end_search(const pp_search *search, const char *advice) {
    return search->found ||
           pp_fail(search->pool->ctx, PP_UNREADABLE, "%s; %s",
                   search->objection.len > 0 ? search->objection.at : "not found", advice);
}

bool pp_read_text(pp_pool *pool, const char *path, pp_str *text, bool *is_missing) {
    pp_open_file opened;
    bool is_read = pp_open_regular(pool->ctx, path, &opened) && pp_read_to_end(pool, &opened, text);
    *is_missing = opened.file.kind == PP_MISSING;
    pp_close_file(&opened);
    return is_read;
}
