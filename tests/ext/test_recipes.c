// The answers of the ready queries.
#include <stdio.h>

#include "support/recipes.h"

TEST(hot_functions_line_up) {
    bind_stacks(":profile", "main;a 995\nmain;b 5");
    assert_answer("hot_functions", "995| 99.5%| 995| 99.5%|a\n"
                                   "  5|  0.5%|   5|  0.5%|b\n"
                                   "  0|  0.0%|1000|100.0%|main");
    bind_text(":limit", "2");
    assert_answer("cost_by_function", "a|995|99.5|995|99.5|count\nb|5|0.5|5|0.5|count");
}

TEST(only_a_profile_with_mangled_names_is_copied_to_be_readable) {
    write_stacks("plain", "main;_Zebra 1");
    assert_rows("SELECT pprof_readable('plain'), pprof_readable(NULL)", "plain|NULL");
    assert_error("SELECT pprof_readable('missing')", "missing: no such file");
    bind_stacks(":profile", "_ZN1a1fEv 1\n_ZN1a1fEi 2");
    assert_answer("hot_functions", "3|100.0%|3|100.0%|a::f");
}

// The two overloads of a::f are one function once they are demangled.
#define MANGLED "main;_ZN1a1fEv;_ZN1a1gclEv 1\nmain;_ZN1a1fEi 2\nmain;malloc 5"

TEST(a_function_is_found_by_its_symbol_and_by_its_readable_name) {
    write_stacks("1.pb", MANGLED);
    write_stacks("2.pb", "main 1");
    bind_text(":profile", "1.pb");
    bind_text(":files", "*.pb");
    bind_text(":function", "_ZN1a1fEv");
    assert_answer("hot_lines", "|0|0|0.0|1|12.5|count");
    assert_answer("callers_and_callees", "caller|main|1|100.0|count\nself|_ZN1a1fEv|0|0.0|count\n"
                                         "callee|_ZN1a1gclEv|1|100.0|count");
    assert_answer("function_trend", "1.pb|0|0.0|1|12.5|count|NULL\n2.pb|0|0.0|0|0.0|count|NULL");
    bind_text(":function", "a::f");
    assert_answer("hot_lines", "|0|2|25.0|3|37.5|count");
    assert_answer("callers_and_callees", "caller|main|3|100.0|count\nself|a::f|2|66.7|count\n"
                                         "callee|a::g::operator()|1|33.3|count");
    assert_answer("function_trend", "1.pb|2|25.0|3|37.5|count|NULL\n2.pb|0|0.0|0|0.0|count|NULL");
    bind_text(":function", "a::F");
    const char *recipes[] = {"hot_lines", "callers_and_callees", "function_trend"};
    for (size_t i = 0; i < PP_COUNT(recipes); i++)
        assert_non_null(strstr(answer(recipes[i]), "the nearest: 'a::f', "));
}

TEST(a_pattern_matches_symbols_and_readable_names) {
    bind_stacks(":profile", MANGLED "\nmain;p.(*T).f 2");
    bind_text(":pattern", "^_ZN1a1fEi");
    assert_answer("share_of_stacks", "2|20.0|count");
    bind_text(":pattern", "p.(*T).f");
    assert_answer("share_of_stacks", "2|20.0|count");
    bind_text(":pattern", "^(a::f|malloc)$");
    assert_answer("share_of_stacks", "8|80.0|count");
    bind_text(":pattern", "^(_ZN1a1fEi|a::g::)");
    assert_answer("share_of_stacks", "3|30.0|count");
    bind_text(":pattern", "a::g::operator()");
    assert_answer("share_of_stacks", "1|10.0|count");
}

static void bind_goroutines(const char *name, const char *stacks) {
    bind_stacks(":stacks", stacks);
    bind_blob(name, query_bytes("SELECT pprof_build(stack, value, 'goroutine', 'count')"
                                " FROM pprof_samples(:stacks)"));
}

