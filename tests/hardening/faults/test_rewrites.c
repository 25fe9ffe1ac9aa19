// Failed allocations in renaming, the options for labels, and what merges convert or exports add.
#include "hardening/faults/failing.h"
#include "support/stacks.h"

TEST(renaming) {
    write_file("p", PP_STR("a;<b> 1\n"));
    survives("SELECT pprof_rename('p', '{\"a\": \"\\u00e9\", \"<b>\": \"c\"}')");
    write_proto("q", "1{} 2{1:[1] 2:[1]} 4{1:1} 6:''");
    survives("SELECT pprof_rename('q', '{\"<unknown>\": \"c\"}')");
    still_refuses("SELECT pprof_rename('p', '{\"a\": 1}')");
}

TEST(options_for_labels) {
    survives("SELECT pprof_filter(?1, 'tagfocus=bytes=0:4kb', 'tagignore=route:x,y')");
    survives("SELECT pprof_filter(?1, 'tag=route=', 'reverse', 'taghide=^b', 'tagshow=.')");
    survives("SELECT pprof_filter(?1, 'lines')");
    still_refuses("SELECT pprof_filter(?1, 'tagfocus=bytes=1s')");
    still_refuses("SELECT pprof_filter(?1, 'unknown')");
}

TEST(memos_and_the_sharing_of_a_long_recording) {
    write_file("long", joined(proto("1{} 4{1:1} 6:'' 6:'k'"),
                              repeated(proto("2{1:1 2:1 3{1:1 3:1}}"), 33000)));
    survives_running("SELECT total FROM pprof_tags('long')");
    write_proto("warned", "1{} 7:$'('");
    survives("SELECT pprof_filter('warned', column1) FROM (VALUES ('sum'), ('sum'))");
}

// Each location is g inlined into f, so each is cut and the draft's tables have to grow.
TEST(callers_and_callees_among_inlined_calls) {
    const char *notation = "1{} 2{1:[1 2] 2:1} 5{1:1 2:$'f'} 5{1:2 2:$'g'}";
    for (int id = 1; id <= 40; id++)
        notation = format("%s 4{1:%d 4{1:2} 4{1:1}}", notation, id);
    write_proto("p", notation);
    survives_running("SELECT pprof_filter('p', 'callees=g'), pprof_filter('p', 'callers=f')");
}

TEST(times_sums_and_options_after_a_sum) {
    write_proto("p", "1{} 2{1:[2 1] 2:1 3{1:$'timestamp' 3:1} 3{1:$'k' 2:$'a'}}"
                     "2{1:[2 1] 2:2 3{1:$'timestamp' 3:2} 3{1:$'k' 2:$'a'}}"
                     "2{1:1 2:4 3{1:$'timestamp' 3:5 4:$'s'} 3{1:$'k' 3:7}} 2{1:2 2:8}"
                     "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}");
    survives("SELECT pprof_filter('p', 'between=0,1')");
    survives("SELECT pprof_filter('p', 'taghide=timestamp', 'sum')");
    survives("SELECT pprof_filter('p', 'sum', 'between=0,', 'hide=g', 'tagroot=k', 'sum')");
    // A reader shares stacks and labels between samples, which profile.proto does not.
    survives_running("SELECT * FROM pprof_top(pprof_filter('testdata/small/trace.json', "
                     "'between=0,', 'tagroot=tid', 'taghide=timestamp', 'sum', 'reverse'))");
    still_refuses("SELECT pprof_filter('p', 'between=2,1')");
    still_refuses("SELECT pprof_filter(?1, 'between=0,1')");
}

TEST(merging_units_formats_and_warnings) {
    write_file("a", PP_STR("<f> 1\n"));
    write_proto("b",
                "1{1:$'samples' 2:$'millicount'} 2{2:[1] 3{1:$'k'}} 13:$'sqlite-pprof warning: w'");
    survives("SELECT pprof_encode(pprof_merge(column1)) FROM (VALUES ('a'), ('b'))");
    write_proto("c", "1{1:$'samples' 2:$'count'} 1{1:$'\\xff'}");
    survives("SELECT count(*) FROM pprof_diff('b', 'c')");
    survives("SELECT quote(pprof_folded('c', '\\xff'))");
}

TEST(merging_sums_that_wrap_and_labels_out_of_order) {
    write_proto("a", "1{} 2{2:[" INT64_MAX_TEXT "] 3{1:$'x' 3:1} 3{1:$'y' 3:2}}"
                     "2{2:[5] 3{1:$'y' 3:2} 3{1:$'x' 3:1}} 2{2:[-6] 3{1:$'x' 3:1} 3{1:$'y' 3:2}}");
    survives("SELECT pprof_merge('a')");
}

TEST(frames_from_labels_and_from_patterns) {
    write_proto("p", "1{} 2{1:[2 1] 2:1 3{1:$'x' 3:1} 3{1:$'y' 3:2}} 4{1:1 4{1:1}} 4{1:2 4{1:2}}"
                     "5{1:1 2:$'f'} 5{1:2 2:$'g'} 7:$'g|f' 8:$'f'");
    survives("SELECT pprof_filter('p', 'tagroot=x,y')");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(renaming),
        SQL_TEST(options_for_labels),
        SQL_TEST(memos_and_the_sharing_of_a_long_recording),
        SQL_TEST(callers_and_callees_among_inlined_calls),
        SQL_TEST(times_sums_and_options_after_a_sum),
        SQL_TEST(merging_units_formats_and_warnings),
        SQL_TEST(merging_sums_that_wrap_and_labels_out_of_order),
        SQL_TEST(frames_from_labels_and_from_patterns),
    };
    return cmocka_run_group_tests(tests, failing_setup, NULL);
}
