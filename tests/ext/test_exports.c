// pprof_encode and pprof_folded.
#include "support/stacks.h"

TEST(encoding_a_real_profile_loses_no_row) {
    static const char *const files[] = {"go-heap-after", "cpp-gperftools-cpu", "node-wall-labels"};
    static const char *const tables[] = {"samples", "locations", "functions", "sample_types",
                                         "meta",    "lines",     "mappings",  "labels"};
    for (size_t i = 0; i < PP_COUNT(files); i++) {
        bind_text(":p", format("testdata/%s.pb.gz", files[i]));
        for (size_t t = 0; t < PP_COUNT(tables); t++)
            assert_rows(format("SELECT * FROM pprof_%s(pprof_encode(:p))", tables[t]),
                        query(format("SELECT * FROM pprof_%s(:p)", tables[t])));
    }
}

TEST(warnings_survive_every_function_and_do_not_pile_up) {
    write_proto("p", "1{1:$'n'} 13:$'note' 13:$'sqlite-pprof warning: cut off' 7:$'('");
    static const char *const made[] = {"'p'", "pprof_encode('p')", "pprof_filter('p', 'reverse')",
                                       "pprof_select('p', '[]')"};
    for (size_t i = 0; i < PP_COUNT(made); i++)
        assert_rows(format("SELECT key, substr(value, 1, 11) FROM pprof_meta(%s) WHERE key IN "
                           "('comment', 'warning')",
                           made[i]),
                    "comment|note\nwarning|cut off\nwarning|drop_frames");
    assert_rows("SELECT count(*) FROM pprof_meta((SELECT pprof_merge('p'))) WHERE key = 'warning' "
                "AND value = 'p: cut off'",
                "1");
    assert_rows("SELECT pprof_encode(pprof_encode('p')) = pprof_encode('p')", "1");
}

TEST(a_comment_of_any_format_that_is_marked_as_a_warning_is_one) {
    write_file("a", PP_STR("{\"name\":\"sqlite-pprof warning: cut off\",\"exporter\":\"note\","
                           "\"shared\":{\"frames\":[]},\"profiles\":[{\"type\":\"sampled\","
                           "\"unit\":\"none\",\"samples\":[],\"weights\":[]}]}"));
    static const char *const sources[] = {"'a'", "pprof_encode('a')"};
    for (size_t i = 0; i < PP_COUNT(sources); i++)
        assert_rows(
            format("SELECT * FROM pprof_meta(%s) WHERE key IN ('comment', 'warning')", sources[i]),
            "comment|note\nwarning|cut off");
}

#define SYSTEM_NAMES(source) "SELECT name, system_name FROM pprof_functions(" source ") ORDER BY 1"

TEST(a_converted_name_that_pprof_would_shorten_is_exported_without_a_system_name) {
    write_file("a", PP_STR("<module> (a.py:1);a::f(int);a::g;f (b.py:2) 1\n"));
    const char *expected = "<module> (a.py:1)|<?>\na::f(int)|<?>\na::g|a::g\nf (b.py:2)|f (b.py:2)";
    assert_rows(SYSTEM_NAMES("pprof_encode('a')"), expected);
    assert_rows(SYSTEM_NAMES("pprof_encode(pprof_filter('a'))"), expected);
    assert_rows(SYSTEM_NAMES("(SELECT pprof_build(stack, value) FROM pprof_samples('a'))"),
                expected);
    write_proto("b", "1{1:1 2:2} 2{1:[1] 2:[1]} 4{1:1 4{1:1}} 5{1:1 2:3 3:3} 6:'' 6:'samples' "
                     "6:'count' 6:'z<T>'");
    assert_rows(SYSTEM_NAMES("pprof_encode('[ab]')"), format("%s\nz<T>|z<T>", expected));
}

TEST(only_encode_compresses) {
    write_stacks("p", "a 1");
    assert_rows("SELECT typeof(e), hex(substr(e, 1, 3)) FROM (SELECT pprof_encode('p') e)",
                "blob|1F8B08");
    assert_rows("SELECT hex(substr(pprof_merge('p'), 1, 1))", "0A");
    assert_rows("SELECT pprof_encode(NULL), pprof_folded(NULL)", "NULL|NULL");
}

TEST(folded_text_has_a_sorted_line_for_each_stack_with_a_sum) {
    write_stacks("p", "b;a 1\nb 2\n 4\nb;a 8\ngone 3\nzero 0\ngone -3\nB -5");
    assert_rows("SELECT pprof_folded('p')", "<empty> 4\nB -5\nb 2\nb;a 9\n");
    write_stacks("none", "");
    assert_rows("SELECT quote(pprof_folded('none'))", "''");
}

TEST(names_that_are_spelled_alike_share_a_line) {
    write_proto("p", "1{} 2{1:[1] 2:[1]} 2{1:[2] 2:[2]} 2{1:[3] 2:[4]} 4{1:1 4{1:1}} 4{1:2 4{1:2}}"
                     "4{1:3 4{1:3}} 5{1:1 2:$'a;b\\x0dc'} 5{1:2 2:$'a:b\\x0ac'} 5{1:3 2:$'\\xff'}");
    assert_rows("SELECT pprof_folded('p')", "\\xff 4\na:b c 3\n");
}

TEST(folded_text_shows_frames_of_the_chosen_type) {
    write_proto("p", "1{1:$'x'} 1{1:$'y'} 2{1:[2 1] 2:[1 2]} 7:$'h' 4{1:1 4{1:2} 4{1:1}}"
                     "4{1:2 4{1:3}} 5{1:1 2:$'f'} 5{1:2 2:$'g'} 5{1:3 2:$'h'}");
    assert_rows("SELECT pprof_folded('p'), pprof_folded('p', 'x'), pprof_folded('p', 0), "
                "pprof_folded('p', NULL)",
                "f;g 2\n|f;g 1\n|f;g 1\n|f;g 2\n");
    assert_error("SELECT pprof_folded('p', 'z')", "p: no sample type 'z'; it has x, y");
}

TEST(a_long_name_that_many_samples_share_is_spelled_once) {
    pp_str samples = repeated(proto("2{1:[1] 2:[1]}"), 200000);
    const char *name = repeated(PP_STR("f"), 4 << 20).at;
    write_file("p", joined(samples, proto(format("1{} 4{1:1 4{1:1}} 5{1:1 2:$'%s'}", name))));
    assert_rows("SELECT ltrim(pprof_folded('p'), 'f')", " 200000\n");
}

TEST(a_line_that_overflows_is_an_error) {
    write_stacks("p", "a " INT64_MAX_TEXT "\na 1");
    assert_error("SELECT pprof_folded('p')", "p: " SUM_OVERFLOWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(encoding_a_real_profile_loses_no_row),
        SQL_TEST(warnings_survive_every_function_and_do_not_pile_up),
        SQL_TEST(a_comment_of_any_format_that_is_marked_as_a_warning_is_one),
        SQL_TEST(a_converted_name_that_pprof_would_shorten_is_exported_without_a_system_name),
        SQL_TEST(only_encode_compresses),
        SQL_TEST(folded_text_has_a_sorted_line_for_each_stack_with_a_sum),
        SQL_TEST(names_that_are_spelled_alike_share_a_line),
        SQL_TEST(folded_text_shows_frames_of_the_chosen_type),
        SQL_TEST(a_long_name_that_many_samples_share_is_spelled_once),
        SQL_TEST(a_line_that_overflows_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