TEST(goroutines_are_charged_to_the_innermost_own_line) {
    bind_goroutines(":base", "main.idle;runtime.gopark 50\nmain.done;runtime.gopark 1");
    bind_goroutines(":profile",
                    "main.idle;runtime.gopark 50\n"
                    "net/http.serve;a.com/app.handle;b.com/db.Query;sync.Wait;runtime.gopark 9\n"
                    "net/http.readLoop;vendor/golang.org/x/net.read;runtime.gopark 4");
    const char *rest = "net/http.readLoop||0|vendor/golang.org/x/net.read|4|4\n"
                       "main.idle||0|runtime.gopark|50|0\n"
                       "main.done||0|runtime.gopark|0|-1";
    assert_answer("goroutine_leaks", format("b.com/db.Query||0|sync.Wait|9|9\n%s", rest));
    bind_text(":own", "a.com/app");
    assert_answer("goroutine_leaks", format("a.com/app.handle||0|b.com/db.Query|9|9\n%s", rest));
}

TEST(a_module_is_named_as_in_its_go_mod) {
    bind_goroutines(":profile", "net/http.serve;a.com/app%2ev2.handle;runtime.gopark 9");
    bind_text(":own", "a.com/app.v2");
    assert_answer("goroutine_leaks", "a.com/app%2ev2.handle||0|runtime.gopark|9|9");
    bind_text(":own", "a.com/");
    assert_answer("goroutine_leaks", "a.com/app%2ev2.handle||0|runtime.gopark|9|9");
}

// The figures are those of `go tool pprof -traces`.
TEST(contention_is_charged_to_the_line_that_held_the_lock) {
    bind_text(":profile", "testdata/mailer/mutex.pb.gz");
    assert_answer(
        "lock_contention",
        "main.deliver|example.com/mailer/"
        "main.go|21|sync.(*Mutex).Unlock|174|1227864468|nanoseconds\n"
        "main.count|example.com/mailer/main.go|28|sync.(*Mutex).Unlock|8|13401937|nanoseconds");
}

TEST(a_timeline_has_the_hottest_function_of_each_interval) {
    bind_blob(":profile",
              proto(SAMPLES CODE "2{1:[1] 2:[3] 3{1:$'timestamp' 3:7100000000}}"
                                 "2{1:[3] 2:[1] 3{1:$'timestamp' 3:7900000000}}"
                                 "2{1:[3 1] 2:[2] 3{1:$'timestamp' 3:9000000000}} 2{1:[1] 2:[5]}"));
    assert_answer("timeline", "NULL|5|count|f|100.0\n0.0|4|count|f|75.0\n1.0|2|count|g|100.0");
    bind_text(":seconds", "0.5");
    assert_answer("timeline", "NULL|5|count|f|100.0\n0.0|3|count|f|100.0\n0.5|1|count|g|100.0\n"
                              "1.0|0|count|NULL|NULL\n1.5|2|count|g|100.0");
    bind_text(":seconds", "0");
    assert_answer("timeline", "error: parameter :seconds is not a number above 0");
    bind_text(":seconds", "1e-7");
    assert_answer("timeline", "error: parameter :seconds gives over a million intervals");
}

TEST(a_timeline_counts_from_the_start_of_the_recording) {
    const char *events =
        SAMPLES "1{1:$'delay'}" CODE "2{1:[1] 2:[1 0] 3{1:$'timestamp' 3:7900000000}}"
                "2{1:[3] 2:[0 9] 3{1:$'timestamp' 3:9000000000}}";
    bind_blob(":profile", proto(events));
    assert_answer("timeline", "0.0|0||NULL|NULL\n1.0|9||g|100.0");
    bind_blob(":profile", proto(format("%s 9:6500000000 10:3000000000", events)));
    assert_answer("timeline", "0.0|0||NULL|NULL\n1.0|0||NULL|NULL\n2.0|9||g|100.0");
    bind_blob(":profile", proto(format("%s 9:1700000000000000000 10:3000000000", events)));
    assert_answer("timeline", "0.0|0||NULL|NULL\n1.0|9||g|100.0");
}

