#include "sources/glob.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "base/buffer.h"

// What a call to the system counts for in pp_proceed().
enum { SYSTEM_WORK = 256 };

size_t pp_first_wildcard(pp_str text) {
    size_t at = 0;
    while (at < text.len && text.at[at] != '*' && text.at[at] != '?' && text.at[at] != '[')
        at++;
    return at;
}

static const char *joined(pp_pool *pool, const char *start, pp_str end, bool has_escapes) {
    pp_buffer path = pp_buffer_in(pool);
    pp_reserve(pool, &path, strlen(start) + end.len + 1);
    pp_put(&path, pp_cstr(start));
    for (size_t i = 0; i < end.len; i++) {
        i += has_escapes && end.at[i] == '\\' && i + 1 < end.len;
        pp_put_char(&path, end.at[i]);
    }
    pp_put_char(&path, '\0');
    return pp_ok(pool->ctx) ? path.at : "";
}

// A folder that cannot be read would leave files out of a sum with no sign.
static void check_folder(pp_context *ctx, int error) {
    if (error == ENOMEM)
        pp_out_of_memory(ctx);
    else if (error != 0 && error != ENOENT && error != ENOTDIR && error != ELOOP)
        pp_fail(ctx, PP_UNREADABLE, "a folder that it covers cannot be read");
}

// NULL at the end. Leaves out "." and "..".
static const char *next_name(pp_context *ctx, DIR *folder) {
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(folder); // NOLINT(concurrency-mt-unsafe): no other thread has this folder
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    if (!entry)
        check_folder(ctx, errno);
    return entry ? entry->d_name : NULL;
}

// `path` is empty or ends in a slash.
static void add_matches(pp_pool *pool, const char *path, const char *pattern, pp_paths *matches) {
    DIR *folder = opendir(*path ? path : ".");
    if (!folder) {
        check_folder(pool->ctx, errno);
        return;
    }
    for (const char *name;
         pp_proceed(pool->ctx, SYSTEM_WORK) && (name = next_name(pool->ctx, folder));) {
        int verdict = fnmatch(pattern, name, FNM_PERIOD);
        if (verdict == 0)
            pp_push(pool, matches, joined(pool, path, pp_cstr(name), false));
        else if (verdict != FNM_NOMATCH && errno == ENOMEM)
            pp_out_of_memory(pool->ctx);
    }
    closedir(folder);
}

// Takes the parts of `pattern` that come before the first one with a wildcard.
static pp_str take_plain_parts(pp_str *pattern) {
    size_t end = pp_first_wildcard(*pattern);
    if (end < pattern->len)
        end -= pp_base_name(pp_slice(*pattern, 0, end)).len;
    pp_str parts = pp_slice(*pattern, 0, end);
    *pattern = pp_skip(*pattern, end);
    return parts;
}

pp_paths pp_expand_glob(pp_pool *pool, pp_str pattern) {
    pp_paths paths = {0};
    pp_push(pool, &paths, "");
    while (pattern.len > 0 && paths.len > 0) {
        pp_str plain = take_plain_parts(&pattern);
        pp_str wild = pp_copy(pool, pp_slice(pattern, 0, pp_find(pattern, PP_STR("/"))));
        pattern = pp_skip(pattern, wild.len);
        pp_paths longer = {0};
        for (size_t i = 0; i < paths.len && pp_proceed(pool->ctx, SYSTEM_WORK); i++) {
            const char *path = joined(pool, paths.at[i], plain, true);
            if (wild.len == 0)
                pp_push(pool, &longer, path);
            else
                add_matches(pool, path, wild.at, &longer);
        }
        pp_release(pool, paths.at);
        paths = longer;
    }
    return paths;
}
