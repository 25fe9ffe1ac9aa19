// speedscope's JSON. Input that is not in testdata is synthetic.
#include "support/json_text.h"

#define SHARED                                                                                     \
    "'shared':{'frames':[{'name':'a'},{'name':'b'},{'name':'CPU_TIME'},{'name':'UNMANAGED_CODE_"   \
    "TIME'},{'name':'a'}]}"
#define SAMPLED(unit, samples, weights)                                                            \
    "{'weights':[" weights "],'samples':[" samples "],'endValue':1,'type':'sampled','unit':'" unit \
    "'}"
#define EVENTED(unit, events)                                                                      \
    "{'events':[" events "],'startValue':-9,'type':'evented','unit':'" unit "'}"
#define OPEN(frame, at) "{'type':'O','frame':" #frame ",'at':" #at "}"
#define CLOSE(frame, at) "{'at':" #at ",'frame':" #frame ",'type':'C'}"
#define LABELLED "SELECT stack, value, labels FROM pprof_samples(:p)"
#define ROUNDED "counts or bytes that are not whole numbers were rounded"

static const char *file(const char *profiles) {
    return JSON("{'profiles':[%s]," SHARED "}", profiles);
}

static void assert_fault(const char *profiles, const char *place, const char *culprit,
                         const char *cause) {
    const char *text = file(profiles);
    assert_refused(text, format("%s: %s", place, blaming(text, culprit, cause)));
}

// SQLite's own JSON functions are the other reader.
TEST(a_recording_adds_up) {
    bind_text(":path", "testdata/speedscope/app.speedscope.json");
    bind_text(":text", read_file("testdata/speedscope/app.speedscope.json").at);
    assert_rows(
        "SELECT json_extract(labels, '$.thread'), sum(value) FROM pprof_samples(:path) GROUP BY 1",
        query("SELECT json_extract(p.value, '$.name'), sum(CAST(round(w.value * 1e9) AS INT)) FROM "
              "json_each(:text, '$.profiles') p, json_each(p.value, '$.weights') w GROUP BY 1"));
    assert_rows("SELECT * FROM pprof_meta(:path)",
                "version|1.0\nformat|speedscope\ndefault_sample_type|wall\ncomment|py-spy "
                "profile\ncomment|py-spy@0.4.2");
}

TEST(each_unit_has_a_type_and_a_scale) {
    const char *cases[][2] = {{"none", "samples|count|3"},
                              {"bytes", "space|bytes|3"},
                              {"nanoseconds", "wall|nanoseconds|3"},
                              {"microseconds", "wall|nanoseconds|3000"},
                              {"milliseconds", "wall|nanoseconds|3000000"},
                              {"seconds", "wall|nanoseconds|3000000000"}};
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_rows_for(file(format(SAMPLED("%s", "[0]", "3"), cases[i][0])),
                        "SELECT type, unit, total FROM pprof_sample_types(:p)", cases[i][1]);
}

TEST(types_have_a_fixed_order_and_the_active_one_is_the_default) {
    const char *profiles =
        SAMPLED("bytes", "[0]", "2") "," SAMPLED("seconds", "", "") "," SAMPLED("none", "[1]", "5");
    assert_samples(file(profiles), "a|[0,2,0]\nb|[5,0,0]");
    const char *cases[][2] = {
        {"null", "space"}, {"1", "wall"}, {"2", "samples"}, {"3", "space"}, {"-1", "space"}};
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_rows_for(
            JSON("{" SHARED ",'profiles':[%s],'activeProfileIndex':%s}", profiles, cases[i][0]),
            "SELECT type FROM pprof_sample_types(:p) WHERE is_default", cases[i][1]);
}

TEST(each_weight_is_rounded_on_its_own) {
    const char *text =
        file(SAMPLED("none", "[0,1,1],[],[1],[0],[0]", "2.5,1,0.4,-0,9007199254740993"));
    assert_rows_for(text, LABELLED, "a;b;b|3|{}\n[no stack]|1|{}\na|9007199254740993|{}");
    assert_warnings(text, ROUNDED);
    assert_warnings(file(SAMPLED("bytes", "[0],[0]", "2.0,9007199254740993")), "");
    assert_warnings(file(SAMPLED("nanoseconds", "[0]", "2.5")), "");
    assert_warnings(file(EVENTED("bytes", OPEN(0, 0.5) "," CLOSE(0, 2))), ROUNDED);
}

