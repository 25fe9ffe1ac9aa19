// pprof_filter: each of pprof's rules. The profiles are synthetic.
#include "support/stacks.h"

// Four samples. Location 2 is low, inlined into mid, inlined into top; 3 and 4 are in lib.
static const char program[] =
    "1{1:$'n' 2:$'count'} 3{1:1 5:$'/lib.so'}"
    "2{1:[2 1] 2:[1]} 2{1:[3 2 1] 2:[2]} 2{1:[4 1] 2:[4]} 2{2:[8]}"
    "4{1:1 4{1:1}} 4{1:2 4{1:4} 4{1:3} 4{1:2}} 4{1:3 2:1 4{1:6} 4{1:5}} 4{1:4 2:1}"
    "5{1:1 2:$'main'} 5{1:2 2:$'top'} 5{1:3 2:$'mid' 4:$'util.h'} 5{1:4 2:$'low'}"
    "5{1:5 2:$'copy(char*)'} 5{1:6 2:$'move'}";

#define FIRST "main;top;mid;low 1"
#define SECOND "main;top;mid;low;copy(char*);move 2"
#define THIRD "main;[lib.so] 4"

static const char labelled[] =
    "1{1:$'n' 2:$'count'} 4{1:1 4{1:1}} 5{1:1 2:$'f'}"
    "2{1:[1] 2:[1] 3{1:$'route' 2:$'/a=b'} 3{1:$'size' 3:64}}"
    "2{1:[1] 2:[2] 3{1:$'route' 2:$'/x'} 3{1:$'size' 3:-640} 3{1:$'route' 2:$'/y'}}"
    "2{1:[1] 2:[4] 3{1:$'size'}} 2{2:[8]}";

static const char *filter(const char *options) {
    return format("SELECT pprof_filter('p', %s)", options);
}

#define assert_filtered(options, expected) assert_stacks(filter(options), expected)

TEST(focus_and_ignore_match_names_files_and_mappings) {
    write_proto("p", program);
    assert_filtered("'focus=ov'", SECOND);
    assert_filtered("'focus=util\\.h'", FIRST "\n" SECOND);
    assert_filtered("'focus=^/lib'", SECOND "\n" THIRD);
    assert_filtered("'ignore=mid'", THIRD);
    assert_filtered("'ignore=^/lib'", FIRST);
    assert_filtered("'focus=nothing'", "");
    assert_filtered("'ignore=nothing'", FIRST "\n" SECOND "\n" THIRD);
}

TEST(hide_removes_lines_then_locations_then_samples) {
    write_proto("p", program);
    assert_filtered("'hide=util|move'", "main;top;low 1\nmain;top;low;copy(char*) 2\n" THIRD);
    assert_filtered("'hide=top|mid|low'", "main 1\nmain;copy(char*);move 2\n" THIRD);
    assert_filtered("'hide=lib|main'", "top;mid;low 1\ntop;mid;low 2");
}

TEST(show_keeps_matching_lines_or_all_of_a_matching_mapping) {
    write_proto("p", program);
    assert_filtered("'show=top|low|move'", "top;low 1\ntop;low;move 2");
    assert_filtered("'show=lib'", "copy(char*);move 2");
}

TEST(show_from_cuts_at_the_outermost_match) {
    write_proto("p", program);
    assert_filtered("'show_from=mid|low'", "mid;low 1\nmid;low;copy(char*);move 2");
    assert_filtered("'show_from=move'", "move 2");
    assert_filtered("'show_from=lib|move'", "copy(char*);move 2\n[lib.so] 4");
    write_stacks("p", "a;b;c;b;d 1");
    assert_filtered("'show_from=b'", "b;c;b;d 1");
}

TEST(prune_from_cuts_at_the_innermost_matching_name) {
    write_proto("p", program);
    assert_filtered("'prune_from=top|mid'", "main;top;mid 1\nmain;top;mid 2\n" THIRD "\n 8");
    assert_filtered("'prune_from=^copy$'", FIRST "\nmain;top;mid;low;copy(char*) 2\n" THIRD "\n 8");
    assert_filtered("'prune_from=util|lib|char'", stacks_of("'p'"));
    write_stacks("p", "a;b;c;b;d 1");
    assert_filtered("'prune_from=b'", "a;b;c;b 1");
}

