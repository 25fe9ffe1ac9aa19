// Failed allocations in the tables and functions of docs/analysis.md.
#include "hardening/faults/failing.h"
#include "support/stacks.h"

#define HEAD                                                                                       \
    "4{1:1 4{1:1 2:2}} 4{1:2 4{1:2 2:3}} 5{1:1 2:$'f' 4:$'x/a.c' 5:1} 5{1:2 2:$'g' 4:$'b.c'}"

static void write_runs(void) {
    write_proto("run1", "1{1:$'cpu' 2:$'s'}" HEAD
                        "2{1:[1 2] 2:1 3{1:$'run' 2:$'\\xff'}} 2{1:2 2:2 3{1:$'run' 3:2}}");
    write_proto("run2", "1{1:$'cpu' 2:$'ms'}" HEAD "2{1:[2 1] 2:5 3{1:$'k' 3:7}} 2{1:1 2:6}");
}

TEST(comparing) {
    write_runs();
    survives("SELECT * FROM pprof_compare('run1', 'run*')");
    still_refuses("SELECT * FROM pprof_compare('run*', 'run2')");
}

// These heap profiles come in reverse order of time.
TEST(finding_causes) {
    for (int run = 0; run < 10; run++)
        write_proto(format("heap%d", run),
                    format("1{1:$'space' 2:$'bytes'} 11{2:$'bytes'} 12:1 9:%d " HEAD
                           "4{1:3 4{1:3}} 5{1:3 2:$'h'} 2{1:[1 2] 2:%d 3{1:$'run' 3:%d}}"
                           "2{1:3 2:5000 3{1:$'run' 3:%d}}",
                           10 - run, run < 5 ? 101 : 901, run, run));
    assert_rows("SELECT name, alike FROM pprof_causes('heap[01]', 'heap[89]')", "g|[\"f\"]");
    survives("SELECT * FROM pprof_causes('heap[01]', 'heap[89]')");
    survives("SELECT * FROM pprof_changes('heap?')");
    write_file("all", query_bytes("SELECT pprof_merge('heap?')"));
    survives("SELECT * FROM pprof_changes('all')");
    survives("SELECT * FROM pprof_runs('heap[01]', NULL, '[\"focus=g\"]')");
    survives("SELECT * FROM pprof_runs('all')");
    still_refuses("SELECT * FROM pprof_changes('heap[01]')");
}

TEST(grouping) {
    write_runs();
    survives("SELECT * FROM pprof_top_by('run1', 'run', NULL, 'lines')");
    survives("SELECT * FROM pprof_top_by('run2', 'k', NULL, NULL, 5) WHERE label = 5");
    still_refuses("SELECT * FROM pprof_top_by('run2', 'other')");
    survives("SELECT * FROM pprof_totals('run2', 'k', NULL, 5, 1)");
    survives("SELECT * FROM pprof_tags('run2')");
    survives("SELECT * FROM pprof_timeline('testdata/small/events.jfr', 'thread', NULL, 9,"
             " '[\"hide=x\"]')");
    survives("SELECT pprof_filter('run2', 'callees=f', 'callers=g')");
    survives("SELECT * FROM pprof_stacks('run2')");
    survives("SELECT * FROM pprof_top('run2', NULL, 'packages')");
    survives("SELECT * FROM pprof_diff('run1', 'run2', NULL, 'libraries')");
}

TEST(showing_source) {
    write_runs();
    write_file("a.c", PP_STR("\xff\xfe"
                             "f\0\n\0b\0"));
    assert_rows("SELECT text FROM pprof_source('run2', '^f')", "f\nb");
    survives("SELECT * FROM pprof_source('run2', '.')");
    still_refuses("SELECT * FROM pprof_source('run2', 'h')");
}

TEST(the_rest) {
    survives("SELECT pprof_dot(?1, NULL, 2)");
    survives("SELECT * FROM pprof_info(?1)");
    survives("SELECT * FROM pprof_help");
    still_refuses("SELECT pprof_raise(x'ff')");
    survives("SELECT pprof_readable(?1), pprof_check_name('n', 'a\"', json_array('b', 'a\"'))");
    still_refuses("SELECT pprof_check_name('n', 'a', '[\"_ZN1a1fEv\"]')");
}

TEST(names_that_are_known_by_their_address) {
    const char *name = repeated(PP_STR("f"), 1024).at;
    write_stacks("long", format("a;%s 1\nb 2", name));
    survives("SELECT * FROM pprof_diff('long', 'long')");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(comparing), SQL_TEST(finding_causes),
        SQL_TEST(grouping),  SQL_TEST(showing_source),
        SQL_TEST(the_rest),  SQL_TEST(names_that_are_known_by_their_address),
    };
    return cmocka_run_group_tests(tests, failing_setup, NULL);
}
