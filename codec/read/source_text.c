#include "read/source_text.h"

#include "files/access.h"
#include "parse/lines.h"
#include "read/utf16.h"
#include "symbols/demangle.h"

// No system has longer paths, and a name has as many endings to try as it has parts.
enum { LONGEST_PATH = 4096 };

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

// Writes each part of `filename` after a '/', with "." and ".." resolved as text.
static void put_parts(pp_buffer *out, pp_str filename) {
    for (size_t start = 0, end = 0; end <= filename.len; end++) {
        if (end < filename.len && !is_separator(filename.at[end]))
            continue;
        pp_str part = pp_slice(filename, start, end);
        start = end + 1;
        if (pp_equal(part, PP_STR(".."))) {
            out->len -= pp_min(out->len, pp_base_name(pp_contents(out)).len + 1);
        } else if (part.len > 0 && !pp_equal(part, PP_STR("."))) {
            pp_put_char(out, '/');
            pp_put(out, part);
        }
    }
}

static bool has_hidden_part(pp_str path) {
    return pp_contains(path, PP_STR("/."));
}

// Both are real paths.
static bool is_visible_in(pp_str folder, pp_str path) {
    pp_take_suffix(&folder, PP_STR("/"));
    return pp_take_prefix(&path, folder) && pp_starts_with(path, PP_STR("/")) &&
           !has_hidden_part(path);
}

// Reads `ending`, which starts with '/', under `folder`. Gives its real path, or else nothing.
static pp_str read_under(pp_pool *pool, pp_str folder, pp_str ending, pp_str *contents) {
    pp_context *ctx = pool->ctx;
    pp_buffer path = pp_buffer_in(pool);
    pp_put(&path, folder);
    pp_put(&path, pp_skip(ending, pp_ends_with(folder, PP_STR("/"))));
    pp_put_char(&path, '\0');
    pp_open_file opened;
    pp_str real = PP_STR("");
    if (pp_ok(ctx) && pp_open_regular(ctx, path.at, &opened)) {
        real = pp_real_path(pool, path.at);
        if (!is_visible_in(pp_real_path(pool, pp_copy(pool, folder).at), real) ||
            !pp_read_to_end(pool, &opened, contents))
            real.len = 0;
        pp_close_file(&opened);
    }
    if (ctx->status == PP_UNREADABLE)
        pp_recover(ctx);
    pp_blame(ctx, "%s", pp_excerpt(pp_skip(ending, 1)).text);
    pp_release(pool, path.at);
    return real;
}

static pp_source_text lines_of(pp_pool *pool, pp_str contents) {
    pp_source_text text = {0};
    pp_text_lines lines = {.rest = contents};
    if (pp_is_utf16(contents)) {
        pp_buffer utf8 = pp_buffer_in(pool);
        pp_put_utf16(&utf8, contents);
        lines.rest = pp_contents(&utf8);
    }
    for (pp_str line; pp_next_line(&lines, &line) && pp_proceed(pool->ctx, line.len);)
        pp_push(pool, &text, line);
    return text;
}

pp_source_file pp_find_source_file(pp_pool *pool, pp_str folder, pp_str filename) {
    pp_source_file file = {.words = pp_names_in(pool)};
    pp_buffer parts = pp_buffer_in(pool);
    if (filename.len <= LONGEST_PATH)
        put_parts(&parts, filename);
    pp_str whole = pp_contents(&parts);
    for (size_t at = 0; at < whole.len && pp_proceed(pool->ctx, 256); at++) {
        pp_str ending = pp_skip(whole, at);
        if (whole.at[at] != '/' || has_hidden_part(ending))
            continue;
        pp_str contents = PP_STR("");
        pp_str real = read_under(pool, folder.len > 0 ? folder : PP_STR("."), ending, &contents);
        if (real.len == 0)
            continue;
        // A real path on Windows starts with its drive, and not with '/'.
        bool is_where_recorded = pp_equal(real, pp_skip(whole, real.at[0] != '/'));
        if (ending.len == pp_base_name(whole).len + 1 && !is_where_recorded)
            file.fit = at == 0 ? PP_BARE_NAME_FITS : PP_BASE_NAME_FITS;
        file.lines = lines_of(pool, contents);
        break;
    }
    return file;
}

static bool is_in_word(char c) {
    return (pp_lower(c) >= 'a' && pp_lower(c) <= 'z') || pp_is_digit(c) || c == '_' || (c & 0x80);
}

// Takes a word from `*rest`, which is not empty, or else one other character.
static pp_str take_token(pp_str *rest) {
    size_t end = 1;
    while (is_in_word(rest->at[0]) && end < rest->len && is_in_word(rest->at[end]))
        end++;
    pp_str token = pp_slice(*rest, 0, end);
    *rest = pp_skip(*rest, end);
    return token;
}

// Whether compilers and runtimes add such a word to names, as in main.run.func1 or run.isra.0.
static bool is_generated(pp_str word) {
    static const char *const generated[] = {"func",      "gowrap", "deferwrap", "range", "fm",
                                            "constprop", "isra",   "part",      "cold",  "lto_priv",
                                            "llvm",      "const",  "lambda",    "ctor",  "FUN"};
    enum { RUST_HASH_BYTES = 17 };
    pp_str digits;
    pp_str hash = pp_skip(word, 1);
    uint64_t value;
    if (pp_is_digit(word.at[0]) || (word.len == RUST_HASH_BYTES && word.at[0] == 'h' &&
                                    pp_take_unsigned(&hash, 16, &value) && hash.len == 0))
        return true;
    pp_take_last_digits(&word, &digits);
    for (size_t i = 0; i < PP_COUNT(generated); i++)
        if (pp_equal(word, pp_cstr(generated[i])))
            return true;
    return false;
}

// The last word outside brackets that the function's author wrote: "serve" for
// "net/http.(*conn).serve.func1". It is empty for a name such as "(anonymous)".
static pp_str own_name(pp_str function) {
    pp_str name = PP_STR("");
    for (size_t depth = 0; function.len > 0;) {
        pp_str token = take_token(&function);
        char first = token.at[0];
        if (first == '(' || first == '[' || first == '{' || first == '<')
            depth++;
        else if (first == ')' || first == ']' || first == '}' || first == '>')
            depth -= depth > 0;
        else if (depth == 0 && is_in_word(first) && !is_generated(token))
            name = token;
    }
    return name;
}

static bool has_word(pp_source_file *file, pp_str word) {
    if (file->words.len == 0)
        for (size_t i = 0; i < file->lines.len; i++)
            for (pp_str rest = file->lines.at[i];
                 rest.len > 0 && pp_proceed(file->words.pool->ctx, 8);)
                pp_names_add(&file->words, take_token(&rest));
    return pp_names_find(&file->words, word) != PP_NONE;
}

bool pp_may_define(pp_source_file *file, pp_str function, int64_t last_line) {
    if (last_line <= 0 || (uint64_t)last_line > file->lines.len)
        return false;
    if (file->fit == PP_PATH_FITS)
        return true;
    pp_buffer readable = pp_buffer_in(file->words.pool);
    if (pp_demangle(&readable, function, PP_STYLE_SIMPLE))
        function = pp_contents(&readable);
    pp_str name = own_name(function);
    return name.len > 0 ? has_word(file, name) : file->fit == PP_BARE_NAME_FITS;
}