TEST(the_idle_frames_of_each_runtime_are_known) {
    bind_blob(":profile", PP_STR("(idle) 1\n[no stack] 1\ncpu_startup_entry;do_idle 1\n"
                                 "intel_idle_[k] 1\nidle 1\nmy_poll_idle 1"));
    assert_rows("SELECT pprof_folded(pprof_filter(:profile, 'noidle'))",
                "idle 1\nmy_poll_idle 1\n");
    bind_text(":profile", "testdata/ghc/all.prof");
    assert_rows("SELECT (SELECT name FROM pprof_functions(column1) WHERE name GLOB 'IDLE*')"
                " FROM (VALUES (:profile), (pprof_filter(:profile, 'noidle')))",
                "IDLE.IDLE\nNULL");
}

TEST(a_timeline_needs_a_label_that_holds_times) {
    bind_blob(":profile", proto(SAMPLES "2{2:[1] 3{1:$'a' 2:$'x'} 3{1:$'b' 3:8 4:$'bytes'}}"));
    bind_text(":key", "a");
    assert_answer("timeline", "error: parameter :key: the label holds text or lists, not times");
    bind_text(":key", "b");
    assert_answer("timeline", "error: parameter :key: the label is in bytes");
}

TEST(self_time_goes_to_the_innermost_frame_with_a_line) {
    bind_blob(":profile", proto(SAMPLES CODE
                                "4{1:4 4{1:3}} 5{1:3 2:$'sqrt'}"
                                "2{1:[4 1 3] 2:[4]} 2{1:[1] 2:[1]} 2{1:[3] 2:[3]} 2{1:[4] 2:[2]}"));
    assert_answer("self_time_by_line",
                  "f.c|10|5|50.0|count\ng.c|20|3|30.0|count\nNULL|NULL|2|20.0|count");
}

TEST(what_changed_compares_the_files_on_each_side_of_a_time) {
    const int minutes[] = {1, 100, 110, 120, 130, 300};
    const int values[] = {9001, 101, 101, 901, 901, 1};
    for (size_t i = 0; i < PP_COUNT(minutes); i++)
        write_proto(format("%zu.pb", i),
                    format(SAMPLES CODE "2{1:[1] 2:[%d]} 2{1:[3] 2:[100]} 9:%d0000000000",
                           values[i], 6 * minutes[i]));
    bind_text(":files", "*.pb");
    bind_text(":at", "1970-01-01 03:00+01:00");
    assert_answer("what_changed", "<total>|grew|201.0|1001.0|398.0|count|1970-01-01 02:00:00|NULL\n"
                                  "f|grew|101.0|901.0|792.1|count|1970-01-01 02:00:00|NULL");
    write_proto("idle.pb", SAMPLES "9:6300000000000"); // It is a run of 0, at minute 105.
    assert_non_null(strstr(answer("what_changed"), "<total>|grew|134.0|1001.0|"));
    assert_int_equal(remove("idle.pb"), 0);
    bind_text(":at", "1970-01-01 01:50:00.5");
    assert_non_null(strstr(answer("what_changed"), "<total>|grew|201.0|1001.0|"));
    bind_text(":minutes", "15");
    bind_text(":at", "1970-01-01 02:00");
    assert_answer("what_changed",
                  "error: fewer than two of the profiles are from just before 1970-01-01 02:00");
    bind_text(":at", "14:00");
    assert_answer("what_changed", "error: parameter :at is not a time such as 2026-03-01 14:00");
    bind_text(":at", "2026-02-30 14:00");
    assert_answer("what_changed", "error: parameter :at is not a time such as 2026-03-01 14:00");
}

TEST(what_changed_finds_the_time_by_itself) {
    for (int minute = 1; minute <= 12; minute++)
        write_proto(format("%d.pb", minute),
                    format(SAMPLES CODE "2{1:[1] 2:[%d]} 2{1:[3] 2:[1001]} 9:%d0000000000",
                           minute < 8 ? 100 : 300, 6 * minute));
    bind_text(":files", "*.pb");
    assert_answer("what_changed", "f|grew|100.0|300.0|200.0|count|1970-01-01 00:08:00|8.pb");
}

