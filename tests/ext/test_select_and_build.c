// pprof_select and pprof_build, on synthetic profiles.
#include "support/stacks.h"

#define BUILD_USAGE "; call it as pprof_build(stack, value [, type, unit])"

static const char *build(const char *rows) {
    return format("SELECT pprof_build(column1, column2) FROM (VALUES %s)", rows);
}

TEST(each_listed_sample_is_kept_once_in_file_order) {
    write_stacks("p", "a 1\nb 2\na 0\nc 4");
    assert_stacks("pprof_select('p', ' [ 4,1 , 3,\n4 ] ')", "a 1\na 0\nc 4");
    assert_stacks("pprof_select('p', '[]')", "");
    assert_stacks("SELECT pprof_select('p', json_group_array(sample_id)) FROM pprof_samples('p') "
                  "WHERE value > 1",
                  "b 2\nc 4");
    assert_rows("SELECT pprof_select(NULL, '[1]'), pprof_select('p', NULL)", "NULL|NULL");
}

TEST(a_selection_keeps_types_labels_and_drop_frames) {
    write_proto("p", "1{1:$'x'} 1{1:$'y'} 14:$'x' 7:$'g' 2{2:[9 9]}"
                     "2{1:[2 1] 2:[1 2] 3{1:$'k' 2:$'v'}}"
                     "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}");
    assert_rows("SELECT stack, json_array_length(locations), value, sample_values, labels "
                "FROM pprof_samples(pprof_select('p', '[2]'))",
                "f|2|1|[1,2]|{\"k\":\"v\"}");
}

TEST(an_id_that_does_not_exist_is_an_error) {
    write_stacks("p", "a 1\nb 2");
    static const char *const ids[] = {"0", "3", "-1", "18446744073709551617"};
    for (size_t i = 0; i < PP_COUNT(ids); i++)
        assert_error(format("SELECT pprof_select('p', '[1,%s]')", ids[i]),
                     format("p: no sample has id %s; there are 2, numbered from 1", ids[i]));
}

TEST(the_ids_must_be_a_json_array_of_integers) {
    write_stacks("p", "a 1\nb 2");
    static const char *const texts[] = {"",      "1",      "[1",    "[1,]", "[1 2]",
                                        "[1.5]", "[null]", "[[1]]", "[1]2", "[\"1\"]"};
    for (size_t i = 0; i < PP_COUNT(texts); i++)
        assert_error(format("SELECT pprof_select('p', '%s')", texts[i]),
                     format("p: the sample ids must be a JSON array of integers, such as "
                            "json_group_array(sample_id), not '%s'",
                            texts[i]));
    assert_error("SELECT pprof_select('p', 1)",
                 "pprof_select: sample_ids must be a JSON array, such as "
                 "json_group_array(sample_id); call it as pprof_select(source, sample_ids)");
}

TEST(rows_become_samples_as_lines_of_folded_text_do) {
    assert_stacks(build("('a;b c', 1), ('', 2), (' a;;b c ', 4.0), (404, '-8')"),
                  "a;b c 5\n 2\n404 -8");
}

TEST(the_type_is_samples_unless_one_is_given) {
    const char *types = "SELECT type, unit, total FROM pprof_sample_types((SELECT pprof_build";
    assert_rows(format("%s('a', 3)))", types), "samples|count|3");
    assert_rows(format("%s('a', 3, 'disk', 'bytes')))", types), "disk|bytes|3");
}

TEST(rows_with_a_null_are_skipped) {
    assert_stacks(build("(NULL, 1), ('a', NULL), ('b', 2)"), "b 2");
    assert_rows(build("(NULL, 1)"), "NULL");
    assert_rows("SELECT pprof_build('a', 1) WHERE 0", "NULL");
}

TEST(a_real_profile_rebuilt_from_its_stacks_has_the_same_top) {
    assert_rows("SELECT name, flat, cum, unit FROM pprof_top((SELECT pprof_build(stack, value, "
                "'cpu', unit) FROM pprof_samples('testdata/go-cpu.pb.gz')))",
                query("SELECT name, flat, cum, unit FROM pprof_top('testdata/go-cpu.pb.gz')"));
}

TEST(nothing_is_rounded_wrapped_or_mixed_in_silence) {
    const char *not_whole = "pprof_build: a value must be a whole number, so scale it to a finer "
                            "unit or round it" BUILD_USAGE;
    assert_error(build("('a', 1), ('a', 0.5)"), not_whole);
    assert_error(build("('a', 'many')"), not_whole);
    assert_error(build("('a', 1e19)"), not_whole);
    assert_error(build("('a', " INT64_MAX_TEXT "), ('a', 1)"), "pprof_build: " SUM_OVERFLOWS);
    assert_error("SELECT pprof_build('a', 1, 'cpu')",
                 "pprof_build: the type and the unit must both be text" BUILD_USAGE);
    const char *mixed = "pprof_build: every row must have the same type and unit" BUILD_USAGE;
    assert_error("SELECT pprof_build('a', 1, 't', column1) FROM (VALUES ('ms'), ('s'))", mixed);
    assert_error("SELECT pprof_build('a', 1, column1, 's') FROM (VALUES ('x'), ('y'))", mixed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_listed_sample_is_kept_once_in_file_order),
        SQL_TEST(a_selection_keeps_types_labels_and_drop_frames),
        SQL_TEST(an_id_that_does_not_exist_is_an_error),
        SQL_TEST(the_ids_must_be_a_json_array_of_integers),
        SQL_TEST(rows_become_samples_as_lines_of_folded_text_do),
        SQL_TEST(the_type_is_samples_unless_one_is_given),
        SQL_TEST(rows_with_a_null_are_skipped),
        SQL_TEST(a_real_profile_rebuilt_from_its_stacks_has_the_same_top),
        SQL_TEST(nothing_is_rounded_wrapped_or_mixed_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
