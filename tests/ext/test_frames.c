// pprof_frames, and drop_frames, on synthetic profiles.
#include "support/stacks.h"

TEST(inlined_calls_are_frames_of_their_own) {
    bind_blob(":p", proto("1{1:$'cpu' 2:$'ms'} 2{1:[7 8] 2:5} 2{2:1} 2{1:9 2:0}"
                          "3{1:1 5:$'/bin/app'} 4{1:7 2:1 3:16 4{1:1 2:11} 4{1:2 2:22}}"
                          "4{1:8 4{1:1 2:33}} 4{1:9 2:1 3:32}"
                          "5{1:1 2:$'walk' 4:$'w.c'} 5{1:2 2:$'visit'}"));
    assert_rows("SELECT * FROM pprof_frames(:p)", "1|0|walk|w.c|11|5|ms|1|1|7|1|/bin/app|16\n"
                                                  "1|1|visit||22|5|ms|0|0|7|2|/bin/app|16\n"
                                                  "1|2|walk|w.c|33|5|ms|0|0|8|1||0\n"
                                                  "3|0|[app]||0|0|ms|0|0|9|NULL|/bin/app|32");
}

TEST(every_frame_has_a_name) {
    bind_blob(":p", proto("1{} 2{1:[1 2 3 4 5] 2:1} 3{1:1 5:$'/lib/libc.so'} 3{1:2}"
                          "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 2:1 4{1:3}} 4{1:4 2:2} 4{1:5}"
                          "5{1:1 2:$'name' 3:$'_Z4name'} 5{1:2 3:$'_Z6system'} 5{1:3}"));
    assert_rows("SELECT name FROM pprof_frames(:p)",
                "name\n_Z6system\n[libc.so]\n<unknown>\n<unknown>");
}

TEST(frames_that_are_not_recursive_add_up_to_cum) {
    bind_stacks(":p", "a;b;a;b;a 1\nb;b 10\na 100");
    assert_rows("SELECT name, sum(value) FROM pprof_frames(:p) WHERE NOT is_recursive GROUP BY 1",
                "a|101\nb|11");
    assert_rows("SELECT position FROM pprof_frames(:p) WHERE sample_id = 1 AND NOT is_recursive",
                "3\n4");
}

// Binds :p to one stack, root first, of locations that each have the names in one of `locations`,
// outermost first and joined by '+'.
static void bind_stack(const char *locations, const char *drop, const char *keep) {
    const char *notation = format("1{} 7:$'%s' 8:$'%s'", drop, keep);
    const char *ids = "";
    int function = 0;
    for (pp_str rest = pp_cstr(locations); rest.len > 0;) {
        const char *lines = "";
        for (pp_str names = pp_split(&rest, ';'); names.len > 0;) {
            pp_str name = pp_split(&names, '+');
            function++;
            notation = format("%s 5{1:%d 2:$'%.*s'}", notation, function, (int)name.len, name.at);
            lines = format("4{1:%d} %s", function, lines);
        }
        notation = format("%s 4{1:%d %s}", notation, function, lines);
        ids = format("%d %s", function, ids);
    }
    bind_blob(":p", proto(format("%s 2{1:[%s] 2:1}", notation, ids)));
}

static const char *shown(const char *locations, const char *drop, const char *keep) {
    bind_stack(locations, drop, keep);
    return query("SELECT stack FROM pprof_samples(:p)");
}

TEST(a_dropped_function_goes_with_all_that_it_calls) {
    assert_string_equal(shown("main;work;malloc;lock", "malloc", ""), "main;work");
    assert_string_equal(shown("main;new;work;malloc", "malloc|new", ""), "main");
    assert_string_equal(shown("main;work+malloc+lock;wait", "malloc", ""), "main;work");
    assert_string_equal(shown("main;malloc+lock;wait", "malloc", ""), "main");
}

TEST(dropped_functions_at_the_root_stay) {
    assert_string_equal(shown("start;start;main;start;work", "start", ""), "start;start;main");
    assert_string_equal(shown("start;start", "start", ""), "start;start");
}

TEST(patterns_match_whole_names) {
    assert_string_equal(shown("main;xmalloc;malloc2", "malloc", ""), "main;xmalloc;malloc2");
    assert_string_equal(shown("main;tc_keep;tc_new", "tc_.*", "tc_keep"), "main;tc_keep");
    assert_string_equal(shown("main;tc_keeper", "tc_.*", "tc_keep"), "main");
    assert_string_equal(shown("main;work", "", "main"), "main;work");
}

TEST(names_are_cut_before_they_are_matched) {
    assert_string_equal(shown("main;.alloc(int)", "alloc", ""), "main");
    assert_string_equal(shown("main;F::operator()(int)", "F::operator\\(\\)", ""), "main");
    assert_string_equal(
        shown("main;(anonymous namespace)::f(int)", "\\(anonymous namespace\\)::f", ""), "main");
}

TEST(ids_show_what_names_leave_out) {
    bind_stack("main;malloc", "malloc", "");
    assert_rows("SELECT locations, leaf_location_id, leaf FROM pprof_samples(:p)", "[2,1]|2|main");
    assert_rows("SELECT position, name FROM pprof_frames(:p)", "0|main");
    assert_rows("SELECT name, flat FROM pprof_top(:p)", "main|1");
}

TEST(a_pattern_that_does_not_compile_is_a_warning) {
    assert_string_equal(shown("main;malloc", "malloc|(", ""), "main;malloc");
    assert_rows("SELECT value LIKE 'drop_frames is ignored: %' FROM pprof_meta(:p) "
                "WHERE key = 'warning'",
                "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(inlined_calls_are_frames_of_their_own),
        SQL_TEST(every_frame_has_a_name),
        SQL_TEST(frames_that_are_not_recursive_add_up_to_cum),
        SQL_TEST(a_dropped_function_goes_with_all_that_it_calls),
        SQL_TEST(dropped_functions_at_the_root_stay),
        SQL_TEST(patterns_match_whole_names),
        SQL_TEST(names_are_cut_before_they_are_matched),
        SQL_TEST(ids_show_what_names_leave_out),
        SQL_TEST(a_pattern_that_does_not_compile_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