TEST(a_stack_with_several_matches_counts_once) {
    bind_stacks(":profile", "gcWorker;gcDrain;scan 3\nmain;gcAssist 1\nmain;work 5\n 1");
    bind_text(":pattern", "^gc");
    assert_answer("share_of_stacks", "4|40.0|count");
    bind_text(":pattern", "");
    assert_answer("share_of_stacks", "error: parameter :pattern is empty");
    bind_text(":pattern", "^GC");
    assert_true(
        pp_starts_with(pp_cstr(answer("share_of_stacks")),
                       PP_STR("error: parameter :pattern: '^GC' is not found; the nearest: 'gc")));
}

TEST(labels_add_up_to_the_whole) {
    bind_blob(":profile", proto(SAMPLES "2{2:[4] 3{1:$'a.b' 2:$'x'}} 2{2:[4] 3{1:$'a.b' 2:$'x'}}"
                                        "2{2:[3] 3{1:$'a.b' 2:$'x'} 3{1:$'a.b' 2:$'y'}}"
                                        "2{2:[2] 3{1:$'a.b' 3:64}}"
                                        "2{2:[6] 3{1:$'other' 2:$'x'}} 2{2:[1]}"));
    bind_text(":key", "a.b");
    assert_answer("cost_by_label", "x|8|40.0|count\n"
                                   "(unlabelled)|7|35.0|count\n"
                                   "x,y|3|15.0|count\n"
                                   "64|2|10.0|count");
}

TEST(a_package_counts_once_in_a_stack) {
    bind_stacks(":profile", "app.main;sort.Sort;app.less 5\napp.main;sort.Sort;sort.swap 3\n"
                            "app.main;memcpy 1\n 1");
    assert_answer("cost_by_package", "app|5|50.0|9|90.0|count\n"
                                     "sort|3|30.0|8|80.0|count\n"
                                     "(none)|1|10.0|1|10.0|count");
    bind_text(":limit", "1");
    assert_answer("cost_by_package", "app|5|50.0|9|90.0|count");
    bind_text(":limit", "-1");
    assert_non_null(strstr(answer("cost_by_package"), "\n(none)|"));
}

TEST(frames_without_a_function_are_in_no_package) {
    bind_blob(
        ":profile",
        proto(SAMPLES "3{1:1 5:$'libc.so.6'} 4{1:1 2:1} 4{1:2} 2{1:[1 2] 2:[3]} 2{1:[2] 2:[1]}"));
    assert_answer("cost_by_package", "(none)|4|100.0|4|100.0|count");
}

TEST(a_library_counts_once_in_a_stack) {
    bind_blob(":profile", proto(SAMPLES "3{1:1 5:$'app'} 3{1:2 5:$'libc'} 3{1:3 5:$'libc'}"
                                        "4{1:1 2:1} 4{1:2 2:2} 4{1:3 2:3} 4{1:4}"
                                        "2{1:[3 1 2] 2:[6]} 2{1:[1 1] 2:[3]} 2{1:[4 1] 2:[1]}"));
    assert_answer("cost_by_library", "libc|6|60.0|6|60.0|count\n"
                                     "app|3|30.0|10|100.0|count\n"
                                     "(unknown)|1|10.0|1|10.0|count");
}

TEST(a_recursive_line_counts_once) {
    bind_blob(":profile", proto(SAMPLES CODE "2{1:[1 2 2] 2:[3]} 2{1:[3 2] 2:[5]} 2{1:[3] 2:[2]}"));
    bind_text(":function", "f");
    assert_answer("hot_lines", "f.c|11|0|0.0|8|80.0|count\n"
                               "f.c|10|3|30.0|3|30.0|count");
}

