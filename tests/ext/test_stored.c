// The tables that show a profile as it is stored, on synthetic profiles.
#include "support/sql.h"

#define TYPES "1{1:$'samples' 2:$'count'} 1{1:$'cpu' 2:$'nanoseconds'}"

// Location 20 has `inner` inlined into `outer`; location 30 has no lines. No table is in id order.
static void bind_example(void) {
    bind_blob(":p",
              proto(TYPES
                    "2{1:[20 10] 2:[1 100]} 2{1:[30 -1] 2:[2 -200]} 2{2:[4 400]}"
                    "3{1:9 2:0x1000 3:-4096 4:64 5:$'/bin/app' 6:$'abc' 7:1 9:1} 3{1:8 8:1 10:1}"
                    "4{1:20 2:9 3:0x1010 4{1:3 2:31 3:5} 4{1:2 2:22}}"
                    "4{1:10 4{1:1 2:-11} 5:1} 4{1:30 2:9 3:-2} 4{1:-1 4{1:-5}}"
                    "5{1:3 2:$'inner' 3:$'_Z5inner' 4:$'b.c' 5:30}"
                    "5{1:2 2:$'outer' 4:$'a.c'} 5{1:1 2:$'main'} 5{1:-5}"));
}

TEST(sample_types) {
    bind_example();
    assert_rows("SELECT * FROM pprof_sample_types(:p)", "samples|count|0|0|7\n"
                                                        "cpu|nanoseconds|1|1|300");
}

TEST(a_long_list_of_types_is_cut_in_a_message) {
    bind_blob(":p", proto(repeated(PP_STR("1{1:$'cycles' 2:$'count'}"), 1000).at));
    pp_str message = pp_cstr(query("SELECT * FROM pprof_samples(:p, 'cpu')"));
    assert_non_null(strstr(message.at, "no sample type 'cpu'; it has cycles, cycles, "));
    assert_true(pp_ends_with(message, PP_STR("cycles, ...")));
}

TEST(without_types_the_default_reads_as_null) {
    bind_blob(":p", proto("6:''"));
    assert_rows("SELECT name, cum, sample_type FROM pprof_tree(:p)", "all|0|NULL");
}

TEST(samples) {
    bind_example();
    assert_rows("SELECT * FROM pprof_samples(:p)",
                "100|[20,10]|1|nanoseconds|20|inner|main;outer;inner|{}|[1,100]\n"
                "-200|[30,-1]|2|nanoseconds|30|[app]|<unknown>;[app]|{}|[2,-200]\n"
                "400|[]|3|nanoseconds|NULL|NULL||{}|[4,400]");
}

TEST(locations_show_their_last_line) {
    bind_example();
    assert_rows("SELECT * FROM pprof_locations(:p)", "20|2|22|9|4112|0\n"
                                                     "10|1|-11|NULL|0|1\n"
                                                     "30|NULL|NULL|9|-2|0\n"
                                                     "-1|-5|0|NULL|0|0");
}

TEST(lines) {
    bind_example();
    assert_rows("SELECT * FROM pprof_lines(:p)", "20|0|3|31|5\n"
                                                 "20|1|2|22|0\n"
                                                 "10|0|1|-11|0\n"
                                                 "-1|0|-5|0|0");
}

TEST(functions) {
    bind_example();
    assert_rows("SELECT * FROM pprof_functions(:p)", "3|inner|_Z5inner|b.c|30\n"
                                                     "2|outer|<?>|a.c|0\n"
                                                     "1|main|<?>||0\n"
                                                     "-5|<?>|<?>||0");
}

TEST(mappings) {
    bind_example();
    assert_rows("SELECT * FROM pprof_mappings(:p)", "9|4096|-4096|64|/bin/app|abc|1|0|1|0\n"
                                                    "8|0|0|0|||0|1|0|1");
    assert_rows("SELECT printf('%x', memory_limit) FROM pprof_mappings(:p) WHERE mapping_id = 9",
                "fffffffffffff000");
}