TEST(the_time_between_events_is_a_sample) {
    assert_rows_for(
        file(EVENTED("nanoseconds", OPEN(0, 0.5) "," OPEN(1, 2.4) "," CLOSE(1, 4.5) "," CLOSE(
                                        0, 4.6) "," OPEN(1, 9) "," CLOSE(1, 10))),
        LABELLED, JSON("a|1|{'timestamp':1}\na;b|3|{'timestamp':2}\nb|1|{'timestamp':9}"));
    assert_rows_for(file(EVENTED("bytes", OPEN(0, 4) "," CLOSE(0, 9))), LABELLED, "a|5|{}");
    assert_samples(file(EVENTED("nanoseconds", OPEN(0, 1.4) "," CLOSE(0, 1.2))), "");
}

TEST(open_frames_end_at_the_last_event) {
    const char *text = file(
        EVENTED("none", OPEN(0, 0) "," OPEN(1, 3)) "," EVENTED("none", OPEN(1, 1) "," CLOSE(1, 2)));
    assert_samples(text, "a|[3]\nb|[1]");
    assert_warnings(text, "frames are still open after the last event; they end there");
}

TEST(a_profiles_name_is_its_thread) {
    assert_rows_for(file("{'name':'Thread 7 "
                         "\\'x\\'','type':'sampled','unit':'none','samples':[[0]],'weights':[1]},{'"
                         "name':'','type':'sampled','unit':'none','samples':[[1]],'weights':[1]},{'"
                         "type':'evented','unit':'none'}"),
                    "SELECT sample_id, key, str FROM pprof_labels(:p)", "1|thread|Thread 7 \"x\"");
}

TEST(a_dotnet_marker_becomes_the_state) {
    assert_rows_for(
        file(SAMPLED("none", "[0,1,2],[0,3],[2],[2,0]", "1,2,3,4") "," EVENTED(
            "none", OPEN(3, 0) "," OPEN(2, 5) "," CLOSE(2, 11) "," CLOSE(3, 11))),
        LABELLED,
        JSON("a;b|1|{'state':'CPU_TIME'}\na|2|{'state':'UNMANAGED_CODE_TIME'}\nCPU_TIME|3|{}\nCPU_"
             "TIME;a|4|{}\nUNMANAGED_CODE_TIME|5|{}\nUNMANAGED_CODE_TIME|6|{'state':'CPU_TIME'}"));
    assert_rows_for(file(SAMPLED("none", "[0,2],[1,2]", "1,2")), LABELLED,
                    JSON("a|1|{'state':'CPU_TIME'}\nb|2|{'state':'CPU_TIME'}"));
}

TEST(a_function_is_a_name_and_a_file) {
    assert_rows_for(
        JSON("{'shared':{'frames':[{'name':'f','file':'a','line':3,'col':2},{'name':'f','file':'a',"
             "'line':4},{'name':'f','line':null}]},'profiles':[" SAMPLED("none", "[0,1,2]",
                                                                         "1") "]}"),
        "SELECT function_id, filename, start_line, line, column_number FROM pprof_lines(:p) JOIN "
        "pprof_functions(:p) USING (function_id) ORDER BY location_id",
        "1|a|0|3|2\n1|a|0|4|0\n2||0|0|0");
}

TEST(a_bad_profile_is_named) {
    assert_blames(file(""), "[]", "the file has no profiles; the profiler recorded nothing");
    assert_fault(SAMPLED("none", "", "") "," EVENTED("hours", ""), "profiles[1]", "{'events'",
                 "unknown unit 'hours'");
    assert_fault("{'type':'flat','unit':'none'}", "profiles[0]", "{'type'", "unknown type 'flat'");
    assert_blames(JSON("{'profiles':[],'shared':{'frames':[{}]}}"), "{}", "frame 0 has no 'name'");
    assert_error_has(file("{'type':'sampled','unit':'none','samples':3}"), "expected '['");
}