TEST(callers_and_callees_each_add_up_to_the_function) {
    bind_stacks(":profile", "a;f;f;x 5\nb;f;y 3\na;f 2\na;x 90");
    bind_text(":function", "f");
    assert_answer("callers_and_callees", "caller|a|7|70.0|count\n"
                                         "caller|b|3|30.0|count\n"
                                         "self|f|2|20.0|count\n"
                                         "callee|x|5|50.0|count\n"
                                         "callee|y|3|30.0|count");
}

TEST(heap_growth_is_of_bytes_in_use) {
    bind_blob(":base", proto(HEAP CODE "2{1:[1] 2:[1 500 500]}"));
    bind_blob(":profile", proto(HEAP CODE "2{1:[1] 2:[9 9000 100]} 2{1:[3] 2:[1 64 64]}"));
    assert_answer("heap_growth", "g|64|0|64|bytes\n"
                                 "f|-400|500|100|bytes");
}

TEST(bytes_per_allocation_divides_the_sums_of_a_line) {
    bind_blob(":profile", proto(HEAP CODE "2{1:[1] 2:[1 100 0]} 2{1:[1 3] 2:[3 30 0]}"
                                          "2{1:[2] 2:[0 8 0]}"));
    assert_answer("bytes_per_allocation", "f|f.c|10|130|4|32.5\n"
                                          "f|f.c|11|8|0|NULL");
}

TEST(a_trend_has_a_row_for_every_file) {
    write_file("1.pb", proto_of_stacks("f 1\nf;g 1\ng 2"));
    write_file("2.pb", proto_of_stacks("g 5"));
    write_file("3.pb", PP_STR("<html>"));
    write_file("4.pb", proto(HEAP CODE "2{1:[1] 2:[1 8 0]}"));
    const char *first_three = "1.pb|1|25.0|2|50.0|count|NULL\n"
                              "2.pb|0|0.0|0|0.0|count|NULL\n"
                              "3.pb|NULL|NULL|NULL|NULL|NULL|3.pb: this is an HTML page, not a "
                              "profile; the download may have failed\n";
    bind_text(":function", "f");
    bind_text(":files", "*.pb");
    assert_answer("function_trend", format("%s4.pb|8|100.0|8|100.0|bytes|NULL", first_three));
    bind_text(":sample_type", "samples");
    assert_answer("function_trend",
                  format("%s4.pb|NULL|NULL|NULL|NULL|NULL|4.pb: no such sample type", first_three));
}

TEST(a_glob_without_files_is_an_error) {
    bind_text(":function", "f");
    bind_text(":files", "*.pb");
    assert_answer("function_trend", "error: *.pb: no such file, and no file matches it as a glob");
    assert_answer("merge_for_pgo", "error: *.pb: no such file, and no file matches it as a glob");
    write_stacks("empty.pb", "");
    assert_answer("merge_for_pgo", "error: *.pb: no profile has samples");
}

TEST(files_weigh_the_same_for_pgo_and_small_counts_survive) {
    write_file("busy.pb", proto_of_stacks("a 999\nrare 1"));
    write_file("empty.pb", proto_of_stacks(""));
    write_file("quiet.pb", proto_of_stacks("a 1\nb 3"));
    bind_text(":files", "*.pb");
    run(format("CREATE TABLE merged AS %s", read_file("sql/merge_for_pgo.sql").at));
    assert_rows(
        "SELECT files, hex(substr(merged.profile, 1, 2)), pprof_folded(profile) FROM merged",
        "2|1F8B|a 1249\nb 750\nrare 1\n");
}

TEST(pgo_weighs_by_cpu_time_unless_all_count_samples) {
    write_proto("a.pb", "1{1:$'cpu' 2:$'nanoseconds'}" CODE "2{1:[1] 2:[10]}");
    write_proto("b.pb", SAMPLES "1{1:$'cpu' 2:$'nanoseconds'}" CODE "2{1:[3] 2:[1 40]}");
    bind_text(":files", "*.pb");
    run(format("CREATE TABLE merged AS %s", read_file("sql/merge_for_pgo.sql").at));
    assert_rows("SELECT files, pprof_folded(profile) FROM merged", "2|f 40\ng 40\n");
    write_proto("0.pb", HEAP);
    assert_answer("merge_for_pgo", "error: 0.pb: no sample type 'cpu'; it has "
                                   "alloc_objects, alloc_space, inuse_space");
}

