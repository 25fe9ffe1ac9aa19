// pprof_runs, and the options of all the tables of runs. The profiles are synthetic, but for those
// in testdata.
#include "support/stacks.h"
#include "support/store.h"

#define FRAMES "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}"
#define MS "1{1:$'cpu' 2:$'ms'}" FRAMES

TEST(runs_come_by_time_if_all_have_one_and_in_the_finest_unit) {
    write_proto("a", MS "9:30 2{1:1 2:1} 2{1:2 2:-3}");
    write_proto("b", "1{1:$'cpu' 2:$'us'}" FRAMES "9:10 2{1:1 2:5}");
    write_proto("c", MS "9:10");
    write_proto("untimed", MS "2{1:2 2:7}");
    assert_rows("SELECT * FROM pprof_runs('?')", "1|b|10|5|us\n2|c|10|0|us\n3|a|30|-2000|us");
    assert_rows("SELECT * FROM pprof_runs(json_array('a', 'untimed', 'c'))",
                "1|a|30|-2|ms\n2|untimed|NULL|7|ms\n3|c|10|0|ms");
    assert_rows("SELECT * FROM pprof_runs('a')", "1|a|30|-2|ms");
    write_proto("d", "1{1:$'cpu' 2:$'bytes'}");
    assert_error("SELECT * FROM pprof_runs('[ad]')",
                 "d: the unit of sample type 'cpu' is 'bytes' here, but 'ms' in another profile");
    write_proto("d", MS "2{2:" INT64_MAX_TEXT "} 2{2:1}");
    assert_error("SELECT * FROM pprof_runs('[ad]')", "d: " SUM_OVERFLOWS);
}

TEST(in_one_profile_a_run_is_a_value_of_the_label) {
    write_proto("p", MS "2{1:1 2:1 3{1:$'run' 3:10}} 2{1:2 2:2 3{1:$'run' 2:$'9'}}"
                        "2{1:2 2:4 3{1:$'run' 3:10}}");
    assert_rows("SELECT run, source, total FROM pprof_runs('p')", "1|9|2\n2|10|5");
    assert_rows("SELECT source, total FROM pprof_runs('p', NULL, '[\"focus=f\"]')", "10|1");
    write_proto("p", MS "2{2:1 3{1:$'run' 3:10}} 2{2:2}");
    assert_non_null(strstr(query("SELECT * FROM pprof_runs('p')"),
                           "error: p: only some samples have the label 'run'"));
}

#define TOTALS(source, options)                                                                    \
    "SELECT group_concat(total) FROM pprof_runs(" source ", NULL, json_array(" options "))"

// The third run has no labels. The others have a sample at their start, and one 10 ns later.
static void store_timed_runs(void) {
    run(CREATE_STORE);
    for (int i = 1; i <= 4; i++) {
        write_proto(format("run%d", i),
                    i == 3 ? MS "9:3 2{1:1 2:3}"
                           : format(MS "9:%d 2{1:1 2:%d 3{1:$'timestamp' 3:%d} 3{1:$'k' 3:1}}"
                                       "2{1:2 2:%d 3{1:$'timestamp' 3:%d}}",
                                    i, i, 100 * i, 10 * i, 100 * i + 10));
        run(format("INSERT INTO p(profile) VALUES ('run%d')", i));
    }
}

TEST(options_apply_to_each_run_alone_even_in_a_store) {
    store_timed_runs();
    const char *const cases[][2] = {
        {"'focus=g'", "10,20,0,40"},          {"'tagfocus=k=1'", "1,2,0,4"},
        {"'tagignore=k=1'", "10,20,3,40"},    {"'between=,5e-9'", "1,2,0,4"},
        {"'taghide=.', 'sum'", "11,22,3,44"}, {"'tagfocus=none=1'", "0,0,0,0"}};
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_rows(format(TOTALS("'run?'", "%s"), cases[i][0]), cases[i][1]);
        assert_rows(format(TOTALS(WHOLE_STORE, "%s"), cases[i][0]), cases[i][1]);
    }
    assert_error(TOTALS("'run?'", "'focus'"), "run1: write the option as 'focus=PATTERN'");
    assert_error(
        TOTALS("'run?'", "1"),
        "run?: filter_options must be a JSON array of text, such as json_array('focus=main')");
}

