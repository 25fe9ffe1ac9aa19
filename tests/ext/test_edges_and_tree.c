// pprof_edges and pprof_tree, on synthetic profiles.
#include "support/stacks.h"

// The stack main;outer;inner;malloc, with inner inlined into outer, and malloc dropped.
static const char inlined[] =
    "1{1:$'objects' 2:$'count'} 1{1:$'space' 2:$'bytes'} 2{1:[3 2 1] 2:[2 64]} 7:$'malloc'"
    "4{1:1 4{1:1}} 4{1:2 4{1:3} 4{1:2}} 4{1:3 4{1:4}}"
    "5{1:1 2:$'main'} 5{1:2 2:$'outer'} 5{1:3 2:$'inner'} 5{1:4 2:$'malloc'}";

TEST(a_pair_counts_once_per_sample_and_self_calls_never) {
    write_stacks("p", "a;b;a;b;b 5\na;b 2\na;a 9");
    assert_rows("SELECT * FROM pprof_edges('p')", "a|b|7|count\nb|a|5|count");
}

TEST(edges_are_ordered_by_size_then_caller_then_callee) {
    write_stacks("p", "z;y 3\nb;z 3\nb;c -3\nq;r -4\nB;z 3\ngone;x 1\ngone;x -1\nzero;x 0");
    assert_rows("SELECT caller, callee, value FROM pprof_edges('p')",
                "q|r|-4\nB|z|3\nb|c|-3\nb|z|3\nz|y|3");
}

TEST(edges_are_found_by_either_end) {
    write_stacks("p", "a;b;c 1\nd;b;e 2");
    assert_rows("SELECT caller FROM pprof_edges('p') WHERE callee = 'b'", "d\na");
    assert_rows("SELECT callee FROM pprof_edges('p') WHERE caller = 'b'", "e\nc");
}

TEST(both_see_frames_of_the_chosen_type) {
    write_proto("p", inlined);
    assert_rows("SELECT * FROM pprof_edges('p')", "main|outer|64|bytes\nouter|inner|64|bytes");
    assert_rows("SELECT value, unit FROM pprof_edges('p', 'objects')", "2|count\n2|count");
    assert_rows("SELECT name, flat, cum, unit FROM pprof_tree('p', 0)",
                "all|0|2|count\nmain|0|2|count\nouter|0|2|count\ninner|2|2|count");
}

TEST(the_tree_is_depth_first_with_children_in_name_order) {
    write_stacks("p", "m;z 1\nm;b;m 2\n 4\nm;b 8\nZ 16\nm;z 32\nm;unseen 0");
    assert_rows("SELECT * FROM pprof_tree('p')", "1|NULL|0|all|4|63|count\n"
                                                 "2|1|1|Z|16|16|count\n"
                                                 "3|1|1|m|0|43|count\n"
                                                 "4|3|2|b|8|10|count\n"
                                                 "5|4|3|m|2|2|count\n"
                                                 "6|3|2|z|33|33|count");
    assert_rows("SELECT name FROM pprof_tree('p') WHERE parent_id = 3", "b\nz");
    assert_rows("SELECT p.name FROM pprof_tree('p') c JOIN pprof_tree('p') p "
                "ON p.node_id = c.parent_id WHERE c.name = 'm' ORDER BY c.node_id",
                "all\nb");
}

TEST(a_node_stays_when_its_samples_cancel) {
    write_stacks("p", "a 1\na -1");
    assert_rows("SELECT name, cum FROM pprof_tree('p')", "all|0\na|0");
}

TEST(no_samples_leave_the_root_and_null_leaves_nothing) {
    write_stacks("p", "");
    assert_rows("SELECT * FROM pprof_tree('p')", "1|NULL|0|all|0|0|count");
    assert_rows("SELECT * FROM pprof_edges('p')", "");
    assert_rows("SELECT * FROM pprof_tree(NULL)", "");
    assert_rows("SELECT * FROM pprof_edges(NULL)", "");
}

TEST(only_a_final_sum_can_overflow) {
    write_stacks("over", "a;b " INT64_MAX_TEXT "\na;b;c 1");
    assert_error("SELECT * FROM pprof_edges('over')", "over: " SUM_OVERFLOWS);
    assert_error("SELECT * FROM pprof_tree('over')", "over: " SUM_OVERFLOWS);
    write_stacks("back", "a;b " INT64_MAX_TEXT "\na;b 1\na;b -1");
    assert_rows("SELECT value FROM pprof_edges('back')", INT64_MAX_TEXT);
    assert_rows("SELECT cum FROM pprof_tree('back') WHERE depth = 0", INT64_MAX_TEXT);
}

TEST(a_very_deep_stack_needs_no_recursion) {
    write_stacks("p", format("%sc 1", repeated(PP_STR("a;b;"), 50000).at));
    assert_rows("SELECT count(*), max(depth), sum(flat) FROM pprof_tree('p')", "100002|100001|1");
    assert_rows("SELECT caller, callee FROM pprof_edges('p')", "a|b\nb|a\nb|c");
}

TEST(a_real_tree_agrees_with_its_samples) {
    assert_rows("WITH RECURSIVE paths(id, stack, flat) AS (SELECT 1, '', 0 UNION ALL "
                "SELECT node_id, ltrim(stack || ';' || name, ';'), t.flat FROM paths "
                "JOIN pprof_tree('testdata/go-cpu.pb.gz') t ON parent_id = id) "
                "SELECT stack, flat FROM paths WHERE flat ORDER BY 1",
                query("SELECT stack, sum(value) FROM pprof_samples('testdata/go-cpu.pb.gz') "
                      "GROUP BY 1 ORDER BY 1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_pair_counts_once_per_sample_and_self_calls_never),
        SQL_TEST(edges_are_ordered_by_size_then_caller_then_callee),
        SQL_TEST(edges_are_found_by_either_end),
        SQL_TEST(both_see_frames_of_the_chosen_type),
        SQL_TEST(the_tree_is_depth_first_with_children_in_name_order),
        SQL_TEST(a_node_stays_when_its_samples_cancel),
        SQL_TEST(no_samples_leave_the_root_and_null_leaves_nothing),
        SQL_TEST(only_a_final_sum_can_overflow),
        SQL_TEST(a_very_deep_stack_needs_no_recursion),
        SQL_TEST(a_real_tree_agrees_with_its_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
