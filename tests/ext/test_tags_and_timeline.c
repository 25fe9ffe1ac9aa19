// pprof_tags and pprof_timeline, on synthetic profiles, and against sums of the samples in SQL.
#include "support/stacks.h"

#define HEAD "1{1:$'n' 2:$'count'} 4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}"
#define K(text) "3{1:$'k' 2:$'" text "'}"
#define AT(nanos) "3{1:$'timestamp' 3:" #nanos " 4:$'nanoseconds'}"

TEST(tags_has_each_value_of_each_key_but_the_time) {
    bind_blob(":p", proto(HEAD "2{2:1 3{1:$'k' 2:$'x'} 3{1:$'b' 2:$'x'} 3{1:$'timestamp' 3:5}}"
                               "2{2:-4 3{1:$'k' 2:$'y'} 3{1:$'b' 3:8 4:$'bytes'}}"
                               "2{2:2 3{1:$'b' 3:8} 3{1:$'k' 3:8}} 2{2:3 3{1:$'b' 2:$'x'}}"));
    assert_rows("SELECT * FROM pprof_tags(:p)", "b|x|4|40.0|count|NULL\n"
                                                "b|8|-2|-20.0|count|bytes\n"
                                                "k|y|-4|-40.0|count|NULL\n"
                                                "k|NULL|3|30.0|count|NULL\n"
                                                "k|8|2|20.0|count|NULL\n"
                                                "k|x|1|10.0|count|NULL");
    bind_blob(":p", proto(HEAD "2{2:1}"));
    assert_rows("SELECT * FROM pprof_tags(:p)", "");
    bind_blob(":p", proto("6:''"));
    assert_rows("SELECT * FROM pprof_tags(:p)", "");
}

TEST(tags_counts_a_sample_once_under_each_of_its_values) {
    bind_blob(":p", proto(HEAD "2{2:1 " K("y") K("x") K("y") "} 2{2:0} 2{2:0 " K("\xff") "}"));
    assert_rows("SELECT label, total FROM pprof_tags(:p)", "x|1\ny|1\nNULL|0\n\\xff|0");
}

TEST(tags_with_options_are_those_of_the_filtered_profile) {
    bind_text(":p", "testdata/go-cpu.pb.gz");
    const char *const options[] = {"'focus=runtime'", "'tagfocus=route=search', 'ignore=sort'",
                                   "'ignore=serve'"};
    for (size_t i = 0; i < PP_COUNT(options); i++)
        assert_rows(format("SELECT * FROM pprof_tags(:p, 0, json_array(%s))", options[i]),
                    query(format("SELECT * FROM pprof_tags(pprof_filter(:p, %s), 0)", options[i])));
}

TEST(the_tags_of_events_are_those_of_their_samples) {
    bind_text(":p", "testdata/small/events.jfr");
    assert_rows("SELECT key, label, total FROM pprof_tags(:p, 0) WHERE label NOTNULL ORDER BY 1, 2",
                query("SELECT key, ifnull(str, num), sum(value) FROM pprof_samples(:p, 0)"
                      " JOIN pprof_labels(:p) USING (sample_id) WHERE key != 'timestamp'"
                      " GROUP BY 1, 2"));
}

TEST(a_sum_that_does_not_fit_is_an_error) {
    write_proto("p", HEAD "2{2:" INT64_MAX_TEXT " " K("x") AT(1) "} 2{2:1 " K("x") AT(1) "}");
    assert_error("SELECT total FROM pprof_tags('p')", "p: " SUM_OVERFLOWS);
    assert_error("SELECT total FROM pprof_timeline('p')", "p: " SUM_OVERFLOWS);
}

// The first time is 1,000 ns, and the last is 25,000 ns after it. One sample has none.
static const char events[] =
    HEAD "2{1:1 2:1 3{1:$'k' 2:$'y'} 3{1:$'timestamp' 3:26 4:$'microseconds'}}"
         "2{1:2 2:2 3{1:$'k' 2:$'y'} 3{1:$'timestamp' 3:1000}}"
         "2{1:1 2:4 3{1:$'timestamp' 3:10999}}"
         "2{1:1 2:8 3{1:$'k' 3:7} 3{1:$'k' 2:$'y'} 3{1:$'k' 3:7} 3{1:$'timestamp' 3:11000}}"
         "2{1:1 2:16 3{1:$'k' 2:$'y'} 3{1:$'timestamp' 3:1001}} 2{1:1 2:32 3{1:$'k' 2:$'z'}}";

