#include "support/text_format.h"

static const char *query_saved(pp_str text, const char *sql) {
    write_file("p", text);
    // A file that is rewritten within a tick of the clock may look unchanged, so share no cache.
    sqlite3 *connection = open_connection(":memory:");
    const char *rows = query_on(connection, sql);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
    return rows;
}

const char *samples_of(const char *text) {
    return query_saved(pp_cstr(text), "SELECT stack, sample_values FROM pprof_samples('p')");
}

const char *frames_of(const char *text) {
    return query_saved(pp_cstr(text),
                       "SELECT sample_id, name, filename, line FROM pprof_frames('p')");
}

const char *warnings_of(const char *text) {
    return query_saved(pp_cstr(text), "SELECT value FROM pprof_meta('p') WHERE key = 'warning'");
}

const char *format_of(pp_str text) {
    return query_saved(text, "SELECT CASE WHEN pprof_error('p') IS NULL THEN "
                             "(SELECT value FROM pprof_meta('p') WHERE key = 'format') END");
}

static pp_str with_line_ends(pp_str text, pp_str line_end) {
    pp_buffer out = pp_buffer_in(test_pool());
    while (text.len > 0) {
        pp_put(&out, pp_split(&text, '\n'));
        pp_put(&out, line_end);
    }
    return pp_contents(&out);
}

// `text` has no character above U+FFFF.
static pp_str as_utf16(pp_str text, bool is_big_endian) {
    pp_buffer out = pp_buffer_in(test_pool());
    for (text = joined(PP_STR("\xef\xbb\xbf"), text); text.len > 0;) {
        uint32_t character;
        text = pp_skip(text, pp_utf8_decode(text, &character));
        pp_put_char(&out, (char)(is_big_endian ? character >> 8 : character));
        pp_put_char(&out, (char)(is_big_endian ? character : character >> 8));
    }
    return pp_contents(&out);
}

void assert_same_however_saved(const char *text) {
    const char *sql = "SELECT * FROM pprof_meta('p'); SELECT * FROM pprof_functions('p');"
                      "SELECT * FROM pprof_locations('p'); SELECT * FROM pprof_samples('p')";
    pp_str clean = pp_cstr(text);
    pp_str crlf = with_line_ends(clean, PP_STR("\r\n"));
    pp_str variants[] = {crlf,
                         with_line_ends(clean, PP_STR("\r")),
                         joined(PP_STR("\xef\xbb\xbf"), clean),
                         as_utf16(crlf, false),
                         as_utf16(clean, true),
                         with_line_ends(clean, PP_STR("\n\n \t\n")),
                         pp_slice(clean, 0, clean.len - 1),
                         gzipped(crlf)};
    assert_string_not_equal(format_of(clean), "NULL");
    const char *expected = query_saved(clean, sql);
    for (size_t i = 0; i < PP_COUNT(variants); i++)
        assert_string_equal(query_saved(variants[i], sql), expected);
}
