#include "read/source_text.h"

#include "files/access.h"
#include "parse/lines.h"
#include "read/utf16.h"

// No system has longer paths, and a name has as many endings to try as it has parts.
enum { LONGEST_PATH = 4096 };

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static bool try_path(pp_pool *pool, pp_buffer *path, pp_str *contents) {
    pp_put_char(path, '\0');
    if (!pp_ok(pool->ctx))
        return false;
    if (pp_read_whole(pool, path->at, contents))
        return true;
    if (pool->ctx->status == PP_UNREADABLE)
        pp_recover(pool->ctx);
    pp_blame(pool->ctx, "%s", path->at);
    return false;
}

// A name that was recorded on Windows has its separators turned round.
static void put_under(pp_buffer *path, pp_str folder, pp_str ending) {
    pp_put(path, folder.len > 0 ? folder : PP_STR("."));
    pp_put_char(path, '/');
    for (size_t i = 0; i < ending.len; i++)
        pp_put_char(path, (char)(is_separator(ending.at[i]) ? '/' : ending.at[i]));
}

static bool find(pp_pool *pool, pp_buffer *path, pp_str folder, pp_str filename, pp_str *contents) {
    for (size_t at = 0; at < filename.len && pp_proceed(pool->ctx, 256); at++) {
        if (is_separator(filename.at[at]) || (at > 0 && !is_separator(filename.at[at - 1])))
            continue;
        put_under(path, folder, pp_skip(filename, at));
        if (try_path(pool, path, contents))
            return true;
        path->len = 0;
    }
    pp_put(path, filename);
    return try_path(pool, path, contents);
}

pp_source_text pp_read_source_text(pp_pool *pool, pp_str folder, pp_str filename) {
    pp_source_text text = {0};
    pp_buffer path = pp_buffer_in(pool);
    pp_text_lines lines = {.rest = PP_STR("")};
    bool is_found = filename.len > 0 && filename.len <= LONGEST_PATH &&
                    find(pool, &path, folder, filename, &lines.rest);
    pp_release(pool, path.at);
    if (is_found && pp_is_utf16(lines.rest)) {
        pp_buffer utf8 = pp_buffer_in(pool);
        pp_put_utf16(&utf8, lines.rest);
        lines.rest = pp_contents(&utf8);
    }
    for (pp_str line; is_found && pp_next_line(&lines, &line) && pp_proceed(pool->ctx, line.len);)
        pp_push(pool, &text, line);
    return text;
}
