// The ready queries in sql/, as a driver runs them. The profiles are synthetic, and small enough to
// check the answers in one's head. The shell runs them too, in the cookbook's examples.
#include <glob.h>

#include "support/stacks.h"

#define SAMPLES "1{1:$'samples' 2:$'count'}"
#define HEAP                                                                                       \
    "1{1:$'alloc_objects' 2:$'count'} 1{1:$'alloc_space' 2:$'bytes'}"                              \
    "1{1:$'inuse_space' 2:$'bytes'} 14:$'alloc_space'"
// Locations 1 and 2 are lines 10 and 11 of f, and 3 is line 20 of g.
#define CODE                                                                                       \
    "4{1:1 4{1:1 2:10}} 4{1:2 4{1:1 2:11}} 4{1:3 4{1:2 2:20}}"                                     \
    "5{1:1 2:$'f' 4:$'f.c'} 5{1:2 2:$'g' 4:$'g.c'}"

static const char *answer(const char *recipe) {
    return query(read_file(format("sql/%s.sql", recipe)).at);
}

#define assert_answer(recipe, expected) assert_string_equal(answer(recipe), expected)

// Of the head comment's lines for parameters, those that have `word`: the names, each with a space.
static pp_str parameters_marked(pp_str recipe, const char *word) {
    pp_buffer names = pp_buffer_in(test_pool());
    while (pp_starts_with(recipe, PP_STR("--"))) {
        pp_str line = pp_split(&recipe, '\n');
        pp_split(&line, ' ');
        pp_str name = pp_split(&line, ' ');
        if (pp_starts_with(name, PP_STR(":")) && pp_starts_with(pp_skip_space(line), pp_cstr(word)))
            pp_put_format(&names, "%.*s ", (int)name.len, name.at);
    }
    return pp_contents(&names);
}

static const char *next_name(pp_str *names) {
    return pp_copy(test_pool(), pp_split(names, ' ')).at;
}

static void for_each_recipe(void (*check)(pp_str recipe)) {
    glob_t files;
    assert_int_equal(glob("sql/*.sql", 0, NULL, &files), 0); // NOLINT(concurrency-mt-unsafe)
    for (size_t i = 0; i < files.gl_pathc; i++)
        check(read_file(files.gl_pathv[i]));
    globfree(&files);
}

static void check_head_comment(pp_str recipe) {
    sqlite3_stmt *statement;
    const char *rest;
    assert_int_equal(sqlite3_prepare_v2(db, recipe.at, -1, &statement, &rest), SQLITE_OK);
    assert_string_equal(rest, "\n");
    int count = 0;
    pp_str names =
        joined(parameters_marked(recipe, "required  "), parameters_marked(recipe, "optional  "));
    for (; names.len > 0; count++)
        assert_true(sqlite3_bind_parameter_index(statement, next_name(&names)));
    assert_int_equal(sqlite3_bind_parameter_count(statement), count);
    sqlite3_finalize(statement);
}

TEST(each_is_one_statement_that_lists_its_parameters) {
    for_each_recipe(check_head_comment);
}

// Binds all of `required` but one to `value`, which serves as a source, a name and a pattern alike.
static void check_without(pp_str recipe, pp_str required, const char *unset, const char *value) {
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_prepare_v2(db, recipe.at, -1, &statement, NULL), SQLITE_OK);
    while (required.len > 0)
        sqlite3_bind_text(statement, sqlite3_bind_parameter_index(statement, next_name(&required)),
                          value, -1, SQLITE_STATIC);
    sqlite3_bind_null(statement, sqlite3_bind_parameter_index(statement, unset));
    sqlite3_step(statement);
    sqlite3_finalize(statement);
    assert_string_equal(sqlite3_errmsg(db), format("parameter %s is not set", unset));
}

static void check_unset_parameters(pp_str recipe) {
    pp_str required = parameters_marked(recipe, "required");
    for (pp_str rest = required; rest.len > 0;) {
        const char *unset = next_name(&rest);
        check_without(recipe, required, unset, "empty");
        check_without(recipe, required, unset, "full");
    }
}

TEST(an_unset_parameter_is_named_even_if_there_are_no_rows) {
    write_file("empty", proto(HEAP));
    write_file("full", proto(HEAP CODE "2{1:[1] 2:[1 1 1]}"));
    for_each_recipe(check_unset_parameters);
}

TEST(a_path_a_glob_and_a_blob_give_one_answer) {
    const char *recipes[] = {"bytes_per_allocation", "callers_and_callees", "cost_by_label",
                             "cost_by_library",      "cost_by_package",     "heap_growth",
                             "hot_addresses",        "hot_functions",       "hot_lines",
                             "regression_gate",      "share_of_stacks",     "self_time_by_line",
                             "goroutine_leaks"};
    const char *path = "testdata/go-heap-after.pb.gz";
    bind_text(":base", "testdata/go-heap-before.pb.gz");
    bind_text(":function", "main.search");
    bind_text(":key", "bytes");
    bind_text(":pattern", "flate");
    for (size_t i = 0; i < PP_COUNT(recipes); i++) {
        bind_text(":profile", path);
        const char *expected = answer(recipes[i]);
        assert_non_null(strchr(expected, '|'));
        bind_text(":profile", "testdata/go-heap-a*");
        assert_answer(recipes[i], expected);
        bind_blob(":profile", read_file(path));
        assert_answer(recipes[i], expected);
    }
}

