// Wherever max_bytes stops a report or a new profile, the result is that error, never other rows.
#include "support/stacks.h"

// A synthetic profile that is small beside what is made from it: many orders of a few locations.
static void write_profile(void) {
    uint64_t seed = 1;
    const char *notation = "1{1:$'n'}";
    for (int id = 1; id <= 12; id++)
        notation = format("%s 4{1:%d 4{1:%d} 4{1:%d}} 5{1:%d 2:$'function_%d'}", notation, id, id,
                          id % 12 + 1, id, id);
    for (int sample = 1; sample <= 40; sample++) {
        notation = format("%s 2{2:[%d] 3{1:$'k' 3:%d} 3{1:$'j'}", notation, sample, sample);
        for (int depth = 0; depth < 6; depth++)
            notation = format("%s 1:%d", notation, 1 + (int)random_below(&seed, 12));
        notation = format("%s}", notation);
    }
    write_proto("p", notation);
}

// On a new connection, so that no report is cached; the profile is decoded before the limit is set.
static const char *query_within(size_t max_bytes, const char *sql) {
    sqlite3 *connection = open_connection(":memory:");
    assert_string_equal(query_on(connection, "SELECT count(*) FROM pprof_frames('p')"), "480");
    query_on(connection, format("SELECT pprof_config('max_bytes', %zu)", max_bytes));
    const char *rows = query_on(connection, sql);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
    return rows;
}

TEST(every_limit_gives_the_answer_or_an_error_that_names_it) {
    static const char *const queries[] = {
        "SELECT * FROM pprof_edges('p')",
        "SELECT * FROM pprof_tree('p')",
        "SELECT * FROM pprof_diff('p', 'p')",
        "SELECT pprof_folded('p')",
        "SELECT hex(pprof_encode('p'))",
        "SELECT hex(pprof_select('p', '[1,2,3]'))",
        "SELECT hex(pprof_merge('p', column1)) FROM (VALUES (1), (-0.9))",
        "SELECT hex(pprof_filter('p', 'tagroot=k,j', 'hide=_1', 'tagignore=k=2'))",
        "SELECT hex(pprof_build(stack, value)) FROM pprof_samples('p')",
    };
    write_profile();
    for (size_t i = 0; i < PP_COUNT(queries); i++) {
        const char *answer = query(queries[i]);
        assert_null(strstr(answer, "error: "));
        size_t limit = 64;
        for (const char *rows; strcmp(rows = query_within(limit, queries[i]), answer) != 0;) {
            if (!strstr(rows, "max_bytes"))
                fail_msg("%s within %zu bytes: %s", queries[i], limit, rows);
            limit += limit / 16;
        }
        assert_true(limit > 64);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(every_limit_gives_the_answer_or_an_error_that_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
