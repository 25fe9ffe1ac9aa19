// How a filter's options combine, and the options that choose by time and add samples up. The
// profiles are synthetic, but for the recordings in testdata.
#include "support/stacks.h"

#define HEAD "1{1:$'n' 2:$'count'} 4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'main'} 5{1:2 2:$'work'}"
#define AT(time, unit) "3{1:$'timestamp' 3:" #time " 4:$'" unit "'}"
#define AT_MS(time) AT(time, "ms")

// The times are 1.5, 0, 1 and 3 seconds after the first. The last sample has none.
static const char timed[] = HEAD "2{1:[2 1] 2:[1]" AT_MS(11500) "} 2{1:[1] 2:[2]" AT_MS(
    10000) "}"
           "2{1:[2 1] 2:[4]" AT(11, "seconds") "} 2{1:[2 1] 2:[8]" AT(13000000000,
                                                                      "") "} 2{1:[1] 2:[16]}";

static const char *values_after(const char *options) {
    return query(
        format("SELECT group_concat(value) FROM pprof_samples(pprof_filter('p', %s))", options));
}

TEST(between_counts_seconds_from_the_first_timestamp) {
    write_proto("p", timed);
    assert_string_equal(values_after("'between=0,1'"), "2");
    assert_string_equal(values_after("'between=1,3'"), "1,4");
    assert_string_equal(values_after("'between=1.000000001,'"), "1,8");
    assert_string_equal(values_after("'between=,1.5'"), "2,4");
    assert_string_equal(values_after("'between=-1,1e1'"), "1,2,4,8");
    assert_string_equal(values_after("'between=,'"), "1,2,4,8,16");
    assert_string_equal(values_after("'between=4,4'"), "NULL");
    assert_string_equal(values_after("'focus=work', 'between=1,1.5'"), "4");
    assert_string_equal(values_after("'taghide=time', 'between=0,9'"), "NULL");
}

TEST(between_needs_two_ends_and_a_time) {
    write_proto("p", timed);
    static const char *const wrong[] = {"1", "2,1", "500ms,1", "0,1,2"};
    for (size_t i = 0; i < PP_COUNT(wrong); i++)
        assert_error(format("SELECT pprof_filter('p', 'between=%s')", wrong[i]),
                     format("p: write the option as 'between=FROM,TO', in seconds and the earlier "
                            "first, such as 'between=1.5,3'; not '%s'",
                            wrong[i]));
    write_proto("q", HEAD "2{1:[1] 2:[1] 3{1:$'thread' 2:$'a'}}");
    assert_error("SELECT pprof_filter('q', 'between=0,1')",
                 "q: no label key 'timestamp'; it has thread");
    assert_error(
        "SELECT pprof_filter(pprof_filter('q', 'tag=timestamp=noon'), 'between=0,1') IS NULL",
        format("BLOB of %s bytes: between needs times, but the label 'timestamp' is text",
               query("SELECT length(pprof_filter('q', 'tag=timestamp=noon'))")));
}

TEST(sum_adds_up_equal_samples_where_it_stands) {
    write_proto("p", timed);
    assert_string_equal(values_after("'sum'"), "1,2,4,8,16");
    assert_string_equal(values_after("'taghide=timestamp', 'sum'"), "13,18");
    assert_string_equal(values_after("'sum', 'taghide=timestamp'"), "1,2,4,8,16");
    assert_string_equal(values_after("'taghide=.', 'sum', 'hide=work'"), "13,18");
    assert_string_equal(values_after("'taghide=.', 'sum', 'hide=work', 'sum'"), "31");
}

TEST(sum_ignores_the_order_of_keys_and_is_exact) {
    write_proto("p",
                HEAD "2{1:[1] 2:[" INT64_MAX_TEXT "] 3{1:$'a' 3:1} 3{1:$'b' 3:2}}"
                     "2{1:[1] 2:[1] 3{1:$'b' 3:2} 3{1:$'a' 3:1}} 2{1:[1] 2:[-3] 3{1:$'a' 3:1}}");
    assert_error("SELECT pprof_filter('p', 'sum')", "p: " SUM_OVERFLOWS);
    assert_string_equal(values_after("'taghide=b', 'sum'"), "9223372036854775805");
}

// Gains and losses of one stack are added up before a report sees them.
TEST(samples_that_share_a_stack_report_as_if_they_did_not) {
    write_proto("p",
                HEAD "2{1:[2 1] 2:[5] 3{1:$'k' 3:1}} 2{1:[2 1] 2:[-5] 3{1:$'k' 3:2}}"
                     "2{1:[1] 2:[" INT64_MAX_TEXT "] 3{1:$'k' 3:1}} 2{1:[1] 2:[9] 3{1:$'k' 3:2}}"
                     "2{1:[1] 2:[-10] 3{1:$'k' 3:3}}");
    static const char *const sources[] = {"p", "p*"}; // A merge shares equal stacks.
    for (size_t i = 0; i < PP_COUNT(sources); i++) {
        const char *source = sources[i];
        assert_rows(
            format("SELECT name, flat, cum FROM pprof_tree('%s')", source),
            "all|0|9223372036854775806\nmain|9223372036854775806|9223372036854775806\nwork|0|0");
        assert_rows(format("SELECT name, flat FROM pprof_top('%s')", source),
                    "main|9223372036854775806");
        assert_rows(format("SELECT pprof_folded('%s')", source), "main 9223372036854775806\n");
    }
}

