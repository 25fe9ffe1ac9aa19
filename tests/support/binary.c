#include "support/binary.h"

#include <stdio.h>
#include <stdlib.h>

static void put_groups(pp_buffer *out, uint64_t value, char kind) {
    for (bool is_last = false; !is_last;) {
        uint64_t group = value & 127;
        value = kind == 's' ? (uint64_t)((int64_t)value >> 7) : value >> 7;
        is_last = value == (kind == 's' && group & 64 ? UINT64_MAX : 0);
        pp_put_char(out, (char)(is_last == (kind == 'v') ? group | 128 : group));
    }
}

// Returns what follows the field.
static const char *put_field(pp_buffer *out, char kind, const char *next) {
    if (kind == '\'' || kind == '<') {
        size_t length = strcspn(next, kind == '<' ? ">" : "'");
        pp_put(out, (pp_str){next, length});
        pp_put(out, kind == '<' ? PP_STR("") : PP_STR("\0"));
        return next + length + 1;
    }
    if (kind == '#') {
        for (; *next && *next != ' '; next += 2)
            pp_put_char(out, (char)strtoul((char[]){next[0], next[1], '\0'}, NULL, 16));
        return next;
    }
    char *end;
    uint64_t value = strtoull(next, &end, 0);
    assert_true(end > next && strchr("bhwquvs", kind));
    const char *sizes = "bhwq";
    const char *size = strchr(sizes, kind);
    if (!size)
        put_groups(out, value, kind);
    for (int i = 0; size && i < 1 << (size - sizes); i++)
        pp_put_char(out, (char)(value >> 8 * i));
    return end;
}

PP_PRINTF(2, 0) static void put_all(pp_buffer *out, const char *notation, va_list arguments) {
    char text[2048];
    assert_in_range(vsnprintf(text, sizeof text, notation, arguments), 0, sizeof text - 1);
    for (const char *next = text; *next;)
        next = *next == ' ' ? next + 1 : put_field(out, *next, next + 1);
}

void put_fields(pp_buffer *out, const char *notation, ...) {
    va_list arguments;
    va_start(arguments, notation);
    put_all(out, notation, arguments);
    va_end(arguments);
}

pp_str fields(const char *notation, ...) {
    pp_buffer out = pp_buffer_in(test_pool());
    va_list arguments;
    va_start(arguments, notation);
    put_all(&out, notation, arguments);
    va_end(arguments);
    return pp_contents(&out);
}

pp_str patched(pp_str data, size_t offset, pp_str patch) {
    return joined(joined(pp_slice(data, 0, offset), patch), pp_skip(data, offset + patch.len));
}

const char *samples_of_file(pp_str file) {
    bind_blob(":p", file);
    return query("SELECT stack, sample_values, labels FROM pprof_samples(:p) ORDER BY 1, 3, 2");
}

const char *meta_of(pp_str file, const char *key) {
    bind_blob(":p", file);
    return query(format("SELECT value FROM pprof_meta(:p) WHERE key = '%s'", key));
}

const char *error_of(pp_str file) {
    bind_blob(":p", file);
    return query("SELECT substr(e, instr(e, ': ') + 2) FROM (SELECT pprof_error(:p) AS e)");
}

const char *limit_to_a_megabyte(const char *contents) {
    assert_rows("SELECT pprof_config('max_bytes', 1000000)", "1000000");
    return format("too large: %s would take more than 1000000 bytes; "
                  "raise the limit with pprof_config('max_bytes', N)",
                  contents);
}
