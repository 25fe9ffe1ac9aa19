// pprof_warnings.
#include "support/sql.h"

#define WARNINGS "SELECT * FROM pprof_warnings"

static pp_str warning_of(const char *message) {
    return proto(format("1{1:$'n'} 2{1:1 2:1} 4{1:1 4{1:1}} 5{1:1 2:$'f'} "
                        "13:$'sqlite-pprof warning: %s'",
                        message));
}

static void write_files(void) {
    write_file("a1", warning_of("cut"));
    write_file("a2", warning_of("cut"));
    write_file("b1", warning_of("torn"));
    write_file("b2", warning_of("worn"));
}

TEST(each_warning_comes_once_and_the_latest_last) {
    write_files();
    run(WARNINGS);
    assert_rows("SELECT flat FROM pprof_top('a1'); SELECT pprof_error('b1')", "1\nNULL");
    assert_rows("SELECT value FROM pprof_samples('a2')", "1");
    assert_rows(WARNINGS, "a1|cut\nb1|torn\na2|cut");
    assert_rows("SELECT flat FROM pprof_top('a1')", "1");
    assert_rows(WARNINGS, "b1|torn\na2|cut\na1|cut");
}

TEST(after_clearing_a_cached_profile_warns_again) {
    write_files();
    assert_rows("SELECT pprof_error('a1'), pprof_error('b1')", "NULL|NULL");
    assert_rows("SELECT pprof_clear_warnings()", "NULL");
    run(WARNINGS);
    assert_rows("SELECT flat FROM pprof_top('a1')", "1");
    assert_rows(WARNINGS, "a1|cut");
}

TEST(a_glob_names_the_file) {
    write_files();
    assert_rows("SELECT flat FROM pprof_top('b?')", "2");
    assert_rows(WARNINGS, "b?|b1: torn\nb?|b2: worn");
}

TEST(the_files_that_are_read_ahead_do_not_depend_on_threads) {
    write_files();
    const char *warnings[2];
    for (int threads = 1; threads <= 2; threads++) {
        sqlite3 *connection = open_connection(":memory:");
        query_on(connection, format("SELECT pprof_config('threads', %d)", threads));
        query_on(connection, "SELECT format FROM pprof_files('[ab]?') LIMIT 2");
        warnings[threads - 1] = query_on(connection, WARNINGS);
        assert_int_equal(sqlite3_close(connection), SQLITE_OK);
    }
    assert_non_null(strstr(warnings[0], "a1|cut\na2|cut"));
    assert_string_equal(warnings[0], warnings[1]);
}

TEST(a_function_does_not_double_a_warning) {
    write_files();
    assert_rows("SELECT flat FROM pprof_top(pprof_filter('a1', 'focus=f'))", "1");
    assert_rows("SELECT flat FROM pprof_top((SELECT pprof_merge(path) FROM pprof_files('b?')))",
                "2");
    assert_rows(WARNINGS, "a1|cut\nb1|torn\nb2|worn");
    bind_blob(":p", warning_of("own"));
    assert_rows("SELECT flat FROM pprof_top(:p)", "1");
    assert_rows("SELECT source = 'BLOB of ' || length(:p) || ' bytes' FROM pprof_warnings "
                "WHERE message = 'own'",
                "1");
}

static void push_out_the_others(void) {
    for (int i = 0; i < 101; i++) {
        write_file("other", warning_of(format("%*d", i + 1, i)));
        assert_rows("SELECT pprof_error('other')", "NULL");
    }
    assert_rows("SELECT count(*), min(message + 0), max(message + 0) FROM pprof_warnings",
                "100|1|100");
}

TEST(a_cached_report_has_the_warnings_of_all_its_profiles) {
    write_files();
    const char *messages = "SELECT message FROM pprof_warnings WHERE source <> 'other' ORDER BY 1";
    for (int i = 0; i < 2; i++) {
        assert_rows("SELECT DISTINCT runs FROM pprof_compare('a?', 'b?')", "2");
        assert_rows(messages, "cut\ncut\ntorn\nworn");
        push_out_the_others();
        assert_rows("SELECT flat FROM pprof_diff('a1', 'b1')", "1");
        assert_rows(messages, "cut\ntorn");
        push_out_the_others();
    }
}

TEST(the_sandbox_forgets_what_was_said_of_files) {
    write_files();
    assert_rows("SELECT flat FROM pprof_top('a1'); SELECT pprof_config('sandbox', 1)", "1\n1");
    run(WARNINGS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_warning_comes_once_and_the_latest_last),
        SQL_TEST(after_clearing_a_cached_profile_warns_again),
        SQL_TEST(a_glob_names_the_file),
        SQL_TEST(the_files_that_are_read_ahead_do_not_depend_on_threads),
        SQL_TEST(a_function_does_not_double_a_warning),
        SQL_TEST(a_cached_report_has_the_warnings_of_all_its_profiles),
        SQL_TEST(the_sandbox_forgets_what_was_said_of_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
