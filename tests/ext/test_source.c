// pprof_source, on synthetic profiles and source files.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/stacks.h"

#define TEXT "f g\ntwo\nthree\nfour\nfive\nsix\nseven\n"
#define LINES "SELECT line, flat, cum, text FROM pprof_source('p', '^f$')"
#define FIRST_TEXT(folder) "SELECT text FROM pprof_source('p', '^f$', NULL, " folder ") LIMIT 1"
#define WITH_TEXT "2|0|0|two\n3|5|5|three\n4|0|0|four\n5|0|2|five"
#define WITHOUT_TEXT "3|5|5|NULL\n5|0|2|NULL"

// f starts at line 2, works at 3, and at 5 calls g, which does not know its start.
static void write_profile(const char *filename) {
    write_proto("p", format("1{1:$'n' 2:$'count'} 2{1:1 2:5} 2{1:[3 2] 2:2}"
                            "4{1:1 4{1:1 2:3}} 4{1:2 4{1:1 2:5}} 4{1:3 4{1:2 2:7}}"
                            "5{1:1 2:$'f' 4:$'%s' 5:2} 5{1:2 2:$'g' 4:$'%s'}",
                            filename, filename));
}

TEST(a_function_is_shown_from_its_start_to_its_last_value) {
    write_profile("a.c");
    write_file("a.c", PP_STR(TEXT));
    assert_rows(LINES, WITH_TEXT);
    assert_rows("SELECT *, folder FROM pprof_source('p', '.') WHERE line > 4",
                "f|a.c|5|0|2|count|five|.\ng|a.c|7|2|2|count|seven|.");
}

TEST(a_file_that_comes_changes_or_goes_is_noticed) {
    write_profile("a.c");
    assert_rows(LINES, WITHOUT_TEXT);
    write_file("a.c", PP_STR(TEXT));
    assert_rows(LINES, WITH_TEXT);
    write_file("a.c", PP_STR("f\nb\nc\nd\ne"));
    assert_rows(LINES, "2|0|0|b\n3|5|5|c\n4|0|0|d\n5|0|2|e");
    assert_int_equal(remove("a.c"), 0);
    assert_rows(LINES, WITHOUT_TEXT);
}

TEST(the_longest_ending_of_the_name_wins) {
    assert_int_equal(mkdir("src", 0700) | mkdir("src/lib", 0700), 0);
    write_file("src/a.c", PP_STR("f\nshort\n3\n4\n5"));
    write_file("src/lib/a.c", PP_STR("f\nlong\n3\n4\n5"));
    write_profile("/build/lib/a.c");
    assert_rows(FIRST_TEXT("'src'"), "long");
    assert_rows(FIRST_TEXT("NULL"), "NULL");
    write_profile("C:\\x5cbuild\\x5clib\\x5ca.c");
    assert_rows(FIRST_TEXT("'src/'"), "long");
    write_profile("src/a.c");
    assert_rows(FIRST_TEXT("'elsewhere'"), "NULL");
    write_profile("../build/./lib/sub/..//a.c");
    assert_rows(FIRST_TEXT("'src'"), "long");
}

TEST(files_read_the_same_however_they_were_saved) {
    write_profile("a.c");
    write_file("a.c", PP_STR("\xef\xbb\xbf"
                             "f\r\ntwo\r\nthree\r\nfour\r\nfive"));
    assert_rows(LINES, WITH_TEXT);
    write_file("a.c", PP_STR("\xff\xfe"
                             "f\0\r\0\n\0\xe9\0\r\0\n\0\n\0\n\0x\0"));
    assert_rows(FIRST_TEXT("NULL"), "\u00e9");
    write_file("a.c", PP_STR("f\n\tcaf\xe9 \n3\n4\n5"));
    assert_rows(FIRST_TEXT("NULL"), "\tcaf\\xe9 ");
}

