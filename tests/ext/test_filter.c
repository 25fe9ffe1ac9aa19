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

TEST(callees_and_callers_go_by_a_frames_exact_name) {
    write_proto("p", program);
    assert_filtered("'callees=mid'", "mid;low 1\nmid;low;copy(char*);move 2");
    assert_filtered("'callers=mid'", "mid;top;main 1\nmid;top;main 2");
    assert_filtered("'callees=copy(char*)'", "copy(char*);move 2");
    assert_filtered("'callers=[lib.so]'", "[lib.so];main 4");
    assert_filtered("'callers=main'", "main 1\nmain 2\nmain 4");
    assert_filtered("'callees=mi'", "");
    assert_filtered("'callees=util.h'", "");
    assert_filtered("'callers='", "");
    assert_filtered("'noinlines', 'callees=mid'", "");
    write_proto("p", format("%s 7:$'mid'", program));
    assert_filtered("'callees=top'", "top 1\ntop 2");
    write_proto("p", "1{} 4{1:1} 4{1:2 4{1:1}} 5{1:1 3:$'\xff'} 2{1:[2 1] 2:1}");
    assert_filtered("'callees=<unknown>'", "<unknown>;\\xff 1");
    assert_filtered("'callers=\\xff'", "\\xff;<unknown> 1");
}

TEST(callees_and_callers_cut_a_recursion_at_its_outermost_call) {
    write_stacks("p", "a;b;c;b;d 1\nb;b 2");
    assert_filtered("'callees=b'", "b;c;b;d 1\nb;b 2");
    assert_filtered("'callers=b'", "b;a 1\nb 2");
    // The one location, which recurs, is c inlined into b inlined into a.
    write_proto("p", "1{} 4{1:1 4{1:3} 4{1:2} 4{1:1}} 5{1:1 2:$'a'} 5{1:2 2:$'b'} 5{1:3 2:$'c'}"
                     "2{1:[1 1] 2:1}");
    assert_filtered("'callees=b'", "b;c;a;b;c 1");
    assert_filtered("'callers=b'", "b;a 1");
    assert_filtered("'callees=b', 'hide=c', 'reverse'", "b;a;b 1");
}

