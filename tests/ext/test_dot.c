// pprof_dot, as text. `make test-dot` gives it to Graphviz.
#include "support/stacks.h"

// A line for each node and edge, up to the end of its label, with a mark if it is dashed.
static const char *outline(const char *arguments) {
    pp_buffer out = pp_buffer_in(test_pool());
    for (pp_str dot = query_bytes(format("SELECT pprof_dot(%s)", arguments)); dot.len > 0;) {
        pp_str line = pp_skip_space(pp_split(&dot, '\n'));
        bool is_dashed = pp_contains(line, PP_STR("style=dashed"));
        pp_str start = pp_split(&line, '[');
        if (!pp_starts_with(start, PP_STR("n")) || pp_starts_with(start, PP_STR("node")))
            continue;
        pp_take_prefix(&line, PP_STR("label=\""));
        pp_put(&out, start);
        pp_put(&out, pp_skip_space(pp_slice(line, 0, pp_find(line, PP_STR("\" ")))));
        pp_put(&out, pp_cstr(is_dashed ? " dashed\n" : "\n"));
    }
    return pp_copy(test_pool(), pp_contents(&out)).at;
}

TEST(edges_pass_through_what_is_left_out) {
    bind_stacks(":p", "m;x;a 1\nm;y;a 2\nm;a;a 4\nm;a;z;a 1\nm 2");
    assert_string_equal(outline(":p, NULL, 2"), "n1 m\\nflat 2 (20.0%)\\ncum 10 (100.0%)\n"
                                                "n2 a\\nflat 8 (80.0%)\\ncum 8 (80.0%)\n"
                                                "n1 -> n2 5\n"
                                                "n1 -> n2 3 dashed\n");
    assert_null(strstr(outline(":p"), "dashed"));
    bind_stacks(":p", "m;x;a 1\nm;a 1000");
    assert_null(strstr(outline(":p, NULL, 2"), "dashed"));
}

TEST(the_largest_flat_has_the_largest_letters) {
    bind_stacks(":p", "m;a 4\nm;b 1");
    assert_rows(
        "SELECT pprof_dot(:p) GLOB '*\"m\" fontsize=9 *\"a\" fontsize=26 *\"b\" fontsize=18 *'",
        "1");
}

TEST(names_stay_text) {
    bind_stacks(":p", "a\"]\\N&<\x1b 1");
    assert_string_equal(outline(":p"),
                        "n1 a\\\"]\\\\N&amp;<\\\\x1b\\nflat 1 (100.0%)\\ncum 1 (100.0%)\n");
}

TEST(a_long_name_is_wrapped_and_loses_its_middle) {
    bind_stacks(
        ":p", format("example.com/some/package.(*Type).%s.End 1", repeated(PP_STR("x"), 20000).at));
    const char *row = repeated(PP_STR("x"), 24).at;
    assert_string_equal(
        outline(":p"),
        format("n1 example.com/some/package.\\n(*Type).\\n%sxxxxxxxx\\n\u2026%sxxxx.End"
               "\\nflat 1 (100.0%%)\\ncum 1 (100.0%%)\n",
               row, row));
    assert_rows("SELECT length(pprof_dot(:p)) < 2000", "1");
}

TEST(a_dense_graph_keeps_its_heaviest_edges_and_says_so) {
    run("CREATE TABLE dense AS WITH RECURSIVE n(i) AS (VALUES (0) UNION SELECT i + 1 FROM n LIMIT "
        "100)"
        " SELECT pprof_build(printf('f%d;f%d', i / 10, i % 10), i) AS p FROM n");
    assert_rows(
        "SELECT pprof_dot(p, 0, 10) GLOB '*10 of 10 functions, 40 of 90 edges*',"
        " pprof_dot(p, 0, 10) GLOB '*\" 98\"*', pprof_dot(p, 0, 10) GLOB '*\" 1\"*' FROM dense",
        "1|1|0");
}

TEST(nothing_to_draw_and_wrong_arguments) {
    bind_stacks(":p", "");
    assert_string_equal(outline(":p"), "");
    assert_rows("SELECT pprof_dot(NULL)", "NULL");
    assert_error("SELECT pprof_dot(:p, NULL, 0)",
                 "pprof_dot: nodes must be a whole number above 0; call it as pprof_dot(source [, "
                 "sample_type [, nodes]])");
    assert_error("SELECT pprof_dot('testdata/go-cpu.pb.gz', 'x')",
                 "testdata/go-cpu.pb.gz: no sample type 'x'; it has samples, cpu");
}

#define ALONE "\\nflat 1 (100.0%)\\ncum 1 (100.0%)\n"

TEST(characters_that_xml_forbids_or_discourages_are_spelled_out) {
    bind_stacks(":p", "a\x7f\xc2\x85\xef\xbf\xbe\xef\xbf\xbf\u00e9 1");
    assert_string_equal(outline(":p"), "n1 a\\\\x7f\\\\u0085\\\\ufffe\\\\uffff\u00e9" ALONE);
}

TEST(a_line_ends_neither_in_a_character_nor_between_colons) {
    const char *ten = repeated(PP_STR("\u4e16"), 10).at; // 30 of a line's 32 bytes
    bind_stacks(":p", format("%s 1", repeated(pp_cstr(ten), 5).at));
    assert_string_equal(outline(":p"),
                        format("n1 %s\\n%s\\n%s\\n\u2026%s%s", ten, ten, ten, ten, ALONE));
    bind_stacks(":p", "outer::a_name_that_ends_at_byte::f 1");
    assert_string_equal(outline(":p"), "n1 outer::\\na_name_that_ends_at_byte::f" ALONE);
}

// Graphviz's colours start with the hue.
TEST(what_is_negative_is_blue) {
    bind_stacks(":p", "up 3\ndown -1");
    assert_rows("SELECT d GLOB '*tooltip=\"up\" fontsize=?? color=\"0.03 *',"
                " d GLOB '*tooltip=\"down\" fontsize=?? color=\"0.6 *'"
                " FROM (SELECT pprof_dot(:p) AS d)",
                "1|1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(edges_pass_through_what_is_left_out),
        SQL_TEST(the_largest_flat_has_the_largest_letters),
        SQL_TEST(names_stay_text),
        SQL_TEST(a_long_name_is_wrapped_and_loses_its_middle),
        SQL_TEST(a_dense_graph_keeps_its_heaviest_edges_and_says_so),
        SQL_TEST(nothing_to_draw_and_wrong_arguments),
        SQL_TEST(characters_that_xml_forbids_or_discourages_are_spelled_out),
        SQL_TEST(a_line_ends_neither_in_a_character_nor_between_colons),
        SQL_TEST(what_is_negative_is_blue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
