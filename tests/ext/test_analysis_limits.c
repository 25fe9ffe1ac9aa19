// The sandbox, max_bytes and interrupts, for the tables and functions of docs/analysis.md.
#include "support/stacks.h"

// Each takes one source, which is ten runs of functions whose text is in a.c.
static const char *const queries[] = {
    "SELECT * FROM pprof_info(%s)",
    "SELECT * FROM pprof_top_by(%s, 'k', NULL, 'lines')",
    "SELECT * FROM pprof_totals(%s, 'k')",
    "SELECT * FROM pprof_compare(:p, %s)",
    "SELECT * FROM pprof_source(%s, '.')",
    "SELECT pprof_dot(%s)",
    "SELECT * FROM pprof_causes(:p, %s)",
    "SELECT * FROM pprof_changes(%s)",
    "SELECT * FROM pprof_tags(%s)",
    "SELECT run, total FROM pprof_runs(%s, 0, '[\"hide=f1\"]')",
    "SELECT * FROM pprof_timeline(%s, 'run', 0, 9, '[\"callers=f1\"]')",
};

static const char *query_about(size_t which, const char *source) {
    pp_str after = pp_cstr(queries[which]);
    pp_str before = pp_split(&after, '%');
    return query(format("%.*s%s%s", (int)before.len, before.at, source, after.at + 1));
}

// Synthetic, and small beside what is made from it.
static void write_profile(int samples) {
    pp_buffer notation = pp_buffer_in(test_pool());
    for (int id = 1; id <= 12; id++)
        pp_put_format(&notation, "4{1:%d 4{1:%d 2:%d}} 5{1:%d 2:$'f%d' 4:$'a.c' 5:1}", id, id,
                      id * 9, id, id);
    for (int i = 0; i < samples; i++)
        pp_put_format(&notation,
                      "2{1:[%d %d %d] 2:%d 3{1:$'k' 3:%d} 3{1:$'run' 3:%d} 3{1:$'timestamp' 3:%d}}",
                      i % 12 + 1, i % 11 + 1, i % 7 + 1, i + 1, i, i % 10, i);
    write_proto("p", format("1{1:$'n'} %s", pp_copy(test_pool(), pp_contents(&notation)).at));
    write_file("a.c", repeated(PP_STR("text\n"), 200));
    bind_blob(":p", read_file("p"));
}

TEST(the_sandbox_allows_only_blobs) {
    write_profile(40);
    for (size_t i = 0; i < PP_COUNT(queries); i++)
        assert_null(strstr(query_about(i, "'p'"), "error: "));
    query("SELECT pprof_config('sandbox', 1)");
    for (size_t i = 0; i < PP_COUNT(queries); i++) {
        assert_string_equal(
            query_about(i, "'p'"),
            "error: p: files cannot be read in the sandbox; pass the profile as a BLOB");
        assert_null(strstr(query_about(i, ":p"), "error: "));
    }
}

TEST(every_limit_gives_the_answer_or_an_error_that_names_it) {
    write_profile(40);
    for (size_t i = 0; i < PP_COUNT(queries); i++) {
        query("SELECT pprof_config('max_bytes', 1e9)");
        const char *answer = query_about(i, ":p");
        int refusals = 0;
        for (size_t limit = 1 << 20; limit > 64; limit -= limit / 16) {
            query(format("SELECT pprof_config('max_bytes', %zu)", limit));
            const char *rows = query_about(i, ":p");
            if (strcmp(rows, answer) != 0 && !(strstr(rows, "max_bytes") && ++refusals))
                fail_msg("%s within %zu bytes: %s", queries[i], limit, rows);
        }
        assert_true(refusals > 0);
    }
}

// The profile is decoded first, so that the interrupt can only be seen by the report.
TEST(an_interrupt_stops_the_work) {
    write_profile(40000);
    define_interrupt();
    assert_rows("SELECT count(*) FROM pprof_frames(:p)", "120000");
    for (size_t i = 1; i < PP_COUNT(queries); i++)
        assert_string_equal(query_about(i, "interrupt(:p)"), "error: interrupted");
    for (size_t i = 1; i < PP_COUNT(queries); i++)
        assert_null(strstr(query_about(i, ":p"), "error: "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(the_sandbox_allows_only_blobs),
        SQL_TEST(every_limit_gives_the_answer_or_an_error_that_names_it),
        SQL_TEST(an_interrupt_stops_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