TEST(noinlines_keeps_each_locations_last_line) {
    write_proto("p", program);
    assert_filtered("'noinlines'", "main;top 1\nmain;top;copy(char*) 2\n" THIRD "\n 8");
}

TEST(an_empty_pattern_turns_its_option_off_as_in_pprof) {
    write_proto("p", program);
    assert_filtered("'focus=', 'ignore=', 'hide=', 'show=', 'show_from=', 'prune_from='",
                    stacks_of("'p'"));
}

TEST(options_apply_from_left_to_right) {
    write_stacks("p", "a;b 1\na;c 2\nb;c 4");
    assert_filtered("'focus=b', 'hide=b'", "a 1\nc 4");
    assert_filtered("'hide=b', 'focus=b'", "");
    assert_filtered("'focus=b', 'focus=c'", "b;c 4");
    assert_rows("SELECT flat_pct FROM pprof_top(pprof_filter('p', 'focus=b')) WHERE flat",
                "80.0\n20.0");
}

TEST(drop_frames_comes_first_and_only_once) {
    write_proto("p", format("%s 7:$'mid|copy'", program));
    assert_filtered("'focus=low'", "");
    assert_filtered("'focus=low', 'all_frames'", FIRST "\n" SECOND);
    assert_stacks("pprof_filter('p')", "main;top 1\nmain;top 2\n" THIRD "\n 8");
    assert_filtered("'all_frames', 'hide=main', 'focus=move'", "top;mid;low;copy(char*);move 2");
}

TEST(tagfocus_and_tagignore_match_any_value_of_the_key) {
    write_proto("p", labelled);
    assert_filtered("'tagfocus=route=y'", "f 2");
    assert_filtered("'tagfocus=route=a=b'", "f 1");
    assert_filtered("'tagfocus=route='", "f 1\nf 2");
    assert_filtered("'tagfocus=route=64'", "");
    assert_filtered("'tagignore=route=x'", "f 1\nf 4\n 8");
}

TEST(a_number_matches_as_its_decimal_text) {
    write_proto("p", labelled);
    assert_filtered("'tagfocus=size=64'", "f 1\nf 2");
    assert_filtered("'tagfocus=size=^-'", "f 2");
    assert_filtered("'tagignore=size=64', 'tagfocus=size=^0$'", "f 4");
    static const char *const ranges[] = {"4kb", "64:", ":1mb", "-1:2kb"};
    for (size_t i = 0; i < PP_COUNT(ranges); i++)
        assert_error(filter(format("'tagfocus=size=%s'", ranges[i])),
                     format("p: '%s' is a range, but a number matches as its decimal text; choose "
                            "by size with pprof_select",
                            ranges[i]));
    assert_filtered("'tagfocus=route=12:30'", "");
}

TEST(labels_become_frames_with_the_first_key_nearest_the_root) {
    write_proto("p", labelled);
    assert_filtered("'tagroot=route,size'",
                    "/a=b;64;f 1\n/x,/y;-640;f 2\n<unknown>;0;f 4\n<unknown>;<unknown> 8");
    assert_filtered("'tagleaf=size,route'",
                    "f;64;/a=b 1\nf;-640;/x,/y 2\nf;0;<unknown> 4\n<unknown>;<unknown> 8");
    assert_rows(
        "SELECT DISTINCT filename FROM pprof_frames(pprof_filter('p', 'tagleaf=size,route'))"
        " WHERE position = 0",
        "route");
    assert_filtered("'tagroot=route', 'focus=/y'", "/x,/y;f 2");
}

TEST(a_long_value_that_many_samples_share_is_spelled_once) {
    pp_str samples = repeated(proto("2{2:[1] 3{1:1 2:2}}"), 200000);
    const char *rest = format("1{} 6:'' 6:'k' 6:'%s'", repeated(PP_STR("v"), 4 << 20).at);
    write_file("p", joined(samples, proto(rest)));
    assert_rows("SELECT length(name), flat FROM pprof_top(pprof_filter('p', 'tagroot=k'))",
                "4194304|200000");
}