TEST(meta_has_what_is_set_in_a_fixed_order) {
    bind_example();
    assert_rows("SELECT * FROM pprof_meta(:p)", "version|1.0\nformat|pprof");
    bind_blob(":p",
              joined(gzipped(proto("13:$'one' 15:$'doc' 14:$'cpu' 8:$'keep' 7:$'drop' 13:$'two'"
                                   "11{1:$'wall' 2:$'ms'} 12:-3 10:2 9:1")),
                     PP_STR("stray")));
    assert_rows("SELECT * FROM pprof_meta(:p)",
                "version|1.0\nformat|pprof\ntime_nanos|1\nduration_nanos|2\nperiod|-3\n"
                "period_type|wall\nperiod_unit|ms\ndefault_sample_type|cpu\ndrop_frames|drop\n"
                "keep_frames|keep\ndoc_url|doc\ncomment|one\ncomment|two\n"
                "warning|5 bytes after the compressed data were ignored");
    assert_rows("SELECT DISTINCT typeof(value) FROM pprof_meta(:p)", "text");
}

TEST(labels) {
    bind_blob(":p", proto("1{} 2{2:1}"
                          "2{2:1 3{1:$'tag' 2:$'a\"b'} 3{1:$'bytes' 3:-64 4:$'B'} 3{1:$'tag' 3:7}}"
                          "2{2:1 3{1:$'bytes'} 3{1:$'wait' 4:$'ms'} 3{1:$'user'}}"
                          "2{2:1 3{1:$'both' 2:$'text' 3:5 4:$'ms'}}"));
    assert_rows("SELECT * FROM pprof_labels(:p)", "2|tag|a\"b|NULL|NULL\n"
                                                  "2|bytes|NULL|-64|B\n"
                                                  "2|tag|NULL|7|NULL\n"
                                                  "3|bytes|NULL|0|NULL\n"
                                                  "3|wait|NULL|0|ms\n"
                                                  "3|user||NULL|NULL\n"
                                                  "4|both|text|NULL|NULL");
    assert_rows("SELECT labels FROM pprof_samples(:p)", "{}\n"
                                                        "{\"tag\":[\"a\\\"b\",7],\"bytes\":-64}\n"
                                                        "{\"bytes\":0,\"wait\":0,\"user\":\"\"}\n"
                                                        "{\"both\":\"text\"}");
}

TEST(a_label_key_that_is_stored_twice_is_one_key) {
    bind_blob(":p", proto("6:'' 6:'k' 6:'k' 1{} 2{2:1 3{1:1 3:5} 3{1:2}}"));
    assert_rows("SELECT labels FROM pprof_samples(:p)", "{\"k\":[5,0]}");
}

TEST(text_is_always_valid) {
    bind_blob(":p", proto("1{1:$'t\\xff' 2:$'u\\x00'} 2{1:1 2:1 3{1:$'k\\xc0' 2:$'v\\x0a\\x80'}}"
                          "4{1:1 4{1:1}} 5{1:1 2:$'a;b\\x0d\\x0a\\xfe'} 13:$'c\\x00'"));
    assert_rows("SELECT sample_type, unit, leaf, stack, labels FROM pprof_samples(:p)",
                "t\\xff|u\\x00|a;b\r\n\\xfe|a:b  \\xfe|{\"k\\\\xc0\":\"v\\n\\\\x80\"}");
    assert_rows("SELECT value FROM pprof_samples(:p, 't\\xff')", "1");
    assert_rows("SELECT function_id FROM pprof_functions(:p) WHERE name = 'a;b\r\n\\xfe'", "1");
    assert_rows("SELECT value FROM pprof_meta(:p) WHERE key = 'comment'", "c\\x00");
}