TEST(only_regular_files_are_read_and_none_in_the_sandbox) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_profile("pipe");
    assert_rows(LINES, WITHOUT_TEXT);
    write_profile("a.c");
    write_file("a.c", PP_STR(TEXT));
    bind_blob(":p", read_file("p"));
    assert_rows("SELECT line, flat, cum, text FROM pprof_source(:p, '^f$')", WITH_TEXT);
    query("SELECT pprof_config('sandbox', 1)");
    assert_rows("SELECT line, flat, cum, text FROM pprof_source(:p, '^f$')", WITHOUT_TEXT);
}

static const char *here(const char *name) {
    char folder[4096];
    assert_non_null(getcwd(folder, sizeof folder));
    return format("%s/%s", folder, name);
}

TEST(nothing_outside_the_folder_is_read) {
    assert_int_equal(mkdir("src", 0700) | mkdir("src2", 0700), 0);
    write_file("src2/a.c", PP_STR(TEXT));
    assert_int_equal(symlink("../src2", "src/out") | symlink("../src2/a.c", "src/link.c"), 0);
    const char *names[] = {"../src2/a.c",
                           "x/../../src2/a.c",
                           "..\\x5csrc2\\x5ca.c",
                           "src2/a.c",
                           "out/a.c",
                           "link.c",
                           here("src2/a.c"),
                           "..",
                           "/"};
    for (size_t i = 0; i < PP_COUNT(names); i++) {
        write_profile(names[i]);
        assert_rows(FIRST_TEXT("'src'"), "NULL");
    }
    write_profile(here("src/link.c"));
    assert_rows(FIRST_TEXT("NULL"), "two");
    assert_rows(FIRST_TEXT("''"), "two");
    assert_rows(FIRST_TEXT("'/'"), "two");
    write_profile("a.c");
    assert_rows(FIRST_TEXT("'src/out'"), "two"); // the user's own link is followed
}

TEST(nothing_hidden_is_read) {
    assert_int_equal(mkdir(".git", 0700) | symlink(".git/a.c", "link.c"), 0);
    write_file(".git/a.c", PP_STR(TEXT));
    write_file(".env", PP_STR(TEXT));
    const char *names[] = {".env", "link.c", ".git/a.c"};
    for (size_t i = 0; i < PP_COUNT(names); i++) {
        write_profile(names[i]);
        assert_rows(LINES, WITHOUT_TEXT);
    }
    assert_rows(FIRST_TEXT("'.git'"), "two");
}

TEST(a_namesake_is_not_shown) {
    assert_int_equal(mkdir("lib", 0700), 0);
    write_profile("/usr/lib/a.c");
    write_file("a.c", PP_STR("if\nf_1\nfa\n4\n5"));
    assert_rows(LINES, WITHOUT_TEXT);
    write_file("lib/a.c", PP_STR("f\n2\n3\n4\n"));
    assert_rows(LINES, WITHOUT_TEXT);
    write_file("lib/a.c", PP_STR("1\n2\n3\n4\n5"));
    assert_rows(FIRST_TEXT("NULL"), "2");
    write_profile(here("a.c"));
    assert_rows(FIRST_TEXT("NULL"), "f_1");
}

static bool is_shown(const char *function, const char *filename, const char *text) {
    write_proto("p", format("1{1:$'n'} 2{1:1 2:1} 4{1:1 4{1:1 2:1}} 5{1:1 2:$'%s' 4:$'%s'}",
                            function, filename));
    write_file("a.c", pp_cstr(text));
    return strcmp(query("SELECT text FROM pprof_source('p', '')"), text) == 0;
}

TEST(a_function_is_known_by_the_name_that_its_author_wrote) {
    const char *functions[] = {"net/http.(*conn).run",
                               "main.run.func1.2",
                               "main.run[go.shape.int]",
                               "main.T.run-fm",
                               "main.run.gowrap1",
                               "run.constprop.0.cold",
                               "std::vector<a::b<c>>::run(int) const",
                               "app::run::{{closure}}",
                               "app::run::h0123456789abcdef",
                               "a.B.lambda$run$0",
                               "a.run.<init>",
                               "run (app.py:12)",
                               "App->run",
                               "_ZN4shop3runEi"};
    for (size_t i = 0; i < PP_COUNT(functions); i++) {
        assert_true(is_shown(functions[i], "lib/a.c", "x.run()"));
        assert_false(is_shown(functions[i], "lib/a.c", "main conn app int const rerun"));
    }
    assert_true(is_shown("(anonymous)", "./a.c", "x"));
    assert_false(is_shown("(anonymous)", "lib/a.c", "anonymous"));
}