TEST(a_timeline_has_a_row_for_each_value_and_interval_with_samples) {
    write_proto("p", events);
    assert_rows("SELECT * FROM pprof_timeline('p', 'k', NULL, 3)", "NULL|0|0.0|1.0e-05|4|count|2\n"
                                                                   "7|1|1.0e-05|2.0e-05|8|count|2\n"
                                                                   "y|0|0.0|1.0e-05|18|count|2\n"
                                                                   "y|1|1.0e-05|2.0e-05|8|count|2\n"
                                                                   "y|2|2.0e-05|3.0e-05|1|count|2");
    assert_rows("SELECT label, slot, total FROM pprof_timeline('p', NULL, NULL, 3)",
                "NULL|0|22\nNULL|1|8\nNULL|2|1");
}

TEST(the_width_is_the_least_round_one_that_covers_the_times) {
    write_proto("p", events);
    assert_rows("SELECT slots, round(1e9 * min(to_second)), max(slot)"
                " FROM (VALUES (1), (2), (5), (6), (NULL), (25000), (25001), (1000000)),"
                " pprof_timeline('p', NULL, NULL, column1) GROUP BY 1",
                "1|50000.0|0\n2|20000.0|1\n5|10000.0|2\n6|5000.0|5\n100|500.0|50\n"
                "25000|2.0|12500\n25001|1.0|25000\n1000000|1.0|25000");
    write_proto("p", HEAD "2{2:1 3{1:$'timestamp' 3:-" INT64_MAX_TEXT " 4:$'hours'}}"
                          "2{2:2 3{1:$'timestamp' 3:" INT64_MAX_TEXT " 4:$'hours'}}");
    assert_rows("SELECT slot, total FROM pprof_timeline('p')", "0|1\n66|2");
}

TEST(between_keeps_just_the_samples_of_an_interval) {
    write_proto("p", events);
    assert_rows("SELECT count(*) > 50, sum(total IS NOT (SELECT total FROM pprof_info(pprof_filter("
                " t.profile, 'between=' || from_second || ',' || to_second))))"
                " FROM (VALUES ('p', 3), ('p', 1e6), ('testdata/v8/app.cpuprofile', 100)),"
                " pprof_timeline(column1, NULL, NULL, column2) AS t",
                "1|0");
}

#define CHOSEN(options) "SELECT slot, total FROM pprof_timeline('p', NULL, NULL, 3, " options ")"

TEST(options_choose_samples_and_leave_the_intervals) {
    write_proto("p", events);
    assert_rows(CHOSEN("'[]'"), "0|22\n1|8\n2|1");
    assert_rows(CHOSEN("json_array('ignore=g')"), "0|20\n1|8\n2|1");
    assert_rows(CHOSEN("json_array('tagfocus=k=7')"), "1|8");
    assert_rows(CHOSEN("json_array('taghide=k', 'sum', 'focus=g')"), "0|2");
    assert_rows(CHOSEN("json_array('tagroot=k', 'focus=^y$')"), "0|18\n2|1");
    assert_rows(CHOSEN("json_array('callers=none')"), "");
    assert_rows("SELECT sum(total) FROM pprof_timeline('testdata/v8/app.cpuprofile', NULL, NULL,"
                " NULL, json_array('hide=^[a-m]', 'focus=e'))",
                query("SELECT total FROM pprof_info(pprof_filter('testdata/v8/app.cpuprofile',"
                      " 'hide=^[a-m]', 'focus=e'))"));
}

#define TIMELINE(arguments)                                                                        \
    "SELECT label, sum(total), unit, sample_type FROM pprof_timeline(" arguments ") GROUP BY 1"