// In each run alone, the number without a unit has that of the other.
TEST(a_range_takes_no_unit_from_another_run_of_a_store) {
    run(CREATE_STORE);
    for (int i = 0; i < 12; i++) {
        write_proto("run", format(MS "2{1:1 2:1 3{1:$'k' 3:5}} 2{1:2 2:2 3{1:$'k' 3:5 4:$'%s'}}",
                                  i < 6 ? "ms" : "s"));
        bind_blob(":run", query_bytes("SELECT pprof_filter('run')"));
        run("INSERT INTO p(profile) VALUES (:run)");
    }
    assert_rows(TOTALS(WHOLE_STORE, "'tagfocus=1s:'"), "0,0,0,0,0,0,3,3,3,3,3,3");
    assert_rows(TOTALS(WHOLE_STORE, "'tagignore=k=1s:'"), "3,3,3,3,3,3,0,0,0,0,0,0");
    assert_rows(TOTALS(WHOLE_STORE, "'tagfocus=k=.', 'focus=g'"), "2,2,2,2,2,2,2,2,2,2,2,2");
}

TEST(sample_index_sets_the_default_type_of_runs) {
    const char *runs = "'testdata/runs/main/*', 'testdata/runs/branch/*'";
    assert_rows(format("SELECT DISTINCT unit, sample_type"
                       " FROM pprof_compare(%s, NULL, NULL, '[\"sample_index=0\"]')",
                       runs),
                "count|samples");
    assert_rows("SELECT DISTINCT unit FROM pprof_runs('testdata/runs/main/*', 'cpu',"
                " '[\"sample_index=0\"]')",
                "nanoseconds");
}

TEST(a_users_own_column_may_be_called_options) {
    assert_rows("SELECT DISTINCT options FROM (SELECT '-O2' AS options),"
                " pprof_compare('testdata/runs/main/*', 'testdata/runs/branch/*')",
                "-O2");
}

#define OPTIONS "'hide=^regexp', 'ignore=search'"

static void store_filtered(void) {
    run(CREATE_STORE "CREATE VIRTUAL TABLE kept USING pprof_store;"
                     "INSERT INTO p(profile, name) SELECT path, path"
                     " FROM pprof_files('testdata/runs/*/*.pb.gz');"
                     "INSERT INTO kept(profile, name) SELECT pprof_filter(profile, " OPTIONS "),"
                     " name FROM p");
}

static const char *runs_of(const char *store, const char *side) {
    return format("(SELECT json_group_array(profile) FROM %s WHERE name GLOB '*%s*')", store, side);
}

static const char *verdicts_on(const char *store, const char *options) {
    const char *sides = format("%s, %s", runs_of(store, "main"), runs_of(store, "branch"));
    return query(format("SELECT run, name, mean, p FROM pprof_changes(%s, NULL, %s);"
                        "SELECT * FROM pprof_causes(%s, NULL, %s);"
                        "SELECT * FROM pprof_compare(%s, NULL, NULL, %s)",
                        runs_of(store, ""), options, sides, options, sides, options));
}

TEST(options_give_the_verdicts_of_the_filtered_runs) {
    store_filtered();
    const char *expected = verdicts_on("kept", "NULL");
    assert_true(pp_starts_with(pp_cstr(expected), PP_STR("6|main.validateCoupon|")));
    assert_string_equal(verdicts_on("p", "json_array(" OPTIONS ")"), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(runs_come_by_time_if_all_have_one_and_in_the_finest_unit),
        SQL_TEST(in_one_profile_a_run_is_a_value_of_the_label),
        SQL_TEST(options_apply_to_each_run_alone_even_in_a_store),
        SQL_TEST(a_range_takes_no_unit_from_another_run_of_a_store),
        SQL_TEST(sample_index_sets_the_default_type_of_runs),
        SQL_TEST(a_users_own_column_may_be_called_options),
        SQL_TEST(options_give_the_verdicts_of_the_filtered_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