TEST(unknown_and_impossible_lines_add_no_others) {
    write_proto("p", "1{1:$'n'} 2{1:1 2:1} 2{1:2 2:2} 2{1:3 2:4} 5{1:1 2:$'f' 4:$'a.c'}"
                     "4{1:1 4{1:1}} 4{1:2 4{1:1 2:6}} 4{1:3 4{1:1 2:" INT64_MAX_TEXT "}}");
    write_file("a.c", PP_STR(TEXT));
    assert_rows(LINES, "0|1|1|NULL\n6|2|2|NULL\n" INT64_MAX_TEXT "|4|4|NULL");
    assert_rows("SELECT line, text FROM pprof_source(pprof_select('p', '[1, 2]'), 'f')",
                "0|NULL\n6|six");
}

TEST(wrong_arguments_are_errors) {
    write_profile("a.c");
    assert_error("SELECT * FROM pprof_source('p', 'a.c')",
                 "p: no function matches the pattern 'a.c'; pprof_top lists the names");
    assert_error("SELECT * FROM pprof_source('p', 1)",
                 "pprof_source: function must be a pattern, as text; call it as "
                 "pprof_source('cpu.pb.gz', '^main[.]search$')");
    assert_error(FIRST_TEXT("1"), "pprof_source: folder must be a path");
    assert_error(FIRST_TEXT("'.' || char(0)"), "pprof_source: folder must be a path");
    assert_non_null(strstr(query("SELECT * FROM pprof_source('p', 'f(')"), "'f('"));
}

TEST(a_tilde_is_the_home_folder) {
    assert_int_equal(mkdir("home", 0700) | mkdir("home/src", 0700), 0);
    write_file("home/src/a.c", PP_STR(TEXT));
    write_profile("a.c");
    setenv("HOME", "home", 1); // NOLINT(concurrency-mt-unsafe): there is one thread
    assert_rows(FIRST_TEXT("'~/src'"), "two");
    assert_rows(FIRST_TEXT("'~/s*'"), "NULL"); // a folder is no glob
}

TEST(functions_of_one_name_start_at_the_earliest) {
    write_proto("p", "1{1:$'n'} 2{1:1 2:1} 4{1:1 4{1:1 2:5} 4{1:2 2:5} 4{1:3 2:5}}"
                     "5{1:1 2:$'f' 4:$'a.c' 5:4} 5{1:2 2:$'f' 4:$'a.c' 5:3}"
                     "5{1:3 2:$'f' 4:$'a.c' 5:5}");
    write_file("a.c", PP_STR(TEXT));
    assert_rows(LINES, "3|0|0|three\n4|0|0|four\n5|1|1|five");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_function_is_shown_from_its_start_to_its_last_value),
        SQL_TEST(a_file_that_comes_changes_or_goes_is_noticed),
        SQL_TEST(the_longest_ending_of_the_name_wins),
        SQL_TEST(files_read_the_same_however_they_were_saved),
        SQL_TEST(only_regular_files_are_read_and_none_in_the_sandbox),
        SQL_TEST(nothing_outside_the_folder_is_read),
        SQL_TEST(nothing_hidden_is_read),
        SQL_TEST(a_namesake_is_not_shown),
        SQL_TEST(a_function_is_known_by_the_name_that_its_author_wrote),
        SQL_TEST(unknown_and_impossible_lines_add_no_others),
        SQL_TEST(wrong_arguments_are_errors),
        SQL_TEST(a_tilde_is_the_home_folder),
        SQL_TEST(functions_of_one_name_start_at_the_earliest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