TEST(an_unknown_key_lists_the_keys) {
    write_proto("p", labelled);
    assert_error(filter("'tagfocus=rout=x'"), "p: no label key 'rout'; it has route, size");
    assert_error(filter("'tagleaf=route,x'"), "p: no label key 'x'; it has route, size");
    assert_filtered("'tagignore=route=/', 'tagfocus=route=/'", "");
    write_stacks("p", "f 1");
    assert_error(filter("'tagroot=k'"), "p: no label key 'k'; it has none");
    const char *labels = "";
    for (int key = 'a'; key <= 'z'; key++)
        labels = format("%s 3{1:$'%c'}", labels, key);
    write_proto("p", format("1{} 2{2:[1] %s}", labels));
    assert_error(filter("'tagroot=?'"),
                 "p: no label key '?'; it has a, b, c, d, e, f, g, h, i, j, k, l, ...");
}

TEST(sample_index_sets_the_default_and_keeps_every_type) {
    write_proto("p", "1{1:$'a'} 1{1:$'b'} 1{1:$'a'} 1{1:$'1'} 1{1:$'a'} 2{2:[1 2 3 4 5]}");
    assert_filtered("'sample_index=a'", " 1");
    assert_filtered("'sample_index=0', 'noinlines'", " 1");
    assert_filtered("'sample_index=1'", " 4");
    assert_filtered("'sample_index=b', 'sample_index=4'", " 5");
    assert_rows("SELECT sample_values FROM pprof_samples(pprof_filter('p', 'sample_index=b'))",
                "[1,2,3,4,5]");
    assert_error(filter("'sample_index=c'"), "p: no sample type 'c'; it has a, b, a, 1, a");
    assert_error(filter("'sample_index=2'"),
                 "p: sample type 2 cannot be the default, as it has no name of its own");
}

TEST(the_header_and_the_labels_survive) {
    write_proto("p", format("%s 9:1 10:2 11{1:$'t' 2:$'u'} 12:3 13:$'c' 15:$'url'", labelled));
    assert_rows("SELECT * FROM pprof_meta(pprof_filter('p', 'focus=f'))",
                query("SELECT * FROM pprof_meta('p')"));
    assert_rows("SELECT * FROM pprof_labels(pprof_filter('p', 'focus=f'))",
                query("SELECT * FROM pprof_labels('p')"));
}

TEST(a_wrong_option_shows_the_right_way) {
    write_proto("p", labelled);
    assert_error(filter("'-focus=f'"),
                 "p: no filter option '-focus'; there are focus, ignore, hide, show, show_from, "
                 "prune_from, tagfocus, tagignore, tagroot, tagleaf, noinlines, sample_index and "
                 "all_frames");
    assert_error(filter("'focus'"), "p: write the option as 'focus=PATTERN'");
    assert_error(filter("'noinlines=false'"), "p: write the option as 'noinlines'");
    assert_error(filter("'tagfocus=/x'"), "p: write the option as 'tagfocus=KEY=PATTERN'");
    assert_error(filter("'tagignore=/x'"), "p: write the option as 'tagignore=KEY=PATTERN'");
    assert_error(filter("'hide=('"), "p: bad pattern '(': missing closing )");
    assert_error(filter("'tagfocus=route=('"), "p: bad pattern '(': missing closing )");
    assert_error(filter("NULL"), "pprof_filter: each option must be text, such as 'focus=PATTERN'; "
                                 "call it as pprof_filter(source, option, ...)");
    assert_rows("SELECT pprof_filter(NULL, 'focus=f')", "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(focus_and_ignore_match_names_files_and_mappings),
        SQL_TEST(hide_removes_lines_then_locations_then_samples),
        SQL_TEST(show_keeps_matching_lines_or_all_of_a_matching_mapping),
        SQL_TEST(show_from_cuts_at_the_outermost_match),
        SQL_TEST(prune_from_cuts_at_the_innermost_matching_name),
        SQL_TEST(noinlines_keeps_each_locations_last_line),
        SQL_TEST(an_empty_pattern_turns_its_option_off_as_in_pprof),
        SQL_TEST(options_apply_from_left_to_right),
        SQL_TEST(drop_frames_comes_first_and_only_once),
        SQL_TEST(tagfocus_and_tagignore_match_any_value_of_the_key),
        SQL_TEST(a_number_matches_as_its_decimal_text),
        SQL_TEST(labels_become_frames_with_the_first_key_nearest_the_root),
        SQL_TEST(a_long_value_that_many_samples_share_is_spelled_once),
        SQL_TEST(an_unknown_key_lists_the_keys),
        SQL_TEST(sample_index_sets_the_default_and_keeps_every_type),
        SQL_TEST(the_header_and_the_labels_survive),
        SQL_TEST(a_wrong_option_shows_the_right_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