// SQLite copies a `profile` column into every row that it sorts, if a query needs it afterwards.
static void check_memory(pp_str recipe) {
    sqlite3_memory_highwater(true);
    const char *rows = query(recipe.at);
    if (!strchr(rows, '|') || pp_starts_with(pp_cstr(rows), PP_STR("error: ")))
        fail_msg("%.60s: %s", recipe.at, rows);
    assert_in_range(sqlite3_memory_highwater(false), 0, 8 << 20);
}

TEST(none_copies_a_blob_for_each_sample) {
    pp_str runs = PP_STR(
        "2{1:[1 3] 2:[1 1 1 1 1 1] 3{1:$'run' 3:1}} 2{1:[1 3] 2:[1 1 1 1 1 1] 3{1:$'run' 3:2}}");
    const char *head = HEAP "1{1:$'contentions'} 1{1:$'delay'}" SAMPLES CODE;
    pp_str large = proto(format("%s %s", head, repeated(runs, 1000).at));
    bind_blob(":base", proto(format("%s %s", head, repeated(runs, 2000).at)));
    bind_blob(":profile", large);
    for (int i = 0; i < 4; i++)
        write_proto(format("%d.pb", i), format("%s %s 9:%d000000000", head,
                                               repeated(runs, i < 2 ? 1 : 500).at, 58 + i));
    bind_text(":files", "*.pb");
    bind_text(":at", "1970-01-01 00:01");
    bind_text(":function", "f");
    bind_text(":key", "run");
    bind_text(":pattern", "f");
    run("PRAGMA temp_store = memory");
    for_each_recipe(check_memory);
}

TEST(hot_functions_line_up) {
    bind_stacks(":profile", "main;a 995\nmain;b 5");
    assert_answer("hot_functions", "995| 99.5%| 995| 99.5%|a\n"
                                   "  5|  0.5%|   5|  0.5%|b\n"
                                   "  0|  0.0%|1000|100.0%|main");
}

#define assert_gate_fails(why)                                                                     \
    assert_answer("regression_gate", "error: regression gate failed: " why)

TEST(the_gate_compares_shares_and_not_totals) {
    bind_stacks(":base", "main;a 1\nmain;b 2");
    bind_stacks(":profile", "main;a 1000\nmain;b 2000");
    assert_answer("regression_gate", "passed|0.0");
}

TEST(the_gate_allows_exactly_its_limit) {
    bind_stacks(":base", "a 4\nb 56");
    bind_stacks(":profile", "a 7\nb 53");
    assert_answer("regression_gate", "passed|5.0");
    bind_text(":max_points", "4.9"); // as text, it would be above every number
    assert_gate_fails("these grew most\n  a: flat 6.7% -> 11.7%, cum 6.7% -> 11.7%\n");
}

TEST(the_gate_sees_flat_growth_alone) {
    bind_stacks(":base", "main;a 10");
    bind_stacks(":profile", "main;a 9\nmain 1");
    assert_gate_fails("these grew most\n  main: flat 0.0% -> 10.0%, cum 100.0% -> 100.0%\n");
}

TEST(the_gate_sees_a_new_function_with_only_cumulative_cost) {
    bind_stacks(":base", "main;a 10");
    bind_stacks(":profile", "main;a 8\nmain;new;a 2");
    assert_gate_fails("these grew most\n  new: flat 0.0% -> 0.0%, cum 0.0% -> 20.0%\n");
}

TEST(the_gate_fails_without_samples) {
    bind_text(":max_points", "100");
    bind_stacks(":base", "a 1");
    bind_text(":profile", "missing");
    assert_answer("regression_gate", "error: missing: no such file");
    bind_stacks(":profile", "a 0");
    assert_gate_fails(":profile has no samples");
    bind_stacks(":base", "");
    assert_gate_fails(":base has no samples");
    bind_stacks(":profile", "a 1");
    assert_gate_fails(":base has no samples");
}

// Three runs that are alike, so that the intervals are those of the least variance: in R,
// delta + c(-1, 1) * qt(0.975, 4) * sqrt((base_mean + mean) / 3).
static void write_runs(const char *side, const char *stacks) {
    for (int i = 0; i < 3; i++)
        write_stacks(format("%s%d", side, i), stacks);
    bind_text(format(":%s", side), format("%s?", side));
}