TEST(a_bad_sample_is_named) {
    assert_fault(SAMPLED("none", "[0],[0,5]", "1,0"), "profiles[0].samples[1]", "5",
                 "frame 5 is out of range: there are 5");
    assert_fault(SAMPLED("none", "[-1]", "1"), "profiles[0].samples[0]", "-1",
                 "frame -1 is out of range: there are 5");
    assert_fault(SAMPLED("none", "[0],[3]", "1"), "profiles[0].samples[1]", "[3]",
                 "'samples' and 'weights' differ in length");
    assert_fault(SAMPLED("none", "[0]", "1,7"), "profiles[0].samples[1]", "7",
                 "'samples' and 'weights' differ in length");
    assert_fault(SAMPLED("none", "[0]", "-0.1"), "profiles[0].samples[0]", "-0.1",
                 "the weight is negative");
    assert_error_has(file(SAMPLED("seconds", "[0]", "1e10")), "overflows");
    assert_error_has(file(SAMPLED("none", "[0],[0]", "9e18,9e18")), "total of 'samples'");
}

TEST(a_bad_event_is_named) {
    const char *first = "profiles[0].events[0]";
    const char *second = "profiles[0].events[1]";
    assert_fault(EVENTED("none", "{'type':'X','frame':0,'at':0}"), first, "{'type'",
                 "unknown event type 'X'");
    assert_fault(EVENTED("none", "{'type':'O','frame':0}"), first, "{'type'",
                 "the event has no 'at'");
    assert_fault(EVENTED("none", "{'type':'O','at':0}"), first, "{'type'",
                 "the event has no 'frame'");
    assert_fault(EVENTED("none", OPEN(77, 0)), first, "77",
                 "frame 77 is out of range: there are 5");
    assert_fault(EVENTED("none", OPEN(0, 2) "," CLOSE(0, 1)), second, "{'at'",
                 "'at' is below that of the event before");
    assert_fault(EVENTED("none", CLOSE(0, 1)), first, "{'at'",
                 "frame 0 is closed, but there is no innermost open frame");
    assert_fault(EVENTED("none", OPEN(0, 0) "," CLOSE(4, 1)), second, "{'at'",
                 "frame 4 is closed, but the innermost open frame is 0");
    assert_error_has(file(EVENTED("none", OPEN(0, -9e18) "," CLOSE(0, 9e18))),
                     "total of 'samples'");
}

TEST(a_file_that_is_cut_off_says_where) {
    const char *text = file(SAMPLED("none", "[0]", "1"));
    for (int size = 13; text[size]; size++)
        assert_error_has(format("%.*s", size, text),
                         format("offset %d: the JSON is truncated", size));
    assert_error_has(JSON("{'profiles':[]}"), "not a profile");
}

TEST(how_it_was_saved_changes_nothing) {
    assert_same_however_saved(read_file("testdata/small/speedscope.json").at);
}

TEST(reading_can_be_stopped) {
    assert_can_be_stopped(
        file(format(SAMPLED("none", "%s[0]", "%s1"), repeated(PP_STR("1,"), 100000).at,
                    repeated(PP_STR("[0],"), 100000).at)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_recording_adds_up),
        SQL_TEST(each_unit_has_a_type_and_a_scale),
        SQL_TEST(types_have_a_fixed_order_and_the_active_one_is_the_default),
        SQL_TEST(each_weight_is_rounded_on_its_own),
        SQL_TEST(the_time_between_events_is_a_sample),
        SQL_TEST(open_frames_end_at_the_last_event),
        SQL_TEST(a_profiles_name_is_its_thread),
        SQL_TEST(a_dotnet_marker_becomes_the_state),
        SQL_TEST(a_function_is_a_name_and_a_file),
        SQL_TEST(a_bad_profile_is_named),
        SQL_TEST(a_bad_sample_is_named),
        SQL_TEST(a_bad_event_is_named),
        SQL_TEST(a_file_that_is_cut_off_says_where),
        SQL_TEST(how_it_was_saved_changes_nothing),
        SQL_TEST(reading_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