TEST(callees_and_callers_add_up_to_the_functions_cum) {
    assert_rows(
        "SELECT count(*) > 50, sum(cum IS NOT (SELECT total FROM pprof_info("
        " pprof_filter(t.profile, column1 || t.name))))"
        " FROM pprof_top('testdata/go-cpu.pb.gz') AS t, (VALUES ('callees='), ('callers='))",
        "1|0");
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
    assert_filtered("'focus=', 'ignore=', 'hide=', 'show=', 'show_from=', 'prune_from=', "
                    "'tagfocus=', 'tagignore='",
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

TEST(a_number_is_compared_as_a_number_but_matches_a_pattern_as_text) {
    write_proto("p", labelled);
    assert_filtered("'tagfocus=size=64'", "f 1");
    assert_filtered("'tagfocus=size=+64'", "f 1");
    assert_filtered("'tagfocus=size=-640:0'", "f 2\nf 4");
    assert_filtered("'tagignore=size=0:'", "f 2\n 8");
    assert_filtered("'tagfocus=size=6.'", "f 1\nf 2");
    assert_filtered("'tagignore=size=64', 'tagfocus=size=^0$'", "f 4");
    write_proto("p",
                "1{} 2{2:[1] 3{1:$'n' 3:9007199254740993}} 2{2:[2] 3{1:$'n' 3:9007199254740992}}"
                "2{2:[4] 3{1:$'status' 2:$'200 OK'}} 2{2:[8] 3{1:$'status' 3:200}} 2{2:[16] "
                "3{1:$'status' 3:1200}}");
    assert_filtered("'tagfocus=n=9007199254740993'", " 1");
    assert_filtered("'tagfocus=status=200'", " 4\n 8");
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
    assert_error(
        filter("'-focus=f'"),
        "p: no filter option '-focus'; there are focus, ignore, hide, show, show_from, "
        "prune_from, callees, callers, tagfocus, tagignore, tagroot, tagleaf, taghide, "
        "tagshow, tag, between, sum, "
        "noidle, noinlines, lines, name_frames, reverse, demangle, sample_index and all_frames");
    assert_error(filter("'focus'"), "p: write the option as 'focus=PATTERN'");
    assert_error(filter("'noinlines=false'"), "p: write the option as 'noinlines'");
    assert_error(filter("'tag=run'"), "p: write the option as 'tag=KEY=VALUE'");
    assert_error(filter("'tag==1'"), "p: write the option as 'tag=KEY=VALUE'");
    assert_error(filter("'demangle='"), "p: write the option as 'demangle=STYLE'");
    assert_error(filter("'taghide=('"), "p: bad pattern '(': missing closing )");
    assert_error(filter("'hide=('"), "p: bad pattern '(': missing closing )");
    assert_error(filter("'tagfocus=route=('"), "p: bad pattern '(': missing closing )");
    assert_error(filter("NULL"), "pprof_filter: each option must be text, such as 'focus=PATTERN'; "
                                 "call it as pprof_filter(source, option, ...)");
    assert_rows("SELECT pprof_filter(NULL, 'focus=f')", "NULL");
}

static const char measured[] =
    "1{} 2{2:[1] 3{1:$'wait' 3:5 4:$'milliseconds'}} 2{2:[2] 3{1:$'wait' 3:5 4:$'seconds'}}"
    "2{2:[4] 3{1:$'wait' 3:1500}} 2{2:[8] 3{1:$'bytes' 3:4096}} 2{2:[16] 3{1:$'request' 3:4097}}"
    "2{2:[32] 3{1:$'worker' 3:5}}";

TEST(a_range_includes_its_ends_and_converts_units) {
    write_proto("p", measured);
    assert_filtered("'tagfocus=wait=5000us'", " 1");
    assert_filtered("'tagfocus=wait=5ms:5s'", " 1\n 2\n 4");
    assert_filtered("'tagfocus=wait=5000001ns:4999ms'", " 4");
    assert_filtered("'tagfocus=wait=1.5s:'", " 2\n 4");
    assert_filtered("'tagfocus=wait=:1.499s'", " 1");
    assert_filtered("'tagfocus=wait=2:5s'", " 2");
    assert_filtered("'tagfocus=wait=5'", " 1\n 2");
    assert_filtered("'tagfocus=bytes=4kb'", " 8");
    assert_filtered("'tagfocus=request=:4KB'", "");
    assert_filtered("'tagfocus=request=-9999999999999999999pb:9999999999999999999pb'", " 16");
}

TEST(a_range_that_no_label_can_be_held_to_is_an_error) {
    write_proto("p", measured);
    assert_error(filter("'tagfocus=wait=4kb:'"),
                 "p: cannot compare '4kb:' with label 'wait', whose unit is 'milliseconds'");
    assert_error(filter("'tagignore=worker=5s'"),
                 "p: cannot compare '5s' with label 'worker', whose unit is ''");
}

TEST(without_a_key_a_range_goes_with_any_label_and_every_pattern_must_match) {
    write_proto("p", measured);
    assert_filtered("'tagfocus=4kb:'", " 8\n 16");
    assert_filtered("'tagfocus=5'", " 1\n 2\n 32");
    write_proto("p", labelled);
    assert_filtered("'tagfocus=^route:/x$'", "f 2");
    assert_filtered("'tagfocus=/x,/y,size:-'", "f 2");
    assert_filtered("'tagfocus=/x,/a'", "");
    assert_filtered("'tagignore==a=b'", "f 2\nf 4\n 8");
}

TEST(a_list_is_split_at_the_commas_outside_brackets) {
    write_proto(
        "p",
        "1{} 2{2:[1] 3{1:$'k' 2:$'aa'}} 2{2:[2] 3{1:$'k' 2:$'a,b'}} 2{2:[4] 3{1:$'k' 2:$'C'}}");
    assert_filtered("'tagfocus=k=aa,C'", " 1\n 4");
    assert_filtered("'tagfocus=k=(?i)AA,c'", " 1");
    assert_filtered("'tagfocus=k=a{2,3},C'", " 1\n 4");
    static const char *const commas[] = {"(a,b)",         "a[,]", "a[],]",   "a[(,]",
                                         "a[[:digit:],]", "a\\,", "\\Qa,\\E"};
    for (size_t i = 0; i < PP_COUNT(commas); i++)
        assert_filtered(format("'tagfocus=k=%s,C'", commas[i]), " 2\n 4");
    assert_filtered("'tagfocus=k=a[^],],C'", " 1\n 4");
    assert_error(filter("'tagfocus=k=C,[a,b'"), "p: bad pattern '[a,b': missing closing ]");
}

TEST(a_frame_for_a_number_has_its_unit) {
    write_proto("p", measured);
    assert_filtered("'tagfocus=wait=0:', 'tagroot=wait'", "5ms 1\n5s 2\n1500 4");
}

#define assert_labels(options, expected)                                                           \
    assert_rows("SELECT replace(labels, '\"', '') FROM pprof_samples(pprof_filter('p', " options   \
                "))",                                                                              \
                expected)

TEST(taghide_and_tagshow_remove_labels_and_no_samples) {
    write_proto("p", labelled);
    assert_labels("'taghide=^r'", "{size:64}\n{size:-640}\n{size:0}\n{}");
    assert_labels("'tagshow=^r'", "{route:/a=b}\n{route:[/x,/y]}\n{}\n{}");
    assert_labels("'taghide=', 'tagshow=', 'tagfocus=size=64'", "{route:/a=b,size:64}");
}

TEST(tag_replaces_a_key_and_later_options_see_it) {
    write_proto("p", labelled);
    assert_labels("'tag=route=a=1'",
                  "{size:64,route:a=1}\n{size:-640,route:a=1}\n{size:0,route:a=1}\n{route:a=1}");
    assert_rows("SELECT DISTINCT str, num FROM pprof_labels(pprof_filter('p', 'tag=size=')) WHERE "
                "key = 'size'",
                "|NULL");
    write_stacks("p", "f 1");
    assert_filtered("'tag=run=7', 'tagroot=run'", "7;f 1");
}

// The names are those of `go tool pprof -top -lines`.
TEST(lines_tells_a_functions_lines_apart) {
    write_proto("p", "1{} 5{1:1 2:$'f' 4:$'f.c'} 5{1:2 2:$'g'} 5{1:3 3:$'symbol'}"
                     "4{1:1 4{1:1 2:7}} 4{1:2 4{1:2} 4{1:1 2:9}} 4{1:3 4{1:3 2:1}}"
                     "2{1:[1] 2:[1]} 2{1:[2] 2:[2]} 2{1:[3] 2:[4]}");
    assert_filtered("'lines'", "f f.c:7 1\nf f.c:9;g 2\nsymbol 4");
    assert_filtered("'lines', 'focus=:9$'", "f f.c:9;g 2");
}

TEST(name_frames_lets_patterns_match_the_names_that_reports_show) {
    write_proto("p", program);
    assert_filtered("'focus=^\\[lib\\.so]$'", "");
    assert_filtered("'name_frames', 'focus=^\\[lib\\.so]$'", THIRD);
    assert_filtered("'name_frames', 'hide=^\\[lib'", FIRST "\n" SECOND "\nmain 4");
    write_proto("p", "1{} 5{1:1} 5{1:2 3:$'symbol'} 4{1:1 4{1:1} 4{1:2}} 4{1:2}"
                     "2{1:[1] 2:[1]} 2{1:[2] 2:[2]}");
    assert_filtered("'name_frames', 'focus=^<unknown>$'", "symbol;<unknown> 1\n<unknown> 2");
    assert_filtered("'name_frames', 'hide=^symbol$'", "<unknown> 1\n<unknown> 2");
}

TEST(reverse_turns_inlined_calls_round_too) {
    write_proto("p", program);
    assert_filtered("'reverse'",
                    "low;mid;top;main 1\nmove;copy(char*);low;mid;top;main 2\n[lib.so];main 4\n 8");
    assert_filtered("'reverse', 'reverse'", FIRST "\n" SECOND "\n" THIRD "\n 8");
    write_proto("p", format("%s 7:$'mid'", program));
    assert_filtered("'reverse', 'focus=top'", "top;main 1\ntop;main 2");
}

TEST(a_windows_library_is_named_without_its_folders) {
    write_proto("p", "1{} 3{1:1 5:$'C:\\Windows/System32\\ntdll.dll'} 4{1:1 2:1} 2{1:[1] 2:[1]}");
    assert_filtered("'focus=System32'", "[ntdll.dll] 1");
}

TEST(what_only_resembles_a_number_is_a_pattern) {
    write_proto("p", "1{} 2{2:[1] 3{1:$'k' 3:105 4:$'s'}} 2{2:[2] 3{1:$'k' 3:5 4:$'s'}}"
                     "2{2:[4] 3{1:$'k' 2:$'1.0005s 5 s 1:x 00000000000000000005'}}");
    assert_filtered("'tagfocus=k=0000000000000000005'", " 2\n 4");
    assert_filtered("'tagfocus=k=00000000000000000005'", " 4");
    assert_filtered("'tagfocus=k=1.5'", " 1");
    assert_filtered("'tagfocus=k=1.0005s'", " 4");
    assert_filtered("'tagfocus=k=5 s'", " 4");
    assert_filtered("'tagfocus=k=5s|^10'", " 1\n 4");
    assert_filtered("'tagfocus=k=1:x'", " 4");
}

TEST(a_range_passes_over_the_labels_that_it_cannot_be_held_to) {
    write_proto("p", "1{} 2{2:[1] 3{1:$'k' 3:5 4:$'s'}} 2{2:[2] 3{1:$'k' 3:5 4:$'kb'}}"
                     "2{2:[4] 3{1:$'alignment' 3:5120}} 2{2:[8] 3{1:$'size' 2:$'5kb'}}"
                     "2{2:[16] 3{1:$'5kb' 2:$'text'}}");
    assert_filtered("'tagfocus=k=5s'", " 1");
    assert_filtered("'tagfocus=5kb'", " 2\n 4\n 8");
    assert_error(filter("'tagfocus=k=1s:9kb'"),
                 "p: cannot compare '1s:9kb' with label 'k', whose unit is 's'");
}

TEST(the_empty_key_is_a_key_if_a_label_has_it) {
    write_proto("p", "1{} 2{2:[1] 3{2:$'x'}} 2{2:[2] 3{1:$'k' 2:$'x'}}");
    assert_filtered("'tagfocus==x'", " 1");
}

// Given a system name, pprof would take <idle> for C++, and shorten it.
TEST(a_frame_for_a_label_has_no_system_name_that_pprof_would_shorten) {
    write_proto("p", "1{} 2{2:[1] 3{1:$'k' 2:$'<idle>'}} 2{2:[2] 3{1:$'k' 2:$'busy'}}");
    assert_rows("SELECT name, system_name FROM pprof_functions(pprof_filter('p', 'tagroot=k'))",
                "<idle>|<?>\nbusy|busy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(focus_and_ignore_match_names_files_and_mappings),
        SQL_TEST(hide_removes_lines_then_locations_then_samples),
        SQL_TEST(show_keeps_matching_lines_or_all_of_a_matching_mapping),
        SQL_TEST(show_from_cuts_at_the_outermost_match),
        SQL_TEST(callees_and_callers_go_by_a_frames_exact_name),
        SQL_TEST(callees_and_callers_cut_a_recursion_at_its_outermost_call),
        SQL_TEST(callees_and_callers_add_up_to_the_functions_cum),
        SQL_TEST(prune_from_cuts_at_the_innermost_matching_name),
        SQL_TEST(noinlines_keeps_each_locations_last_line),
        SQL_TEST(an_empty_pattern_turns_its_option_off_as_in_pprof),
        SQL_TEST(options_apply_from_left_to_right),
        SQL_TEST(drop_frames_comes_first_and_only_once),
        SQL_TEST(tagfocus_and_tagignore_match_any_value_of_the_key),
        SQL_TEST(a_number_is_compared_as_a_number_but_matches_a_pattern_as_text),
        SQL_TEST(labels_become_frames_with_the_first_key_nearest_the_root),
        SQL_TEST(a_long_value_that_many_samples_share_is_spelled_once),
        SQL_TEST(an_unknown_key_lists_the_keys),
        SQL_TEST(sample_index_sets_the_default_and_keeps_every_type),
        SQL_TEST(the_header_and_the_labels_survive),
        SQL_TEST(a_wrong_option_shows_the_right_way),
        SQL_TEST(a_range_includes_its_ends_and_converts_units),
        SQL_TEST(a_range_that_no_label_can_be_held_to_is_an_error),
        SQL_TEST(without_a_key_a_range_goes_with_any_label_and_every_pattern_must_match),
        SQL_TEST(a_list_is_split_at_the_commas_outside_brackets),
        SQL_TEST(a_frame_for_a_number_has_its_unit),
        SQL_TEST(taghide_and_tagshow_remove_labels_and_no_samples),
        SQL_TEST(tag_replaces_a_key_and_later_options_see_it),
        SQL_TEST(lines_tells_a_functions_lines_apart),
        SQL_TEST(name_frames_lets_patterns_match_the_names_that_reports_show),
        SQL_TEST(reverse_turns_inlined_calls_round_too),
        SQL_TEST(a_windows_library_is_named_without_its_folders),
        SQL_TEST(what_only_resembles_a_number_is_a_pattern),
        SQL_TEST(a_range_passes_over_the_labels_that_it_cannot_be_held_to),
        SQL_TEST(the_empty_key_is_a_key_if_a_label_has_it),
        SQL_TEST(a_frame_for_a_label_has_no_system_name_that_pprof_would_shorten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