TEST(each_option_gives_the_rows_of_the_filtered_profile) {
    write_proto("p", format("1{1:$'m' 2:$'ms'}" HEAD "%s",
                            "2{1:[1 2] 2:[1 -2] " K("x") AT(1) "} 2{1:[1 2] 2:[4 8] " K("x")
                                AT(1) "}"
                                      "2{1:2 2:[16 32] 3{1:$'b' 3:8 4:$'kb'} " K("y")
                                          AT(5) "} 2{2:[64 128]}"
                                                "2{1:1 2:[256 512] 3{1:$'b' 3:8 4:$'bytes'} " K("y")
                                                    AT(9) "}"));
    const char *const options[] = {"'tag=k=z'",
                                   "'tag=new='",
                                   "'taghide=b'",
                                   "'taghide=timestamp'",
                                   "'sum'",
                                   "'sample_index=m'",
                                   "'sum', 'between=,5e-9'",
                                   "'ignore=g'",
                                   "'callers=f'",
                                   "'callees=g'",
                                   "'lines', 'name_frames'",
                                   "'tagleaf=k', 'focus=y'"};
    for (size_t i = 0; i < PP_COUNT(options); i++) {
        const char *each = options[i];
        assert_rows(
            format("SELECT *, sample_type FROM pprof_tags('p', NULL, json_array(%s))", each),
            query(format("SELECT *, sample_type FROM pprof_tags(pprof_filter('p', %s))", each)));
        assert_rows(format(TIMELINE("'p', 'k', NULL, 3, json_array(%s)"), each),
                    query(format(TIMELINE("pprof_filter('p', %s), 'k'"), each)));
    }
    assert_rows(TIMELINE("'p', 'k', 'n', 3, json_array('taghide=k', 'sample_index=m')"),
                "NULL|550|count|n");
    assert_error(CHOSEN("json_array('sum', 'focus')"), "p: write the option as 'focus=PATTERN'");
}

#define ZOOMED(options)                                                                            \
    "SELECT slot, last_slot, round(1e9 * from_second), round(1e9 * to_second), total"              \
    " FROM pprof_timeline('p', NULL, NULL, 3, json_array(" options "))"

TEST(the_intervals_cover_only_the_window_of_between) {
    write_proto("p", events);
    assert_rows(ZOOMED("'between=9.5e-6,12e-6'"), "0|2|9000.0|10000.0|4\n1|2|10000.0|11000.0|8");
    assert_rows(ZOOMED("'between=-1,2e-9', 'ignore=g'"), "1|1|1.0|2.0|16");
    assert_rows(ZOOMED("'between=1e-5,', 'between=2e-5,9'"), "2|2|24000.0|26000.0|1");
    assert_rows(ZOOMED("'between=1,2'"), "");
    assert_rows(ZOOMED("'between=0,0'"), "");
}

TEST(a_profile_without_times_has_no_timeline) {
    assert_rows("SELECT * FROM pprof_timeline('testdata/go-cpu.pb.gz', 'any')", "");
    bind_blob(":p", proto(HEAD "2{2:1 3{1:$'timestamp' 2:$'noon'}}"));
    assert_rows("SELECT * FROM pprof_timeline(:p)", "");
}

TEST(a_wrong_argument_of_a_timeline_shows_the_right_way) {
    write_proto("p", events);
    assert_error("SELECT * FROM pprof_timeline('p', 'j')",
                 "p: no label key 'j'; it has k, timestamp");
    assert_error("SELECT * FROM pprof_timeline('p', 1)",
                 "pprof_timeline: key must be a label's key, as text; call it as "
                 "pprof_timeline('cpu.pb.gz')");
    const char *const slots[] = {"0", "1.5", "1000001"};
    for (size_t i = 0; i < PP_COUNT(slots); i++)
        assert_error(format("SELECT * FROM pprof_timeline('p', NULL, NULL, %s)", slots[i]),
                     "pprof_timeline: slots must be a whole number from 1 to 1000000");
    const char *const options[] = {"'focus=f'", "1", "'[1]'", "json_array(NULL)"};
    for (size_t i = 0; i < PP_COUNT(options); i++)
        assert_error(
            format(CHOSEN("%s"), options[i]),
            "p: filter_options must be a JSON array of text, such as json_array('focus=main')");
    assert_error(CHOSEN("json_array('focus')"), "p: write the option as 'focus=PATTERN'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(tags_has_each_value_of_each_key_but_the_time),
        SQL_TEST(tags_counts_a_sample_once_under_each_of_its_values),
        SQL_TEST(tags_with_options_are_those_of_the_filtered_profile),
        SQL_TEST(the_tags_of_events_are_those_of_their_samples),
        SQL_TEST(a_sum_that_does_not_fit_is_an_error),
        SQL_TEST(a_timeline_has_a_row_for_each_value_and_interval_with_samples),
        SQL_TEST(the_width_is_the_least_round_one_that_covers_the_times),
        SQL_TEST(between_keeps_just_the_samples_of_an_interval),
        SQL_TEST(options_choose_samples_and_leave_the_intervals),
        SQL_TEST(each_option_gives_the_rows_of_the_filtered_profile),
        SQL_TEST(the_intervals_cover_only_the_window_of_between),
        SQL_TEST(a_profile_without_times_has_no_timeline),
        SQL_TEST(a_wrong_argument_of_a_timeline_shows_the_right_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