#define GREW(pct)                                                                                  \
    "error: regression test failed: these grew by at least " pct                                   \
    "% of the base's total (95% intervals)\n"

TEST(the_test_names_what_grew_by_enough) {
    write_runs("base", "a 101\nb 9899");
    write_runs("profile", "a 301\nb 9699");
    assert_answer("regression_test", GREW("2") "  a: 101 -> 301, up by 167.86 to 232.14");
    bind_text(":min_pct", "2.01");
    assert_answer("regression_test", "passed|3|3|2.3");
    bind_text(":min_pct", "some");
    assert_answer("regression_test", "error: parameter :min_pct is not a number");
}

TEST(the_test_passes_an_improvement_and_fails_an_even_slowdown) {
    write_runs("base", "a 1001\nb 1000");
    write_runs("profile", "a 1001\nb 100");
    assert_answer("regression_test", "passed|3|3|3.6");
    write_runs("profile", "a 2002\nb 2000");
    assert_answer("regression_test", GREW("2") "  <total>: 2001 -> 4002, up by 1876.80 to 2125.20\n"
                                               "  a: 1001 -> 2002, up by 913.16 to 1088.84\n"
                                               "  b: 1000 -> 2000, up by 912.20 to 1087.80");
    bind_text(":measure", "cum_pct");
    assert_answer("regression_test", "passed|3|3|2.9");
}

TEST(the_test_fails_without_samples) {
    write_runs("base", "a 1");
    write_runs("profile", "a 0");
    assert_answer("regression_test", "error: regression test failed: :profile has no samples");
    write_runs("base", "a 0");
    bind_text(":measure", "flat_pct");
    assert_answer("regression_test", "error: regression test failed: :base has no samples");
}

TEST(goroutines_are_charged_to_the_innermost_own_line) {
    bind_stacks(":base", "main.idle;runtime.gopark 50\nmain.done;runtime.gopark 1");
    bind_stacks(":profile",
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
    bind_stacks(":profile", "net/http.serve;a.com/app%2ev2.handle;runtime.gopark 9");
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
    assert_answer("timeline", "NULL|5|count|f|100.0\n0.0|4|count|f|75.0\n2.0|2|count|g|100.0");
    bind_text(":seconds", "0.5");
    assert_answer(
        "timeline",
        "NULL|5|count|f|100.0\n0.0|3|count|f|100.0\n0.5|1|count|g|100.0\n2.0|2|count|g|100.0");
    bind_text(":seconds", "0");
    assert_answer("timeline", "error: parameter :seconds is not a number above 0");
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
    assert_answer("what_changed",
                  "<total>|grew|201.0|1001.0|398.0|count\nf|grew|101.0|901.0|792.1|count");
    bind_text(":minutes", "15");
    bind_text(":at", "1970-01-01 02:00");
    assert_answer("what_changed",
                  "error: fewer than two of the profiles are from just before 1970-01-01 02:00");
    bind_text(":at", "14:00");
    assert_answer("what_changed", "error: parameter :at is not a time such as 2026-03-01 14:00");
}

TEST(a_stack_with_several_matches_counts_once) {
    bind_stacks(":profile", "gcWorker;gcDrain;scan 3\nmain;gcAssist 1\nmain;work 5\n 1");
    bind_text(":pattern", "^gc");
    assert_answer("share_of_stacks", "4|40.0|count");
    bind_text(":pattern", "absent");
    assert_answer("share_of_stacks", "0|0.0|count");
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
        SQL_TEST(each_is_one_statement_that_lists_its_parameters),
        SQL_TEST(an_unset_parameter_is_named_even_if_there_are_no_rows),
        SQL_TEST(a_path_a_glob_and_a_blob_give_one_answer),
        SQL_TEST(none_copies_a_blob_for_each_sample),
        SQL_TEST(hot_functions_line_up),
        SQL_TEST(the_gate_compares_shares_and_not_totals),
        SQL_TEST(the_gate_allows_exactly_its_limit),
        SQL_TEST(the_gate_sees_flat_growth_alone),
        SQL_TEST(the_gate_sees_a_new_function_with_only_cumulative_cost),
        SQL_TEST(the_gate_fails_without_samples),
        SQL_TEST(the_test_names_what_grew_by_enough),
        SQL_TEST(the_test_passes_an_improvement_and_fails_an_even_slowdown),
        SQL_TEST(the_test_fails_without_samples),
        SQL_TEST(goroutines_are_charged_to_the_innermost_own_line),
        SQL_TEST(a_module_is_named_as_in_its_go_mod),
        SQL_TEST(contention_is_charged_to_the_line_that_held_the_lock),
        SQL_TEST(a_timeline_has_the_hottest_function_of_each_interval),
        SQL_TEST(self_time_goes_to_the_innermost_frame_with_a_line),
        SQL_TEST(what_changed_compares_the_files_on_each_side_of_a_time),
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
        SQL_TEST(hot_addresses_are_offsets_in_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
