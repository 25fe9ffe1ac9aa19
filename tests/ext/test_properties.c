// On seeded random profiles, every shape of query gives the same rows as on plain tables.
#include "support/sql.h"

enum { PROFILES = 25 };

static uint64_t random_state;

static int below(int bound) {
    return (int)random_below(&random_state, (uint64_t)bound);
}

// Ids in order, in reverse, or apart only in their high bits.
static long long id_of(int style, int row, int rows) {
    return style == 0 ? row + 1 : style == 1 ? rows - row : (long long)(((uint64_t)row + 1) << 60);
}

static const char *any_name(void) {
    static const char *const names[] = {"", "main", "MAIN", "2", "2.0", "a;b", "\\xff", "f", "f "};
    return names[below(PP_COUNT(names))];
}

static void put_samples(pp_buffer *text, int style, int locations) {
    for (int samples = below(14); samples > 0; samples--) {
        pp_put(text, PP_STR("2{1:["));
        for (int depth = below(5); depth > 0; depth--)
            pp_put_format(text, "%lld ", id_of(style, below(locations), locations));
        pp_put_format(text, "] 2:%d", below(3));
        pp_put_format(text, " 2:%d ", below(20) - 5);
        for (int labels = below(3); labels > 0; labels--)
            pp_put_format(text, "3{1:$'%s' 3:%d}", any_name(), labels);
        pp_put_char(text, '}');
    }
}

static pp_str random_profile(void) {
    int style = below(3);
    int functions = 1 + below(8);
    int locations = 1 + below(10);
    pp_buffer text = pp_buffer_in(test_pool());
    pp_put_format(&text, "1{1:$'a'} 1{1:$'b'} 3{1:2 5:$'lib'} 3{1:1} 7:$'%s'", below(3) ? "" : "f");
    for (int i = 0; i < functions; i++) {
        pp_put_format(&text, "5{1:%lld 2:$'%s'", id_of(style, i, functions), any_name());
        pp_put_format(&text, " 4:$'%s'}", any_name());
    }
    for (int i = 0; i < locations; i++) {
        pp_put_format(&text, "4{1:%lld 2:%d ", id_of(style, i, locations), below(3));
        for (int lines = below(4); lines > 0; lines--)
            pp_put_format(&text, "4{1:%lld 2:%d}", id_of(style, below(functions), functions),
                          lines);
        pp_put_char(&text, '}');
    }
    put_samples(&text, style, locations);
    pp_put_char(&text, '\0');
    return proto(text.at);
}

// Each @ stands before the name of a table.
static const char *with_tables(const char *sql, const char *before, const char *after) {
    pp_str rest = pp_cstr(sql);
    pp_buffer out = pp_buffer_in(test_pool());
    pp_put(&out, pp_split(&rest, '@'));
    while (rest.len > 0) {
        pp_str piece = pp_split(&rest, '@');
        int name = (int)strspn(piece.at, "abcdefghijklmnopqrstuvwxyz");
        pp_put_format(&out, "%s%.*s%s", before, name, piece.at, after);
        pp_put(&out, pp_skip(piece, (size_t)name));
    }
    pp_put_char(&out, '\0');
    return out.at;
}

static const struct {
    const char *table, *column;
} keys[] = {
    {"samples", "sample_id"},    {"samples", "leaf_location_id"}, {"samples", "leaf"},
    {"samples", "stack"},        {"locations", "location_id"},    {"locations", "function_id"},
    {"locations", "mapping_id"}, {"functions", "function_id"},    {"functions", "name"},
    {"lines", "location_id"},    {"lines", "function_id"},        {"mappings", "mapping_id"},
    {"labels", "sample_id"},     {"frames", "sample_id"},         {"frames", "name"},
    {"frames", "location_id"},   {"frames", "function_id"},       {"top", "name"},
};

// With the same declared types, and no index.
static void copy_tables(void) {
    for (size_t i = 0; i < PP_COUNT(keys); i++)
        if (i == 0 || strcmp(keys[i].table, keys[i - 1].table) != 0)
            run(format("DROP TABLE IF EXISTS %s; CREATE TABLE %s AS SELECT * FROM pprof_%s(:p)",
                       keys[i].table, keys[i].table, keys[i].table));
}

static void assert_same_rows(const char *sql) {
    const char *expected = query(with_tables(sql, "", ""));
    assert_false(pp_starts_with(pp_cstr(expected), PP_STR("error")));
    assert_string_equal(format("%s\n%s", sql, query(with_tables(sql, "pprof_", "(:p)"))),
                        format("%s\n%s", sql, expected));
}

