// For the tests of the JSON formats, whose text is easier to read with ' in place of ".
#ifndef TESTS_SUPPORT_JSON_TEXT_H
#define TESTS_SUPPORT_JSON_TEXT_H

#include "support/text_format.h"

static inline const char *double_quoted(const char *text) {
    char *copy = memcpy(pp_alloc(test_pool(), strlen(text) + 1, 1), text, strlen(text) + 1);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

#define JSON(...) double_quoted(format(__VA_ARGS__))

// The rows of `sql`, in which :p is `text`.
static inline const char *rows_for(const char *text, const char *sql) {
    bind_blob(":p", pp_cstr(text));
    return query(sql);
}

#define assert_rows_for(text, sql, expected) assert_string_equal(rows_for(text, sql), expected)

// The message that blames the first `culprit` in a text of one line.
static inline const char *blaming(const char *text, const char *culprit, const char *cause) {
    size_t offset = pp_find(pp_cstr(text), pp_cstr(double_quoted(culprit)));
    return format("line 1, offset %zu: %s", offset, cause);
}

static inline void assert_blames(const char *text, const char *culprit, const char *cause) {
    assert_refused(text, blaming(text, culprit, cause));
}

static inline void assert_error_has(const char *text, const char *words) {
    const char *outcome = samples_of(text);
    if (!strstr(outcome, "error: ") || !strstr(outcome, words))
        fail_msg("%s gave %s, not an error with %s", text, outcome, words);
}

// Reading `text`, which takes long enough to be polled, stops at Ctrl-C and at a small max_bytes.
static inline void assert_can_be_stopped(const char *text) {
    write_file("large", pp_cstr(text));
    define_interrupt();
    assert_error("SELECT pprof_error(interrupt('large'))", "interrupted");
    query(format("SELECT pprof_config('max_bytes', %zu)", strlen(text) + 1));
    assert_rows("SELECT pprof_error('large') LIKE '%too large%max_bytes%'", "1");
    query("SELECT pprof_config('max_bytes', 1 << 30)");
    assert_rows("SELECT pprof_error('large')", "NULL");
}

#endif
