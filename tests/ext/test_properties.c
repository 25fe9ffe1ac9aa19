// On seeded random profiles, every shape of query gives the same rows as on plain tables.
#include "support/sql.h"

enum { PROFILES = 12 };

static uint64_t random_state;

static int below(int bound) {
    return (int)random_below(&random_state, (uint64_t)bound);
}

// Ids in order, in reverse, or apart only in their high bits.
static long long id_of(int style, int row, int rows) {
    return style == 0 ? row + 1 : style == 1 ? rows - row : (long long)(((uint64_t)row + 1) << 60);
}

static const char *any_name(void) {
    static const char *const names[] = {
        "",  "main", "MAIN", "2",   "02",  "2.0", "-2",          "a;b",          "\\xff",
        "f", "f ",   "2 ",   "INF", "2e0", "2E0", "a.Long.Name", "A.LONG.NAME  "};
    return names[below(PP_COUNT(names))];
}

static const char *any_label(void) {
    return below(2) ? format("2:$'%s'", any_name()) : format("3:%d", 1 + below(3));
}

static void put_samples(pp_buffer *text, int style, int locations) {
    for (int samples = below(14); samples > 0; samples--) {
        pp_put(text, PP_STR("2{1:["));
        for (int depth = below(5); depth > 0; depth--)
            pp_put_format(text, "%lld ", id_of(style, below(locations), locations));
        pp_put_format(text, "] 2:%d", below(3));
        pp_put_format(text, " 2:%d ", below(20) - 5);
        for (int labels = below(3); labels > 0; labels--)
            pp_put_format(text, "3{1:$'%s' %s}", below(2) ? "k" : any_name(), any_label());
        pp_put_format(text, "3{1:$'run' 3:%d}}", 1 + samples % 2);
    }
    // pprof_top_by needs its key, pprof_compare two runs, and pprof_timeline times.
    for (int run = 1; run <= 2; run++)
        pp_put_format(text,
                      "2{1:[%lld] 2:1 2:%d 3{1:$'k' %s} 3{1:$'run' 3:%d} 3{1:$'timestamp' 3:%d}}",
                      id_of(style, 0, locations), 10 * run, any_label(), run, run);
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

// Binds :runs to twelve runs in which three functions change, and :early and :late to four each.
static void bind_random_runs(void) {
    const char *all = "1{1:$'a'}";
    const char *names[] = {any_name(), NULL, NULL, "rest"};
    // Under one name, the steps would make a slope over much of the history, which is no change.
    for (int i = 1; i < 3; i++)
        do
            names[i] = any_name();
        while (names[i] == names[0] || names[i] == names[i - 1]);
    for (int id = 1; id <= 4; id++)
        all = format("%s 4{1:%d 4{1:%d}} 5{1:%d 2:$'%s'}", all, id, id, id, names[id - 1]);
    const char *early = all;
    const char *late = all;
    for (int run = 1; run <= 12; run++) {
        for (int id = 1; id <= 4; id++) {
            int value = id == 4 ? 20000 : 1000 + 2000 * (run > 3 + id);
            const char *sample =
                format("2{1:%d 2:%d 3{1:$'run' 3:%d}}", id, value + below(20), run);
            all = format("%s %s", all, sample);
            early = run <= 4 ? format("%s %s", early, sample) : early;
            late = run > 8 ? format("%s %s", late, sample) : late;
        }
    }
    bind_blob(":runs", proto(all));
    bind_blob(":early", proto(early));
    bind_blob(":late", proto(late));
    assert_rows("SELECT count(*) > 0 FROM pprof_causes(:early, :late), pprof_changes(:runs)", "1");
}

// Every table that takes a profile. Its plain copy has its name without the prefix.
static const struct {
    const char *name, *arguments;
} tables[] = {
    {"sample_types", ":p"}, {"samples", ":p"},  {"locations", ":p"},   {"functions", ":p"},
    {"meta", ":p"},         {"lines", ":p"},    {"mappings", ":p"},    {"labels", ":p"},
    {"frames", ":p"},       {"top", ":p"},      {"edges", ":p"},       {"tree", ":p"},
    {"info", ":p"},         {"diff", ":p, :p"}, {"top_by", ":p, 'k'"}, {"compare", ":p, :p"},
    {"source", ":p, ''"},   {"stacks", ":p"},   {"totals", ":p, 'k'"}, {"causes", ":early, :late"},
    {"changes", ":runs"},   {"runs", ":runs"},  {"tags", ":p"},        {"timeline", ":p, 'k'"},
};

static const char *call_of(pp_str name) {
    size_t i = 0;
    while (!pp_equal(name, pp_cstr(tables[i].name)))
        i++;
    return format("pprof_%s(%s)", tables[i].name, tables[i].arguments);
}

// Each @ stands before the name of a table.
static const char *with_tables(const char *sql, bool are_copies) {
    pp_str rest = pp_cstr(sql);
    pp_buffer out = pp_buffer_in(test_pool());
    pp_put(&out, pp_split(&rest, '@'));
    while (rest.len > 0) {
        pp_str piece = pp_split(&rest, '@');
        pp_str name = {piece.at, strspn(piece.at, "abcdefghijklmnopqrstuvwxyz_")};
        pp_put(&out, are_copies ? name : pp_cstr(call_of(name)));
        pp_put(&out, pp_skip(piece, name.len));
    }
    pp_put_char(&out, '\0');
    return out.at;
}

// The columns of all the tables.
static struct key {
    const char *table, *column;
    bool is_number;
    int first, count; // of its table's
} keys[256];
static int key_count;

static void list_keys(void) {
    key_count = 0;
    for (size_t i = 0; i < PP_COUNT(tables); i++) {
        pp_str rows = pp_cstr(query(format("SELECT name, type IN ('INTEGER', 'REAL') "
                                           "FROM pragma_table_info('pprof_%s')",
                                           tables[i].name)));
        int first = key_count;
        while (rows.len > 0) {
            pp_str row = pp_split(&rows, '\n');
            const char *column = pp_copy(test_pool(), pp_split(&row, '|')).at;
            keys[key_count++] = (struct key){tables[i].name, column, row.at[0] == '1', first, 0};
        }
        for (int at = first; at < key_count; at++)
            keys[at].count = key_count - first;
    }
}

static const struct key *any_key_beside(const struct key *key) {
    return &keys[key->first + below(key->count)];
}

// With the same declared types, and no index.
static void copy_tables(void) {
    for (size_t i = 0; i < PP_COUNT(tables); i++)
        run(format("DROP TABLE IF EXISTS %s; CREATE TABLE %s AS SELECT * FROM %s", tables[i].name,
                   tables[i].name, call_of(pp_cstr(tables[i].name))));
}

static void assert_same_result(const char *sql, const char *reference) {
    const char *expected = query(reference);
    if (pp_starts_with(pp_cstr(expected), PP_STR("error")))
        fail_msg("%s: %s", reference, expected);
    assert_string_equal(format("%s\n%s", sql, query(sql)), format("%s\n%s", sql, expected));
}

static void assert_same_rows(const char *sql) {
    assert_same_result(with_tables(sql, false), with_tables(sql, true));
}

static void for_each_profile(void (*check)(void)) {
    // The copies are the reference, so SQLite is to do nothing clever with them.
    run("PRAGMA automatic_index = OFF");
    list_keys();
    for (int seed = 0; seed < PROFILES; seed++) {
        random_state = (uint64_t)seed;
        pp_str profile = random_profile();
        if (seed % 2) {
            bind_blob(":p", profile);
        } else {
            write_file(format("%d.pb", seed), profile);
            bind_text(":p", format("%d.pb", seed));
        }
        bind_random_runs();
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
                                         "2 COLLATE RTRIM",
                                         "1e999 COLLATE NOCASE",
                                         "CAST(2 AS TEXT)",
                                         "CAST(2 AS INTEGER)"};
    return values[below(PP_COUNT(values))];
}

static void check_filters(void) {
    for (const struct key *key = keys; key < keys + key_count; key++) {
        const char *column = key->column;
        const char *a = any_value();
        const char *b = any_value();
        const char *order = key->count < 5 ? "ORDER BY 1, 2" : "ORDER BY 1, 2, 3, 4, 5";
        const char *shown = key->count < 5
                                ? "*"
                                : format("%s, %s, %s, %s, %s", column, keys[key->first].column,
                                         keys[key->first + 1].column, keys[key->first + 2].column,
                                         keys[key->first + 3].column);
        const char *conditions[] = {
            format("%s = %s", column, a),
            format("%s = %s", column, b), // now through an index
            format("%s IS %s", column, b),
            format("%s IS nullif(%s, %s)", column, a, a),
            format("%s COLLATE NOCASE IN ('MAIN', 'main', 'inf') %s", column, order),
            format("%s > %s LIMIT 2 OFFSET 1", column, a),
            format("%s = %s AND %s = %s", column, a, any_key_beside(key)->column, b),
            format("%s IN (1, '2', 'main', NULL, 2.0) %s", column, order),
            format("%s = %s OR (%s = 1 AND random() NOTNULL) %s", column, a, column, order),
        };
        for (size_t at = 0; at < PP_COUNT(conditions); at++)
            assert_same_rows(
                format("SELECT %s FROM @%s WHERE %s", shown, key->table, conditions[at]));
    }
}

// Any column with any other, so that integers also meet reals and text.
static void check_joins(void) {
    static const char *const joins[] = {"JOIN", "LEFT JOIN", "CROSS JOIN"};
    for (const struct key *key = keys; key < keys + key_count; key++) {
        const struct key *other = &keys[below(key_count)];
        const char *a = format("a.%s", other->column);
        const char *b = format("b.%s", key->column);
        const char *outer = other->table;
        const char *inner = key->table;
        assert_same_rows(
            format("SELECT quote(%s), quote(%s) FROM @%s AS a %s @%s AS b ON %s = %s ORDER BY 1, 2",
                   a, b, outer, joins[below(3)], inner, a, b));
        assert_same_rows(
            format("SELECT (SELECT count(*) FROM @%s AS b WHERE %s = %s) FROM @%s AS a", inner, b,
                   a, outer));
        assert_same_rows(format("SELECT count(*) FROM @%s AS a %s @%s AS b USING (%s, %s)", inner,
                                joins[below(3)], inner, key->column, any_key_beside(key)->column));
    }
    assert_same_rows("SELECT f.name, sum(s.value) FROM @samples AS s, json_each(s.locations) AS j "
                     "JOIN @lines AS l ON l.location_id = j.value "
                     "JOIN @functions AS f USING (function_id) GROUP BY 1");
}

// Texts of one length are equal, which no index of their letters can find.
static int compare_lengths(void *unused, int size, const void *text, int other_size,
                           const void *other) {
    (void)unused;
    (void)text;
    (void)other;
    return size - other_size;
}

// Each call gives the comparison another operator, collation and direction.
static const char *any_comparison(const char *a, const char *b) {
    static const char *const collations[] = {"", "COLLATE NOCASE", "COLLATE RTRIM",
                                             "COLLATE length"};
    const char *collation = collations[below(PP_COUNT(collations))];
    const char *equals = below(2) ? "IS" : "=";
    return below(2) ? format("a.%s %s %s b.%s", a, collation, equals, b)
                    : format("b.%s %s %s a.%s", b, collation, equals, a);
}

static void check_comparisons(void) {
    sqlite3_create_collation(db, "length", SQLITE_UTF8, NULL, compare_lengths);
    for (const struct key *key = keys; key < keys + key_count; key++) {
        const struct key *other = below(2) ? key : &keys[below(key_count)];
        const char *first = any_comparison(other->column, key->column);
        const char *beside = any_key_beside(key)->column;
        const char *second = any_comparison(other == key ? beside : other->column, beside);
        const char *joins[] = {
            format("JOIN @%s AS b ON %s", key->table, first),
            format("CROSS JOIN @%s AS b ON %s AND %s", key->table, first, second),
            format("LEFT JOIN @%s AS b ON %s AND %s", key->table, first, second),
            format("LEFT JOIN @%s AS b ON %s WHERE %s", key->table, first, second),
        };
        for (size_t at = 0; at < PP_COUNT(joins); at++)
            assert_same_rows(format("SELECT quote(a.%s), quote(b.%s), count(*) FROM @%s AS a %s "
                                    "GROUP BY 1, 2 ORDER BY 1, 2",
                                    other->column, key->column, other->table, joins[at]));
    }
}

static void check_positions(void) {
    static const char *const conditions[] = {"b.position = a.position + 1",
                                             "b.position + 1 = a.position",
                                             "b.position IS a.position - 1",
                                             "b.position = a.position / 2.0",
                                             "b.position = a.name",
                                             "b.position IS a.function_id",
                                             "b.position = a.position << 32",
                                             "b.position IN (a.line, '1', 1.0)",
                                             "(b.position, b.line) IN (SELECT line, 1 FROM lines)"};
    for (size_t i = 0; i < 2 * PP_COUNT(conditions); i++)
        assert_same_rows(
            format("SELECT a.sample_id, a.position, b.position, b.name FROM @frames AS a "
                   "%s JOIN @frames AS b ON b.sample_id = a.sample_id AND %s ORDER BY 1, 2, 3",
                   i % 2 ? "LEFT" : "", conditions[i / 2]));
}

// Before 3.38, and for row values, SQLite hides an IN from a virtual table. It then compares text
// with a subquery's numbers as text, where '2.0' is not 2. So those get only text to compare.
static const char *items_for(const struct key *key, const char *column, bool is_row_value) {
    bool is_hidden =
        is_row_value || sqlite3_libversion_number() < 3038000 || SQLITE_VERSION_NUMBER < 3038000;
    return is_hidden && !key->is_number ? format("CAST(%s AS TEXT)", column) : column;
}

static void check_subqueries(void) {
    static const char *const columns[] = {"plain", "text", "number", "+plain", "+number"};
    run("CREATE TABLE IF NOT EXISTS mixed(plain, text TEXT, number NUMERIC); DELETE FROM mixed");
    for (int i = 0; i < 30; i++)
        run(format("INSERT INTO mixed VALUES (%s, %s, %s)", any_value(), any_value(), any_value()));
    for (const struct key *key = keys; key < keys + key_count; key++) {
        const struct key *other = &keys[below(key_count)];
        const struct key *second = any_key_beside(key);
        const char *column = columns[below(PP_COUNT(columns))];
        const char *subqueries[] = {
            format("%s IN (SELECT %s FROM @%s)", key->column, items_for(key, other->column, false),
                   other->table),
            format("%s IN (SELECT %s FROM mixed)", key->column, items_for(key, column, false)),
            format("(%s, %s) IN (SELECT %s, %s FROM mixed)", key->column, second->column,
                   items_for(key, column, true),
                   items_for(second, columns[below(PP_COUNT(columns))], true)),
            format("(%s, %s) IN (SELECT %s, %s FROM @%s LIMIT 5)", key->column, second->column,
                   key->column, second->column, key->table),
            format("(%s, %s) = (SELECT %s, plain FROM mixed LIMIT 1 OFFSET %d)", key->column,
                   second->column, column, below(30)),
        };
        for (size_t at = 0; at < PP_COUNT(subqueries); at++)
            assert_same_rows(format("SELECT quote(%s), quote(%s) FROM @%s WHERE %s ORDER BY 1, 2",
                                    key->column, second->column, key->table, subqueries[at]));
    }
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

// Tables whose arguments come from the others. As listed, each follows those that it needs.
static const struct {
    const char *result, *tables[5], *condition;
} chains[] = {
    {"y.type, s.value",
     {"runs AS r", "pprof_sample_types(r.profile) AS y", "pprof_samples(r.profile, y.type) AS s",
      "pprof_labels(s.profile) AS l"},
     "l.sample_id = s.sample_id"},
    {"y.type, s.value",
     {"runs AS r", "types AS y", "pprof_samples(r.profile, y.type) AS s", "pprof_frames AS f"},
     "s.profile = f.profile AND s.sample_type = f.sample_type AND s.sample_id = f.sample_id"},
    {"y.type, s.value",
     {"runs AS r", "types AS y", "pprof_samples(r.profile, y.type) AS s", "pprof_labels AS l"},
     "l.profile = s.profile AND l.sample_id = s.sample_id"},
    {"y.type, s.value",
     {"runs AS r", "types AS y", "pprof_samples(r.profile, y.type) AS s",
      "json_each(s.locations) AS j"},
     "j.value = s.leaf_location_id"},
    {"d.name, d.flat_delta",
     {"runs AS a", "runs AS b", "pprof_diff(a.profile, b.profile) AS d",
      "pprof_functions(d.profile) AS f"},
     "f.name = d.name"},
    {"d.name, d.flat_delta",
     {"runs AS a", "runs AS b", "pprof_diff(a.profile, b.profile) AS d",
      "pprof_functions(d.profile) AS f"},
     "f.name IS d.name COLLATE NOCASE"},
    {"t.name, t.cum || t.line",
     {"types AS y", "grains AS g", "pprof_top(:p, y.type, g.grain) AS t",
      "pprof_functions(t.profile) AS f"},
     "f.name = t.name"},
    {"t.name, t.cum || t.line",
     {"runs AS r", "types AS y", "grains AS g", "pprof_top(r.profile, y.type, g.grain) AS t",
      "pprof_edges(t.profile, t.sample_type) AS e"},
     "e.callee = t.name"},
    {"t.name, t.cum || t.line",
     {"runs AS r", "grains AS g", "pprof_top(r.profile) AS t", "pprof_functions(t.profile) AS f"},
     "t.granularity = g.grain AND f.name = t.name AND f.filename = t.filename"},
    {"t.name, t.cum",
     {"runs AS r", "pprof_top(r.profile) AS t", "pprof_functions(t.profile) AS f"},
     "t.sample_type IN ('a', 'b') AND f.name = t.name"},
    {"t.name, t.cum || t.line",
     {"types AS y", "grains AS g", "pprof_top(:p) AS t", "pprof_functions(t.profile) AS f"},
     "t.sample_type = y.type AND g.grain = t.granularity AND f.name = t.name"},
    {"t.name, t.cum || t.line",
     {"types AS y", "grains AS g", "pprof_top(:p, y.type) AS t", "pprof_functions(t.profile) AS f"},
     "t.granularity = g.grain AND f.name = t.name"},
    // Stars, in which the tables that give the arguments are also joined on a column.
    {"t.name, t.cum || w.type",
     {"watched AS w", "pprof_top(:p, w.type) AS t", "watched_copy AS c", "lines AS l"},
     "w.name = t.name AND c.name = t.name AND l.line = t.line"},
    {"t.name, t.cum || w.type || t.line",
     {"runs AS r", "watched AS w", "watched_copy AS c",
      "pprof_top(r.profile, w.type, c.grain) AS t", "lines AS l"},
     "w.name = t.name AND c.name = t.name AND l.line = t.line"},
};

// The tables in their `number`th order. NULL past the last.
static const char *in_order(const char *const *listed, const char *join, size_t number) {
    const char *left[PP_COUNT(chains->tables)];
    size_t count = 0;
    for (; count < PP_COUNT(left) && listed[count]; count++)
        left[count] = listed[count];
    const char *from = NULL;
    for (; count > 0; number /= count--) {
        size_t at = number % count;
        from = from ? format("%s %s %s", from, join, left[at]) : left[at];
        memmove(left + at, left + at + 1, (count - at - 1) * sizeof *left);
    }
    return number == 0 ? from : NULL;
}

TEST(arguments_from_other_tables_in_every_order) {
    run("CREATE TABLE runs(profile); CREATE TABLE types(type); CREATE TABLE grains(grain);"
        "INSERT INTO types VALUES ('a'), ('b'); INSERT INTO grains VALUES ('functions'), "
        "('lines')");
    random_state = 3;
    for (int i = 0; i < 2; i++) {
        bind_blob(":p", random_profile());
        run("INSERT INTO runs VALUES (:p)");
    }
    run("CREATE TABLE watched AS SELECT name, type, 'lines' AS grain FROM pprof_top(:p), types");
    run("CREATE TABLE watched_copy AS SELECT * FROM watched;"
        "CREATE TABLE lines(line INTEGER PRIMARY KEY)");
    run("INSERT INTO lines SELECT line FROM pprof_top(:p, 'a', 'lines') UNION SELECT 0");
    // Statistics change SQLite's choice.
    for (int is_analyzed = 0; is_analyzed < 2; is_analyzed++) {
        run(is_analyzed ? "ANALYZE" : "");
        for (size_t i = 0; i < PP_COUNT(chains); i++) {
            const char *select = format("SELECT %s FROM", chains[i].result);
            const char *where = format("WHERE %s ORDER BY 1, 2", chains[i].condition);
            const char *fixed =
                format("%s %s %s", select, in_order(chains[i].tables, "CROSS JOIN", 0), where);
            assert_string_not_equal(query(fixed), "");
            const char *from;
            for (size_t order = 0; (from = in_order(chains[i].tables, "JOIN", order)); order++)
                assert_same_result(format("%s %s %s", select, from, where), fixed);
        }
    }
}

TEST(filters) {
    for_each_profile(check_filters);
}

TEST(subqueries_and_row_values_of_mixed_types) {
    for_each_profile(check_subqueries);
}

TEST(joins) {
    for_each_profile(check_joins);
}

TEST(joins_by_is_and_with_collations) {
    for_each_profile(check_comparisons);
}

TEST(joins_on_positions) {
    for_each_profile(check_positions);
}

TEST(top_is_an_aggregate_of_frames) {
    for_each_profile(check_top);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(arguments_from_other_tables_in_every_order),
        SQL_TEST(filters),
        SQL_TEST(subqueries_and_row_values_of_mixed_types),
        SQL_TEST(joins),
        SQL_TEST(joins_by_is_and_with_collations),
        SQL_TEST(joins_on_positions),
        SQL_TEST(top_is_an_aggregate_of_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
