// pprof_help, pprof_info and pprof_raise.
#include "support/stacks.h"

TEST(help_lists_all_that_is_registered) {
    assert_rows(
        "SELECT name, kind FROM pprof_help WHERE name GLOB 'pprof*' ORDER BY 1",
        query("SELECT name, 'table' FROM pragma_module_list WHERE name GLOB 'pprof*' UNION "
              "SELECT name, 'function' FROM pragma_function_list WHERE name GLOB 'pprof*'"));
}

TEST(a_signature_shows_the_arguments_and_columns) {
    assert_rows("SELECT kind, signature FROM pprof_help WHERE name IN"
                " ('pprof_edges', 'pprof_help', 'pprof_dot', 'focus', 'reverse', 'demangle', "
                "'threads') ORDER BY name",
                "filter option|'demangle[=STYLE]'\n"
                "filter option|'focus=PATTERN'\n"
                "function|pprof_dot(source [, sample_type [, nodes]])\n"
                "table|pprof_edges(profile [, sample_type]) -> caller, callee, value, unit\n"
                "table|pprof_help -> name, kind, signature, summary, example\n"
                "filter option|'reverse'\n"
                "setting|pprof_config('threads' [, value])");
}

// Each on a connection of its own, as some change settings.
TEST(everything_has_a_summary_and_an_example_that_runs) {
    write_file("cpu.pb.gz", read_file("testdata/go-cpu.pb.gz"));
    assert_rows("SELECT name FROM pprof_help WHERE NOT coalesce(summary GLOB '*.' AND "
                "instr(example, name), 0)",
                "");
    for (pp_str examples = pp_cstr(query("SELECT example FROM pprof_help")); examples.len > 0;) {
        const char *example = pp_copy(test_pool(), pp_split(&examples, '\n')).at;
        sqlite3 *connection = open_connection(":memory:");
        if (sqlite3_exec(connection, example, NULL, NULL, NULL) != SQLITE_OK)
            fail_msg("%s: %s", example, sqlite3_errmsg(connection));
        sqlite3_close(connection);
    }
}

TEST(info_has_numbers_and_nulls) {
    bind_blob(":p", proto("1{1:$'cpu' 2:$'ms'} 1{1:$'n'} 2{2:[5 1]} 2{2:[-2 1]} 9:11 10:12 "
                          "11{1:$'wall' 2:$'us'} 12:13 14:$'cpu'"));
    assert_rows("SELECT *, typeof(period) FROM pprof_info(:p)",
                "pprof|11|12|13|wall|us|cpu|ms|3|2|0|integer");
    bind_blob(":p", proto("6:''"));
    assert_rows("SELECT * FROM pprof_info(:p)",
                "pprof|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|0|0");
    assert_rows("SELECT format, warnings, (SELECT count(*) FROM pprof_meta(i.profile) WHERE key = "
                "'warning')"
                " FROM pprof_info('testdata/ark/c32-missing-abc.aspt') AS i",
                "aspt|2|2");
}

TEST(a_total_that_does_not_fit_hides_nothing_else) {
    write_stacks("p", "a " INT64_MAX_TEXT "\nb 1");
    assert_rows("SELECT samples FROM pprof_info('p')", "2");
    assert_error("SELECT total FROM pprof_info('p')", "p: " SUM_OVERFLOWS);
}

TEST(raise_fails_with_just_its_message) {
    assert_error("SELECT pprof_raise('100%s wrong')", "100%s wrong");
    assert_int_equal(sqlite3_exec(db, "SELECT pprof_raise('')", NULL, NULL, NULL), SQLITE_ERROR);
    assert_error("SELECT pprof_raise(42)", "42");
    assert_error("SELECT pprof_raise(x'6100ff')", "a\\x00\\xff");
    bind_text(":long", repeated(PP_STR("line\n"), 10000).at);
    assert_error("SELECT pprof_raise(:long)", repeated(PP_STR("line\n"), 10000).at);
    assert_rows("SELECT pprof_raise(NULL)", "NULL");
}

TEST(raise_is_called_only_for_rows_that_reach_it) {
    run("CREATE TABLE t(x); INSERT INTO t VALUES (1), (2)");
    assert_rows("SELECT pprof_raise('no') FROM t WHERE x > 2", "");
    assert_rows("SELECT x FROM t WHERE x < 3 OR pprof_raise('no')", "1\n2");
    assert_rows("SELECT coalesce(x, pprof_raise('no')) FROM t", "1\n2");
    run("PRAGMA trusted_schema = 0; CREATE VIEW checked AS SELECT pprof_raise('at ' || x) FROM t "
        "WHERE x > 1");
    assert_error("SELECT * FROM checked", "at 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(help_lists_all_that_is_registered),
        SQL_TEST(a_signature_shows_the_arguments_and_columns),
        SQL_TEST(everything_has_a_summary_and_an_example_that_runs),
        SQL_TEST(info_has_numbers_and_nulls),
        SQL_TEST(a_total_that_does_not_fit_hides_nothing_else),
        SQL_TEST(raise_fails_with_just_its_message),
        SQL_TEST(raise_is_called_only_for_rows_that_reach_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
