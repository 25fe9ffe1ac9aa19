// pprof_source, on synthetic profiles and source files.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "support/stacks.h"

#define TEXT "one\ntwo\nthree\nfour\nfive\nsix\nseven\n"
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
    write_file("a.c", PP_STR("a\nb\nc"));
    assert_rows(LINES, "2|0|0|b\n3|5|5|c\n5|0|2|NULL");
    assert_int_equal(remove("a.c"), 0);
    assert_rows(LINES, WITHOUT_TEXT);
}

TEST(the_longest_ending_of_the_name_wins) {
    assert_int_equal(mkdir("src", 0700) | mkdir("src/lib", 0700), 0);
    write_file("src/a.c", PP_STR("\nshort"));
    write_file("src/lib/a.c", PP_STR("\nlong"));
    write_profile("/build/lib/a.c");
    assert_rows(FIRST_TEXT("'src'"), "long");
    assert_rows(FIRST_TEXT("NULL"), "NULL");
    write_profile("C:\\x5cbuild\\x5clib\\x5ca.c");
    assert_rows(FIRST_TEXT("'src/'"), "long");
    write_profile("src/a.c");
    assert_rows(FIRST_TEXT("'elsewhere'"), "short");
}

TEST(files_read_the_same_however_they_were_saved) {
    write_profile("a.c");
    write_file("a.c", PP_STR("\xef\xbb\xbfone\r\ntwo\r\nthree\r\nfour\r\nfive"));
    assert_rows(LINES, WITH_TEXT);
    write_file("a.c", PP_STR("\xff\xfe"
                             "a\0\r\0\n\0\xe9\0\r\0\n\0"));
    assert_rows(FIRST_TEXT("NULL"), "\u00e9");
    write_file("a.c", PP_STR("\n\tcaf\xe9 \n"));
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

TEST(unknown_and_impossible_lines_add_no_others) {
    write_proto("p", "1{1:$'n'} 2{1:1 2:1} 2{1:2 2:2} 2{1:3 2:4} 5{1:1 2:$'f' 4:$'a.c'}"
                     "4{1:1 4{1:1}} 4{1:2 4{1:1 2:6}} 4{1:3 4{1:1 2:" INT64_MAX_TEXT "}}");
    write_file("a.c", PP_STR(TEXT));
    assert_rows(LINES, "0|1|1|NULL\n6|2|2|six\n7|0|0|seven\n" INT64_MAX_TEXT "|4|4|NULL");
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
        SQL_TEST(unknown_and_impossible_lines_add_no_others),
        SQL_TEST(wrong_arguments_are_errors),
        SQL_TEST(a_tilde_is_the_home_folder),
        SQL_TEST(functions_of_one_name_start_at_the_earliest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