static void for_each_profile(void (*check)(void)) {
    // The copies are the reference, so SQLite is to do nothing clever with them.
    run("PRAGMA automatic_index = OFF");
    for (int seed = 0; seed < PROFILES; seed++) {
        random_state = (uint64_t)seed;
        pp_str profile = random_profile();
        if (seed % 2) {
            bind_blob(":p", profile);
        } else {
            write_file(format("%d.pb", seed), profile);
            bind_text(":p", format("%d.pb", seed));
        }
        copy_tables();
        check();
    }
}

static const char *any_value(void) {
    static const char *const values[] = {"0",
                                         "1",
                                         "2",
                                         "3",
                                         "2.0",
                                         "2.5",
                                         "'2'",
                                         "'2.0'",
                                         "'main'",
                                         "'f'",
                                         "''",
                                         "x'32'",
                                         "NULL",
                                         "1 << 60",
                                         "1 << 63",
                                         "'\\xff'",
                                         "'main' COLLATE NOCASE",
                                         "'f' COLLATE RTRIM",
                                         "CAST(2 AS TEXT)",
                                         "CAST(2 AS INTEGER)"};
    return values[below(PP_COUNT(values))];
}

static void check_filters(void) {
    for (size_t i = 0; i < PP_COUNT(keys); i++) {
        const char *column = keys[i].column;
        const char *a = any_value();
        const char *b = any_value();
        const char *conditions[] = {
            format("%s = %s", column, a),
            format("%s IS %s", column, b),
            format("%s > %s LIMIT 2 OFFSET 1", column, a),
            format("%s = %s AND %s = %s", column, a, column, b),
            format("%s IN (1, '2', 'main', NULL, 2.0) ORDER BY 1, 2, 3, 4, 5", column),
            format("%s = %s OR (%s = 1 AND random() NOTNULL) ORDER BY 1, 2, 3, 4, 5", column, a,
                   column),
        };
        for (size_t at = 0; at < PP_COUNT(conditions); at++)
            assert_same_rows(format("SELECT * FROM @%s WHERE %s", keys[i].table, conditions[at]));
    }
}

// Any key with any other, so that integers also meet text.
static void check_joins(void) {
    static const char *const joins[] = {"JOIN", "LEFT JOIN", "CROSS JOIN"};
    for (size_t i = 0; i < PP_COUNT(keys); i++) {
        int other = below(PP_COUNT(keys));
        const char *a = format("a.%s", keys[other].column);
        const char *b = format("b.%s", keys[i].column);
        const char *outer = keys[other].table;
        const char *inner = keys[i].table;
        assert_same_rows(format("SELECT %s, %s FROM @%s AS a %s @%s AS b ON %s = %s ORDER BY 1, 2",
                                a, b, outer, joins[below(3)], inner, a, b));
        assert_same_rows(
            format("SELECT (SELECT count(*) FROM @%s AS b WHERE %s = %s) FROM @%s AS a", inner, b,
                   a, outer));
        // SQLite does not apply a subquery's affinity to a virtual table's text: '2.0' is not IN 2.
        if (strstr(b, "_id") || !strstr(a, "_id"))
            assert_same_rows(format("SELECT %s FROM @%s AS b WHERE %s IN (SELECT %s FROM @%s AS a) "
                                    "ORDER BY 1",
                                    b, inner, b, a, outer));
    }
    assert_same_rows("SELECT f.name, sum(s.value) FROM @samples AS s, json_each(s.locations) AS j "
                     "JOIN @lines AS l ON l.location_id = j.value "
                     "JOIN @functions AS f USING (function_id) GROUP BY 1");
}

static void check_top(void) {
    assert_string_equal(query("SELECT name, flat, cum FROM pprof_top(:p)"),
                        query("SELECT name, sum(value * (position = 0)) AS flat, "
                              "sum(value * (NOT is_recursive)) AS cum FROM frames GROUP BY 1 "
                              "HAVING flat OR cum ORDER BY abs(flat) DESC, abs(cum) DESC, name"));
    assert_string_equal(
        query("SELECT name, filename, line, cum FROM pprof_top(:p, NULL, 'lines') "
              "WHERE cum ORDER BY 1, 2, 3"),
        query("SELECT name, filename, line, sum(value) AS cum FROM (SELECT DISTINCT "
              "sample_id, name, filename, line, value FROM frames) "
              "GROUP BY 1, 2, 3 HAVING cum"));
}

TEST(filters) {
    for_each_profile(check_filters);
}

TEST(joins_and_subqueries) {
    for_each_profile(check_joins);
}

TEST(top_is_an_aggregate_of_frames) {
    for_each_profile(check_top);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(filters),
        SQL_TEST(joins_and_subqueries),
        SQL_TEST(top_is_an_aggregate_of_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