TEST(a_sample_type_is_chosen_by_name_or_position) {
    bind_example();
    assert_rows("SELECT sample_type, sum(value), unit FROM pprof_samples(:p)",
                "cpu|300|nanoseconds");
    assert_rows("SELECT sum(value) FROM pprof_samples(:p, NULL)", "300");
    assert_rows("SELECT sum(value), unit FROM pprof_samples(:p, 'samples')", "7|count");
    assert_rows("SELECT sample_type, sum(value) FROM pprof_samples(:p, 0)", "0|7");
    assert_rows("SELECT type, sum(value) FROM pprof_sample_types(:p) AS t, "
                "pprof_samples(t.profile, t.type) GROUP BY 1",
                "cpu|300\nsamples|7");
}

TEST(an_unknown_sample_type_lists_those_there_are) {
    write_file("p", proto(TYPES));
    assert_error("SELECT * FROM pprof_samples('p', 'alloc')",
                 "p: no sample type 'alloc'; it has samples, cpu");
    assert_error("SELECT * FROM pprof_samples('p', 2)",
                 "p: no sample type 2 (positions count from 0); it has samples, cpu");
    assert_error("SELECT * FROM pprof_samples('p', -1)",
                 "p: no sample type -1 (positions count from 0); it has samples, cpu");
    assert_error("SELECT * FROM pprof_samples('p', 0.5)",
                 "p: sample_type must be a name or a position; it has samples, cpu");
}

TEST(the_default_type_is_the_named_one_or_else_the_last) {
    const char *sql = "SELECT type FROM pprof_sample_types(:p) WHERE is_default";
    bind_blob(":p", proto(TYPES "14:$'samples'"));
    assert_rows(sql, "samples");
    bind_blob(":p", proto(TYPES "14:$'gone'"));
    assert_rows(sql, "cpu");
}

TEST(a_default_type_with_a_repeated_name_can_be_handed_on) {
    bind_blob(":p", proto("1{1:$'t'} 1{1:$'t'} 2{1:1 2:[1 2]} 4{1:1}"));
    assert_rows("SELECT value FROM pprof_samples(:p, 't')", "1");
    assert_rows("SELECT s.value, f.value FROM pprof_samples(:p) AS s, "
                "pprof_frames(s.profile, s.sample_type) AS f",
                "2|2");
}

TEST(a_profile_may_have_nothing_in_it) {
    bind_blob(":p", proto("6:''"));
    const char *tables[] = {"sample_types", "samples", "locations", "functions", "lines",
                            "mappings",     "labels",  "frames",    "top"};
    for (size_t i = 0; i < PP_COUNT(tables); i++)
        assert_rows(format("SELECT count(*) FROM pprof_%s(:p)", tables[i]), "0");
}

TEST(a_total_is_exact_or_an_error) {
    write_file("p", proto("1{1:$'t'} 2{2:0x7fffffffffffffff} 2{2:1} 2{2:-2}"));
    assert_rows("SELECT total FROM pprof_sample_types('p')", "9223372036854775806");
    write_file("q", proto("1{1:$'t'} 2{2:0x7fffffffffffffff} 2{2:1}"));
    assert_rows("SELECT type FROM pprof_sample_types('q')", "t");
    assert_error("SELECT total FROM pprof_sample_types('q')",
                 "q: integer overflow: a sum of sample values does not fit 64 bits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(sample_types),
        SQL_TEST(a_long_list_of_types_is_cut_in_a_message),
        SQL_TEST(without_types_the_default_reads_as_null),
        SQL_TEST(samples),
        SQL_TEST(locations_show_their_last_line),
        SQL_TEST(lines),
        SQL_TEST(functions),
        SQL_TEST(mappings),
        SQL_TEST(meta_has_what_is_set_in_a_fixed_order),
        SQL_TEST(labels),
        SQL_TEST(a_label_key_that_is_stored_twice_is_one_key),
        SQL_TEST(text_is_always_valid),
        SQL_TEST(a_sample_type_is_chosen_by_name_or_position),
        SQL_TEST(an_unknown_sample_type_lists_those_there_are),
        SQL_TEST(the_default_type_is_the_named_one_or_else_the_last),
        SQL_TEST(a_default_type_with_a_repeated_name_can_be_handed_on),
        SQL_TEST(a_profile_may_have_nothing_in_it),
        SQL_TEST(a_total_is_exact_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