static const char *const options[] = {"focus=a",
                                      "ignore=^m",
                                      "hide=e",
                                      "show=[a-m]",
                                      "show_from=o",
                                      "prune_from=r",
                                      "noinlines",
                                      "lines",
                                      "name_frames",
                                      "reverse",
                                      "tagroot=KEY",
                                      "tagleaf=KEY,KEY",
                                      "tagfocus=KEY=.",
                                      "tagignore=KEY=s",
                                      "taghide=stamp",
                                      "tag=KEY=constant",
                                      "sum",
                                      "demangle",
                                      "callees=main.serve",
                                      "callers=main.search"};

static const char *samples_of(const char *source) {
    return query(format("SELECT stack, sample_values, (SELECT group_concat(key || value) FROM "
                        "(SELECT * FROM json_each(labels) ORDER BY key)) FROM pprof_samples(%s)",
                        source));
}

static void check_combinations(const char *path, const char *key) {
    bind_blob(":p", read_file(path));
    uint64_t seed = 1;
    for (int turn = 0; turn < 150; turn++) {
        const char *at_once = ":p";
        const char *in_turn = ":p";
        for (int i = 0; i < 4; i++) {
            const char *option = format("replace('%s', 'KEY', '%s')",
                                        options[random_below(&seed, PP_COUNT(options))], key);
            at_once = format("%s, %s", at_once, option);
            in_turn = format("pprof_encode(pprof_filter(%s, %s))", in_turn, option);
        }
        const char *expected = samples_of(in_turn);
        // Once no sample is left, a second filter no longer knows the key.
        if (!strstr(expected, "no label key"))
            assert_string_equal(samples_of(format("pprof_filter(%s)", at_once)), expected);
    }
}

TEST(options_in_one_call_do_what_they_do_in_turn) {
    check_combinations("testdata/go-cpu.pb.gz", "route");
    check_combinations("testdata/small/events.jfr", "thread");
}

// Each of 20,000 samples has the same 2,000 frames, which would take 160 MB if they were copied.
TEST(a_shared_stack_counts_once_towards_max_bytes) {
    pp_buffer json = pp_buffer_in(test_pool());
    pp_put(&json, PP_STR("{\"startTime\":0,\"endTime\":20000,\"nodes\":["));
    for (int id = 0; id <= 2000; id++)
        pp_put_format(&json,
                      "%s{\"id\":%d,\"callFrame\":{\"functionName\":\"%s\"},\"children\":[%s]}",
                      id ? "," : "", id + 1,
                      id == 0  ? "(root)"
                      : id % 2 ? "odd"
                               : "even",
                      id < 2000 ? format("%d", id + 2) : "");
    pp_put_format(&json, "],\"samples\":[%s2001],\"timeDeltas\":[%s1]}",
                  repeated(PP_STR("2001,"), 19999).at, repeated(PP_STR("1,"), 19999).at);
    write_file("p", pp_contents(&json));
    query("SELECT pprof_config('max_bytes', 4000000)");
    assert_rows("SELECT name, flat, cum FROM pprof_top('p', 'samples')",
                "even|20000|20000\nodd|0|20000");
    assert_rows("SELECT * FROM pprof_edges('p', 'samples')",
                "even|odd|20000|count\nodd|even|20000|count");
    assert_rows("SELECT count(*), max(flat) FROM pprof_tree('p', 'samples')", "2001|20000");
    assert_rows("SELECT substr(pprof_folded('p', 'samples'), -11)", "even 20000\n");
    assert_rows("SELECT flat FROM pprof_top('p*', 'samples') LIMIT 1", "20000");
    assert_rows("SELECT count(*), max(cum) FROM pprof_top_by('p', 'timestamp', 'samples', NULL, "
                "1e6) WHERE name = 'odd'",
                "21|1000");
    assert_rows("SELECT name FROM pprof_frames('p') WHERE sample_id = 12345 AND position = 1999",
                "odd");
    assert_rows("SELECT samples FROM pprof_info(pprof_filter('p', 'taghide=timestamp', 'sum'))",
                "1");
}

// A function's result is not decoded by the next one, so it must be just what its bytes hold.
TEST(a_result_equals_its_bytes) {
    static const char *const tables[] = {"samples",  "functions", "locations", "lines",
                                         "mappings", "meta",      "labels"};
    for (const char **path = paths_matching("testdata/small/*"); *path; path++) {
        const char *made = format("pprof_filter('%s', 'tag=k=v')", *path);
        if (strcmp(query(format("SELECT pprof_error('%s')", *path)), "NULL") != 0)
            continue;
        for (size_t i = 0; i < PP_COUNT(tables); i++)
            assert_rows(format("SELECT * FROM pprof_%s(%s)", tables[i], made),
                        query(format("SELECT * FROM pprof_%s(pprof_encode(%s))", tables[i], made)));
    }
}

TEST(a_style_applies_to_names_that_were_there_before) {
    write_proto("p",
                "1{1:$'n'} 2{1:[1] 2:[1]} 4{1:1 4{1:1}} 5{1:1 2:$'geo::area' 3:$'_ZN3geo4areaEd'}");
    assert_stacks("SELECT pprof_symbolize(pprof_filter('p', 'noinlines'), 'demangle=full')",
                  "geo::area(double) 1");
    assert_stacks("SELECT pprof_symbolize('p')", "geo::area 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(between_counts_seconds_from_the_first_timestamp),
        SQL_TEST(between_needs_two_ends_and_a_time),
        SQL_TEST(sum_adds_up_equal_samples_where_it_stands),
        SQL_TEST(sum_ignores_the_order_of_keys_and_is_exact),
        SQL_TEST(samples_that_share_a_stack_report_as_if_they_did_not),
        SQL_TEST(options_in_one_call_do_what_they_do_in_turn),
        SQL_TEST(a_shared_stack_counts_once_towards_max_bytes),
        SQL_TEST(a_result_equals_its_bytes),
        SQL_TEST(a_style_applies_to_names_that_were_there_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
