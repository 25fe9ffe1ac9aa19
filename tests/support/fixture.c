#include "support/fixture.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/index.h"

enum { VARINT = 0, BYTES = 2, STRING_TABLE = 6 };

struct parser {
    const char *next;
    pp_names strings;
};

static void put_varint(pp_buffer *out, uint64_t value) {
    for (; value > 127; value >>= 7)
        pp_put_char(out, (char)(value | 128));
    pp_put_char(out, (char)value);
}

static void put_bytes(pp_buffer *out, uint64_t field, pp_str bytes) {
    put_varint(out, field << 3 | BYTES);
    put_varint(out, bytes.len);
    pp_put(out, bytes);
}

static bool accept(struct parser *in, const char *token) {
    in->next += strspn(in->next, " \n");
    bool found = strncmp(in->next, token, strlen(token)) == 0;
    in->next += found ? strlen(token) : 0;
    return found;
}

static uint64_t number(struct parser *in) {
    char *end;
    uint64_t value = strtoull(in->next, &end, 0);
    ptrdiff_t length = end - in->next;
    if (length == 0)
        fail_msg("bad notation at: %s", in->next);
    in->next += length;
    return value;
}

static char hex_byte(struct parser *in) {
    char digits[] = {in->next[0], in->next[1], '\0'};
    in->next += 2;
    return (char)strtoul(digits, NULL, 16);
}

static pp_str quoted(struct parser *in) {
    pp_buffer text = pp_buffer_in(test_pool());
    while (*in->next != '\'') {
        assert_true(*in->next);
        bool is_escape = strncmp(in->next, "\\x", 2) == 0;
        in->next += is_escape ? 2 : 0;
        pp_put_char(&text, (char)(is_escape ? hex_byte(in) : *in->next++));
    }
    in->next++;
    return pp_contents(&text);
}

static void put_field(struct parser *in, pp_buffer *out, uint64_t field) {
    if (accept(in, ":'")) {
        put_bytes(out, field, quoted(in));
    } else if (accept(in, ":[")) {
        pp_buffer packed = pp_buffer_in(test_pool());
        while (!accept(in, "]"))
            put_varint(&packed, number(in));
        put_bytes(out, field, pp_contents(&packed));
    } else if (accept(in, ":$'")) {
        pp_names_add(&in->strings, PP_STR(""));
        put_varint(out, field << 3 | VARINT);
        put_varint(out, pp_names_add(&in->strings, quoted(in)));
    } else {
        assert_true(accept(in, ":"));
        put_varint(out, field << 3 | VARINT);
        put_varint(out, number(in));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the notation's braces
static pp_buffer message(struct parser *in) {
    pp_buffer out = pp_buffer_in(test_pool());
    while (!accept(in, "}") && *in->next) {
        if (accept(in, "#")) {
            while (*in->next && strchr("0123456789abcdef", *in->next))
                pp_put_char(&out, hex_byte(in));
            continue;
        }
        uint64_t field = number(in);
        if (accept(in, "{")) {
            pp_buffer inner = message(in);
            put_bytes(&out, field, pp_contents(&inner));
        } else {
            put_field(in, &out, field);
        }
    }
    return out;
}

pp_str proto(const char *notation) {
    struct parser in = {notation, pp_names_in(test_pool())};
    pp_buffer out = message(&in);
    for (size_t i = 0; i < in.strings.len; i++)
        put_bytes(&out, STRING_TABLE, in.strings.at[i]);
    return pp_contents(&out);
}

pp_str proto_of_stacks(const char *lines) {
    pp_buffer notation = pp_buffer_in(test_pool());
    pp_names names = pp_names_in(test_pool());
    pp_indexes stack = {0};
    pp_put(&notation, PP_STR("1{1:$'samples' 2:$'count'}"));
    for (pp_str rest = pp_cstr(lines); rest.len > 0;) {
        pp_str value = pp_split(&rest, '\n');
        for (pp_str frames = pp_split(&value, ' '); frames.len > 0;)
            pp_push(test_pool(), &stack, pp_names_add(&names, pp_split(&frames, ';')) + 1);
        pp_put(&notation, PP_STR("2{1:["));
        while (stack.len > 0)
            pp_put_format(&notation, "%u ", stack.at[--stack.len]);
        pp_put_format(&notation, "] 2:[%.*s]}", (int)value.len, value.at);
    }
    for (size_t id = 1; id <= names.len; id++)
        pp_put_format(&notation, "4{1:%zu 4{1:%zu}} 5{1:%zu 2:$'%.*s'}", id, id, id,
                      (int)names.at[id - 1].len, names.at[id - 1].at);
    pp_put_char(&notation, '\0');
    return proto(pp_contents(&notation).at);
}

pp_str gzipped(pp_str data) {
    z_stream stream = {0};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    size_t size = deflateBound(&stream, data.len);
    char *out = pp_alloc(test_pool(), size, 1);
    stream.next_in = (Bytef *)data.at;
    stream.avail_in = (uInt)data.len;
    stream.next_out = (Bytef *)out;
    stream.avail_out = (uInt)size;
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (pp_str){out, stream.total_out};
}

pp_str joined(pp_str first, pp_str second) {
    pp_buffer out = pp_buffer_in(test_pool());
    pp_put(&out, first);
    pp_put(&out, second);
    return pp_contents(&out);
}

void write_file(const char *path, pp_str contents) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents.at, 1, contents.len, file), contents.len);
    assert_int_equal(fclose(file), 0);
}

pp_str read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot open %s", path);
    pp_buffer out = pp_buffer_in(test_pool());
    char block[4096];
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        pp_put(&out, (pp_str){block, size});
    }
    fclose(file);
    pp_put_char(&out, '\0');
    return (pp_str){out.at, out.len - 1};
}

const char **paths_matching(const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0); // NOLINT(concurrency-mt-unsafe)
    const char **paths = pp_alloc_zeroed(test_pool(), found.gl_pathc + 1, sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = format("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

static bool is_readable_profile(pp_str path) {
    bool is_left_out = pp_ends_with(path, PP_STR(".md"));
#ifndef PP_WITH_ZSTD
    is_left_out |= pp_ends_with(path, PP_STR(".zst"));
#endif
#ifndef PP_WITH_LZ4
    is_left_out |= pp_ends_with(path, PP_STR(".lz4"));
#endif
    return !is_left_out;
}

const char **small_profiles(void) {
    const char **paths = paths_matching("testdata/small/*");
    const char **kept = paths;
    for (const char **path = paths; *path; path++)
        if (is_readable_profile(pp_cstr(*path)))
            *kept++ = *path;
    *kept = NULL;
    return paths;
}