TEST(pgo_adds_up_the_events_of_a_recording) {
    bind_text(":files", "testdata/v8/app.cpuprofile");
    run(format("CREATE TABLE merged AS %s", read_file("sql/merge_for_pgo.sql").at));
    assert_rows("SELECT pprof_folded(profile) = pprof_folded(:files),"
                " (SELECT count(*) FROM pprof_labels(merged.profile)) FROM merged",
                "1|0");
}

TEST(hot_addresses_are_offsets_in_their_files) {
    bind_blob(":profile",
              proto(SAMPLES "3{1:1 2:0x7000 3:0x8000 4:0x2000 5:$'lib.so' 6:$'abc'}"
                            "3{1:2 2:0x9000 3:0xa000 4:0x2000 5:$'lib.so' 6:$'abc'}"
                            "3{1:3 2:0xffffffff81000000 3:0xffffffff82000000 5:$'kernel'}"
                            "4{1:1 2:1 3:0x7010} 4{1:2 2:2 3:0x9010}"
                            "4{1:3 2:3 3:0xffffffff81000020} 4{1:4 3:0x30}"
                            "2{1:[1 4] 2:[2]} 2{1:[2] 2:[2]} 2{1:[3 1] 2:[3]} 2{1:[4] 2:[2]}"
                            "2{2:[1]}"));
    assert_answer("hot_addresses", "lib.so|abc|0x2010|0x7010|4|40.0|count\n"
                                   "kernel||0x20|0xffffffff81000020|3|30.0|count\n"
                                   "NULL|NULL|NULL|0x30|2|20.0|count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(hot_functions_line_up),
        SQL_TEST(only_a_profile_with_mangled_names_is_copied_to_be_readable),
        SQL_TEST(a_function_is_found_by_its_symbol_and_by_its_readable_name),
        SQL_TEST(a_pattern_matches_symbols_and_readable_names),
        SQL_TEST(goroutines_are_charged_to_the_innermost_own_line),
        SQL_TEST(a_module_is_named_as_in_its_go_mod),
        SQL_TEST(contention_is_charged_to_the_line_that_held_the_lock),
        SQL_TEST(a_timeline_has_the_hottest_function_of_each_interval),
        SQL_TEST(a_timeline_counts_from_the_start_of_the_recording),
        SQL_TEST(the_idle_frames_of_each_runtime_are_known),
        SQL_TEST(a_timeline_needs_a_label_that_holds_times),
        SQL_TEST(self_time_goes_to_the_innermost_frame_with_a_line),
        SQL_TEST(what_changed_compares_the_files_on_each_side_of_a_time),
        SQL_TEST(what_changed_finds_the_time_by_itself),
        SQL_TEST(a_stack_with_several_matches_counts_once),
        SQL_TEST(labels_add_up_to_the_whole),
        SQL_TEST(a_package_counts_once_in_a_stack),
        SQL_TEST(frames_without_a_function_are_in_no_package),
        SQL_TEST(a_library_counts_once_in_a_stack),
        SQL_TEST(a_recursive_line_counts_once),
        SQL_TEST(callers_and_callees_each_add_up_to_the_function),
        SQL_TEST(heap_growth_is_of_bytes_in_use),
        SQL_TEST(bytes_per_allocation_divides_the_sums_of_a_line),
        SQL_TEST(a_trend_has_a_row_for_every_file),
        SQL_TEST(a_glob_without_files_is_an_error),
        SQL_TEST(files_weigh_the_same_for_pgo_and_small_counts_survive),
        SQL_TEST(pgo_weighs_by_cpu_time_unless_all_count_samples),
        SQL_TEST(pgo_adds_up_the_events_of_a_recording),
        SQL_TEST(hot_addresses_are_offsets_in_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
