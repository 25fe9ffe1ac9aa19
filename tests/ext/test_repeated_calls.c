// What makes further questions about a large profile quick: the memos of calls, and shared stacks
// and labels. The profiles are synthetic.
#include "support/stacks.h"
#include "support/store.h"

enum { SAMPLES = 40000 };

// Sample n is worth n. It has the time n, and stack and label number n % `stacks` and n % `labels`.
static pp_str long_recording(int stacks, int labels) {
    pp_buffer text = pp_buffer_in(test_pool());
    pp_put(&text, PP_STR("1{1:$'n' 2:$'count'} 5{1:1 2:$'even'} 5{1:2 2:$'odd'}"));
    for (int id = 1; id <= 200; id++)
        pp_put_format(&text, "4{1:%d 4{1:%d}}", id, 2 - id % 2);
    for (int n = 0; n < SAMPLES; n++)
        pp_put_format(&text, "2{1:[%d %d] 2:%d 3{1:$'k' 3:%d} 3{1:$'timestamp' 3:%d}}",
                      n % stacks % 200 + 1, n % stacks / 200 + 1, n, n % labels, n);
    pp_put_char(&text, '\0');
    return proto(text.at);
}

TEST(a_memo_goes_by_each_option_and_by_the_version_of_the_file) {
    write_stacks("p", "a;b 1\nc 2");
    assert_stacks("pprof_filter('p', 'hide=a', 'reverse')", "b 1\nc 2");
    assert_stacks("pprof_filter('p', 'hide=areverse')", "a;b 1\nc 2");
    assert_error("SELECT pprof_filter('p', CAST('hide=areverse' AS BLOB))",
                 "pprof_filter: each option must be text, such as 'focus=PATTERN'; call it as "
                 "pprof_filter(source, option, ...)");
    write_stacks("p", "a;b 100");
    assert_stacks("pprof_filter('p', 'hide=a', 'reverse')", "b 100");
    assert_rows("SELECT pprof_readable('p'), typeof(pprof_filter('p')), pprof_readable('p')",
                "p|blob|p");
}

TEST(a_memo_follows_a_glob_and_a_stored_row) {
    write_stacks("a1", "a;b 1");
    assert_stacks("pprof_filter('a?', 'hide=a')", "b 1");
    write_stacks("a2", "a;b 2");
    assert_stacks("pprof_filter('a?', 'hide=a')", "b 3");
    const char *stored = "pprof_filter((SELECT profile FROM p), 'hide=a')";
    run(CREATE_STORE "INSERT INTO p(profile) VALUES ('a1')");
    assert_stacks(stored, "b 1");
    run("BEGIN; DELETE FROM p; INSERT INTO p(rowid, profile) VALUES (1, 'a2')");
    assert_stacks(stored, "b 2");
    run("ROLLBACK");
    assert_stacks(stored, "b 1");
}

TEST(a_memo_lets_no_call_past_a_new_setting) {
    const char *call = "SELECT typeof(pprof_filter('testdata/go-cpu.pb.gz', 'focus=none'))";
    assert_rows(call, "blob");
    query("SELECT pprof_config('max_bytes', 2000)");
    assert_non_null(strstr(query(call), "max_bytes"));
    query("SELECT pprof_config('max_bytes', 100000000)");
    assert_rows(call, "blob");
    query("SELECT pprof_config('sandbox', 1)");
    assert_non_null(strstr(query(call), "sandbox"));
}

TEST(options_that_differ_after_a_zero_byte_have_their_own_memos) {
    write_stacks("p", "a 1");
    assert_rows("SELECT pprof_filter('p', 'tag=k=' || char(0) || 'x')"
                " = pprof_filter('p', 'tag=k=' || char(0) || 'y')",
                "0");
}

TEST(a_result_that_has_left_the_cache_is_made_again) {
    write_stacks("p", "a;b 1\nc 2\nd 4");
    query("SELECT pprof_config('cache_bytes', 0)");
    assert_rows("SELECT pprof_folded(pprof_filter(profile, 'focus=' || column1))"
                " FROM pprof_info('p') CROSS JOIN (VALUES ('a'), ('c'), ('d'), ('a'))",
                "a;b 1\n\nc 2\n\nd 4\n\na;b 1\n");
}

TEST(a_remembered_call_repeats_its_sources_warnings) {
    write_proto("a", "1{} 7:$'('");
    write_proto("b", "1{} 7:$'['");
    query("SELECT pprof_readable('a'); SELECT pprof_readable('b'); SELECT pprof_readable('a')");
    assert_rows("SELECT source FROM pprof_warnings", "b\na");
}

#define SAMPLES_OF(source, clause)                                                                 \
    "SELECT count(*), sum(length(labels) * value), sum(length(stack) * value)"                     \
    " FROM pprof_samples(" source ") " clause

TEST(a_long_recording_reads_the_same_whatever_its_samples_share) {
    const int shapes[][2] = {{6, 5}, {SAMPLES, 5}, {6, SAMPLES}, {SAMPLES, SAMPLES}};
    for (size_t i = 0; i < PP_COUNT(shapes); i++) {
        bind_blob(":p", long_recording(shapes[i][0], shapes[i][1]));
        assert_rows(SAMPLES_OF("pprof_filter(:p, 'tagfocus=k=3:', 'between=,3e-5')", ""),
                    query(SAMPLES_OF(":p", "WHERE json_extract(labels, '$.k') >= 3"
                                           " AND value < 30000")));
        assert_rows("SELECT total FROM pprof_tags(:p) WHERE label = 3",
                    query("SELECT total FROM pprof_totals(:p, 'k') WHERE label = 3"));
        assert_rows("SELECT total FROM pprof_timeline(:p, NULL, NULL, 2)", "199990000\n599990000");
        // The odd numbers below 2m add up to m squared.
        assert_rows("SELECT flat FROM pprof_top(pprof_filter(:p, 'taghide=.', 'sum'))"
                    " WHERE name = 'odd'",
                    "400000000");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_memo_goes_by_each_option_and_by_the_version_of_the_file),
        SQL_TEST(a_memo_follows_a_glob_and_a_stored_row),
        SQL_TEST(a_memo_lets_no_call_past_a_new_setting),
        SQL_TEST(options_that_differ_after_a_zero_byte_have_their_own_memos),
        SQL_TEST(a_result_that_has_left_the_cache_is_made_again),
        SQL_TEST(a_remembered_call_repeats_its_sources_warnings),
        SQL_TEST(a_long_recording_reads_the_same_whatever_its_samples_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
