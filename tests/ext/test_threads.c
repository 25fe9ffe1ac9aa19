// Results and errors do not depend on `threads`. The synthetic profile is large enough for several
// batches of the decoder and several slices of a report.
#include "support/sql.h"

enum { LOCATIONS = 100, BLOCK = 100, BLOCKS = 400, DEPTH = 24 };

// BLOCK samples, whose values add up to 5050.
static pp_str block(void) {
    uint64_t random = 1;
    pp_buffer text = pp_buffer_in(test_pool());
    for (int i = 1; i <= BLOCK; i++) {
        pp_put(&text, PP_STR("2{1:["));
        for (int depth = 0; depth < DEPTH; depth++)
            pp_put_format(&text, "%d ", 1 + (int)random_below(&random, LOCATIONS));
        pp_put_format(&text, "] 2:%d %s}", i, i % 4 ? "" : "3{1:1 3:8}");
    }
    pp_put_char(&text, '\0');
    return proto(text.at);
}

// `early` and `late` are put after a half of the samples, and after all of them.
static pp_str example(const char *early, const char *late) {
    const char *tables = "1{1:$'cpu'}";
    for (int id = 1; id <= LOCATIONS; id++)
        tables = format("%s 4{1:%d 4{1:%d 2:%d}} 5{1:%d 2:$'f%d'}", tables, id, id, id, id, id / 2);
    pp_str half = repeated(block(), BLOCKS / 2);
    return joined(joined(joined(half, proto(early)), joined(half, proto(late))), proto(tables));
}

// Each time on a new connection, so that nothing is cached.
static const char *on_any_threads(const char *sql) {
    const char *first = NULL;
    for (int threads = 1; threads <= 9; threads += threads / 2 + 1) {
        sqlite3 *connection = open_connection(":memory:");
        query_on(connection, format("SELECT pprof_config('threads', %d)", threads));
        const char *result = query_on(connection, sql);
        sqlite3_close(connection);
        first = first ? first : result;
        assert_string_equal(result, first);
    }
    return first;
}

TEST(rows_are_the_same) {
    write_file("p", example("", ""));
    assert_string_equal(on_any_threads("SELECT sum(flat) FROM pprof_top('p')"), "2020000");
    assert_string_equal(
        on_any_threads("SELECT count(*), count(DISTINCT locations || labels || value), "
                       "sum(value = (sample_id - 1) % 100 + 1) FROM pprof_samples('p')"),
        "40000|100|40000");
    bind_blob(":block", joined(block(), pp_skip(example("", ""), BLOCKS * block().len)));
    assert_string_equal(
        on_any_threads("SELECT name, line, flat, cum FROM pprof_top('p', NULL, 'lines')"),
        query("SELECT name, line, 400 * flat, 400 * cum FROM pprof_top(:block, NULL, 'lines')"));
}

TEST(the_first_fault_is_reported) {
    write_file("p", example("2{1:777 2:1}", "2{1:888 2:1}"));
    assert_string_equal(on_any_threads("SELECT pprof_error('p')"),
                        "p: sample 20001 references location id 777, which is not declared");
    write_file("p", example("2{}", "2{2:[1 2]}"));
    assert_string_equal(on_any_threads("SELECT pprof_error('p')"),
                        "p: sample 20001 has 0 values for 1 sample type");
}

TEST(a_sum_may_leave_64_bits_and_come_back) {
    const char *large = "2{1:1 2:0x7000000000000000} 2{1:1 2:0x7000000000000000}";
    write_file("p", example(large, "2{1:1 2:-0x7000000000000000} 2{1:1 2:-0x7000000000000000}"));
    assert_string_equal(on_any_threads("SELECT sum(flat) FROM pprof_top('p')"), "2020000");
    write_file("p", example(large, ""));
    assert_string_equal(on_any_threads("SELECT sum(flat) FROM pprof_top('p')"),
                        "error: p: integer overflow: a sum of sample values does not fit 64 bits");
}

TEST(max_bytes_allows_the_same) {
    write_file("p", gzipped(example("", "")));
    int successes = 0;
    for (int limit = 1000000; limit <= 16000000; limit *= 2)
        successes += !strstr(on_any_threads(format("SELECT pprof_config('max_bytes', %d);"
                                                   "SELECT sum(flat) FROM pprof_top('p')",
                                                   limit)),
                             "too large");
    assert_in_range(successes, 1, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(rows_are_the_same),
        SQL_TEST(the_first_fault_is_reported),
        SQL_TEST(a_sum_may_leave_64_bits_and_come_back),
        SQL_TEST(max_bytes_allows_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
