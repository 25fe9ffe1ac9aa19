// pprof_version, pprof_error, pprof_humanize and pprof_config.
#include "pprof.h"
#include "support/stacks.h"
#include "system/threads.h"

TEST(version) {
    assert_rows("SELECT pprof_version()", SQLITE_PPROF_VERSION);
}

TEST(error_is_the_message_of_a_query) {
    write_file("good", proto_of_stacks("main 1"));
    write_file("bad", proto("1{} 2{1:955 2:1} 6:''"));
    const char *message = "bad: sample 1 references location id 955, which is not declared";
    assert_rows("SELECT pprof_error('good'), pprof_error(NULL)", "NULL|NULL");
    assert_rows("SELECT pprof_error('bad')", message);
    assert_error("SELECT * FROM pprof_meta('bad')", message);
    assert_rows("SELECT pprof_error('gone'), pprof_error(x'320060')",
                "gone: no such file|BLOB of 3 bytes: offset 3: truncated varint");
    assert_error("SELECT pprof_error(1)",
                 "pprof_error: a source must be a path, a glob, a BLOB or a store's profile, "
                 "not a number; call it as pprof_error(source)");
}

// What Go 1.26's `go tool pprof -top -unit=auto` prints for these values and units.
TEST(humanize_agrees_with_pprof) {
    static const char *const cases[][3] = {
        {"999", "nanoseconds", "999ns"},
        {"1000", "nanoseconds", "1us"},
        {"1500", "nanoseconds", "1.50us"},
        {"999999", "nanoseconds", "1000us"},
        {"910000000", "nanoseconds", "910ms"},
        {"-1250000000", "nanoseconds", "-1.25s"},
        {"59999999999", "nanoseconds", "60s"},
        {"3600000000000", "nanoseconds", "1hrs"},
        {"1500", "milliseconds", "1.50s"},
        {"2500", "microseconds", "2.50ms"},
        {"90", "seconds", "90s"},
        {"1023", "bytes", "1023B"},
        {"-2048", "bytes", "-2kB"},
        {"3670016", "bytes", "3.50MB"},
        {"5368709120", "bytes", "5GB"},
        {"1099511627776", "bytes", "1TB"},
        {"1152921504606846976", "bytes", "1024PB"},
        {"2048", "kB", "2MB"},
        {"1234567", "count", "1234567"},
        {"-7", "count", "-7"},
        {"12", "widgets", "12"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_rows(format("SELECT pprof_humanize(%s, '%s')", cases[i][0], cases[i][1]),
                    cases[i][2]);
}

TEST(humanize_leaves_a_fraction_of_a_count_below_one) {
    assert_rows("SELECT pprof_humanize(0.3688, 'count'), pprof_humanize(-0.02, 'count'), "
                "pprof_humanize(0.004, 'count')",
                "0.37|-0.02|0");
}

TEST(humanize_keeps_every_digit_of_a_count) {
    assert_rows("SELECT pprof_humanize(9007199254740993, 'count'), "
                "pprof_humanize(-9223372036854775807, 'widgets'), "
                "pprof_humanize(9007199254740993, 'millicount')",
                "9007199254740993|-9223372036854775807|9007199254740.993");
}

TEST(humanize_takes_any_number) {
    assert_rows("SELECT pprof_humanize(0, 'bytes'), pprof_humanize(0.5, 'seconds'), "
                "pprof_humanize('2048', 'bytes'), pprof_humanize(3, NULL), "
                "pprof_humanize(NULL, 'bytes')",
                "0|500ms|2kB|3|NULL");
    const char *message =
        "pprof_humanize: the value must be a finite number; call it as pprof_humanize(value, unit)";
    assert_error("SELECT pprof_humanize('bytes', 5)", message);
    assert_error("SELECT pprof_humanize(9e999, 'bytes')", message);
}

TEST(settings_have_defaults) {
    assert_rows("SELECT pprof_config('max_bytes'), pprof_config('cache_bytes'), "
                "pprof_config('sandbox'), pprof_config('threads')",
                format("1073741824|268435456|0|%zu", pp_min(pp_system_cores(), 8)));
}

TEST(settings_belong_to_one_connection) {
    sqlite3 *other = open_connection(":memory:");
    assert_rows("SELECT pprof_config('max_bytes', 5e9), pprof_config('cache_bytes', '0'), "
                "pprof_config('threads', 3)",
                "5000000000|0|3");
    assert_rows("SELECT pprof_config('max_bytes')", "5000000000");
    assert_string_equal(query_on(other, "SELECT pprof_config('max_bytes')"), "1073741824");
    sqlite3_close(other);
}

TEST(bad_settings_are_refused) {
    assert_error("SELECT pprof_config('maxbytes')",
                 "pprof_config: no setting 'maxbytes'; there are max_bytes, cache_bytes, threads, "
                 "sandbox and symbolize");
    const char *values[] = {"0", "-1", "1.5", "'1GB'", "NULL", "1e30"};
    for (size_t i = 0; i < PP_COUNT(values); i++)
        assert_error(format("SELECT pprof_config('max_bytes', %s)", values[i]),
                     "pprof_config: max_bytes must be a whole number, 1 or more");
    assert_error("SELECT pprof_config('sandbox', 2)", "pprof_config: sandbox must be 0 or 1");
    assert_rows("SELECT pprof_config('max_bytes')", "1073741824");
}

TEST(the_sandbox_allows_only_blobs_for_good) {
    bind_stacks(":p", "main 1");
    write_file("p", proto_of_stacks("main 2"));
    assert_rows("SELECT flat FROM pprof_top('p')", "2");
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
    assert_error("SELECT flat FROM pprof_top('p')",
                 "p: files cannot be read in the sandbox; pass the profile as a BLOB");
    assert_rows("SELECT flat FROM pprof_top(:p)", "1");
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
    assert_error("SELECT pprof_config('sandbox', 0)",
                 "pprof_config: sandbox cannot be changed in the sandbox");
    assert_error("SELECT pprof_config('max_bytes', 1)",
                 "pprof_config: max_bytes cannot be changed in the sandbox");
}

TEST(arguments_of_the_wrong_kind_or_number_are_errors) {
    static const char *const cases[][2] = {
        {"pprof_config(1)", "pprof_config: no setting ''; there are max_bytes, cache_bytes, "
                            "threads, sandbox and symbolize"},
        {"pprof_dot()", "pprof_dot: wrong number of arguments; call it as pprof_dot(source [, "
                        "sample_type [, nodes]])"},
        {"pprof_dot('p', NULL, 1.5)", "pprof_dot: nodes must be a whole number above 0; call it as "
                                      "pprof_dot(source [, sample_type [, nodes]])"},
        {"pprof_folded('p', -1e30)", "p: sample_type must be a name or a position; it has samples"},
        {"pprof_build('a', 1, 2, 'ms')", "pprof_build: the type and the unit must both be text; "
                                         "call it as pprof_build(stack, value [, type, unit])"},
    };
    write_file("p", PP_STR("a;b 1\n"));
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_error(format("SELECT %s", cases[i][0]), cases[i][1]);
}

TEST(numbers_beyond_the_usual_range_keep_their_meaning) {
    write_file("p", PP_STR("a;b 1\n"));
    assert_rows("SELECT pprof_dot('p', NULL, (1 << 32) + 1) = pprof_dot('p', NULL, 2)", "1");
    assert_rows("SELECT pprof_humanize(1e19, 'millicount')", "10000000000000000");
    assert_rows("SELECT length(text), substr(text, 1, 9), substr(text, -2) "
                "FROM (SELECT pprof_humanize(1.23456789012e300, 'pb') AS text)",
                "303|123456789|PB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(version),
        SQL_TEST(error_is_the_message_of_a_query),
        SQL_TEST(humanize_agrees_with_pprof),
        SQL_TEST(humanize_leaves_a_fraction_of_a_count_below_one),
        SQL_TEST(humanize_keeps_every_digit_of_a_count),
        SQL_TEST(humanize_takes_any_number),
        SQL_TEST(settings_have_defaults),
        SQL_TEST(settings_belong_to_one_connection),
        SQL_TEST(bad_settings_are_refused),
        SQL_TEST(the_sandbox_allows_only_blobs_for_good),
        SQL_TEST(arguments_of_the_wrong_kind_or_number_are_errors),
        SQL_TEST(numbers_beyond_the_usual_range_keep_their_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
