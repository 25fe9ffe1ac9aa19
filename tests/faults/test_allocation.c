// Fails each allocation of a statement in turn, and every fifth also with all that follow it. The
// outcome must be SQLITE_NOMEM after none but right rows, or the right outcome, as some failures
// are benign. Then the same connection must give the right outcome, and leak nothing when closed.
#include "faults/allocator.h"
#include "support/sql.h"

#define FIELDS "'testdata/small/fields.pb'"

// It has room of its own, since collecting it must not allocate.
struct outcome {
    int code;
    char message[512];
    size_t size;
    char cells[1 << 17];
};

static pp_str blob; // ?1

static void collect(struct outcome *outcome, const void *bytes, size_t size) {
    assert_true(size <= sizeof outcome->cells - outcome->size);
    if (size > 0)
        memcpy(outcome->cells + outcome->size, bytes, size);
    outcome->size += size;
}

static void collect_cell(struct outcome *outcome, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    collect(outcome, &type, sizeof type);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
        const void *bytes = sqlite3_column_blob(statement, column);
        collect(outcome, bytes, (size_t)sqlite3_column_bytes(statement, column));
    } else {
        collect(outcome, &(double){sqlite3_column_double(statement, column)}, sizeof(double));
    }
}

static void execute(sqlite3 *connection, const char *sql, struct outcome *outcome) {
    outcome->size = 0;
    for (outcome->code = SQLITE_OK; outcome->code == SQLITE_OK && *sql;) {
        sqlite3_stmt *statement;
        outcome->code = sqlite3_prepare_v2(connection, sql, -1, &statement, &sql);
        if (outcome->code != SQLITE_OK)
            break;
        if (sqlite3_bind_parameter_count(statement) > 0)
            sqlite3_bind_blob(statement, 1, blob.at, (int)blob.len, SQLITE_STATIC);
        while (sqlite3_step(statement) == SQLITE_ROW)
            for (int i = 0; i < sqlite3_column_count(statement); i++)
                collect_cell(outcome, statement, i);
        outcome->code = sqlite3_finalize(statement);
    }
    sqlite3_snprintf(sizeof outcome->message, outcome->message, "%s", sqlite3_errmsg(connection));
}

static bool is_start_of(const struct outcome *part, const struct outcome *whole) {
    return part->size <= whole->size && memcmp(part->cells, whole->cells, part->size) == 0;
}

static bool is_same(const struct outcome *a, const struct outcome *b) {
    return a->code == b->code && strcmp(a->message, b->message) == 0 && a->size == b->size &&
           is_start_of(a, b);
}

// When SQLite cannot copy the message of an error, it gives that of the code.
static bool is_acceptable(const struct outcome *failed, const struct outcome *right) {
    bool is_same_error = failed->code == right->code && right->code != SQLITE_OK &&
                         strcmp(failed->message, sqlite3_errstr(right->code)) == 0;
    return is_same(failed, right) ||
           ((failed->code == SQLITE_NOMEM || is_same_error) && is_start_of(failed, right));
}

static struct outcome right;
static long failures;

// Returns false if `sql` makes no more than `successes` allocations.
static bool try_failing(const char *sql, long successes, bool for_good) {
    static struct outcome failed;
    static struct outcome retried;
    long blocks = live_blocks();
    sqlite3 *connection = open_connection(":memory:");
    fail_allocation(successes, for_good);
    execute(connection, sql, &failed);
    bool has_failed = stop_failing();
    execute(connection, sql, &retried);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
    blocks = live_blocks() - blocks;

    const char *flaw = NULL;
    if (!is_acceptable(&failed, &right))
        flaw = format("the outcome is wrong (%d, %s)", failed.code, failed.message);
    else if (!is_same(&retried, &right))
        flaw = format("the next outcome is wrong (%d, %s)", retried.code, retried.message);
    else if (blocks > 0)
        flaw = format("%ld blocks leak", blocks);
    if (flaw)
        fail_msg("%s\nafter %ld allocations%s: %s", sql, successes, for_good ? ", for good" : "",
                 flaw);
    failures += has_failed;
    return has_failed;
}

static PP_VEC(const char *) tried;

// `code` is the outcome when nothing fails.
static void fail_each(const char *sql, int code) {
    pp_push(test_pool(), &tried, sql);
    sqlite3 *connection = open_connection(":memory:");
    execute(connection, sql, &right);
    sqlite3_close(connection);
    if (right.code != code || (code == SQLITE_OK && right.size == 0))
        fail_msg("%s\ngives %zu bytes and: %s", sql, right.size, right.message);
    long successes = 0;
    for (; try_failing(sql, successes, false); successes++)
        if (successes % 5 == 0)
            try_failing(sql, successes, true);
    assert_true(successes > 0);
}

#define survives(sql) fail_each(sql, SQLITE_OK)
#define still_refuses(sql) fail_each(sql, SQLITE_ERROR)

TEST(each_table) {
    static const char *const tables[] = {"sample_types", "samples", "locations", "functions",
                                         "meta",         "lines",   "mappings",  "labels",
                                         "frames",       "top",     "edges",     "tree"};
    for (size_t i = 0; i < PP_COUNT(tables); i++)
        survives(format("SELECT *, profile FROM pprof_%s(" FIELDS ")", tables[i]));
    survives("SELECT * FROM pprof_top(?1, 'samples', 'lines')");
    survives("SELECT * FROM pprof_diff(?1, pprof_select(?1, '[1, 2]'), 0, 'files')");
    survives("SELECT * FROM pprof_files('testdata/small/[fR]*[bd]')");
}

TEST(each_function) {
    survives("SELECT pprof_version(), pprof_humanize('1250', 'ms'), pprof_package('a/b.c'), "
             "pprof_package(1.5), pprof_config('cache_bytes', '0')");
    survives("SELECT pprof_error(?1), pprof_error('missing'), pprof_error(x'0a05')");
    survives("SELECT pprof_encode(?1)");
    survives("SELECT pprof_folded(?1, 'samples')");
    survives("SELECT pprof_rprof(?1)");
    survives("SELECT pprof_flamegraph(?1)");
    survives("SELECT pprof_flamegraph(pprof_select(?1, '[1, 2]'), 0, " FIELDS ")");
    survives("SELECT pprof_build(stack, value, 'cpu', unit) FROM pprof_samples(?1)");
    survives("SELECT pprof_merge(?1, column1) FROM (VALUES (1), ('-2'), (0.3))");
    write_file("other.pb", proto("1{1:$'cpu' 2:$'nanoseconds'} 2{2:[0]} "
                                 "2{2:[1] 3{1:$'bytes' 3:1} 3{1:$'cpu' 3:2}}"));
    survives("SELECT pprof_merge(column1) FROM (VALUES (?1), ('other.pb'))");
}

TEST(each_filter) {
    survives(
        "SELECT pprof_filter(?1, 'focus=(?i)MAIN\\b', 'ignore=^[x-z]{2,3}$', 'hide=\\d|http')");
    survives("SELECT pprof_filter(?1, 'show=a', 'show_from=main', 'prune_from=add', 'noinlines')");
    survives("SELECT pprof_filter(?1, 'tagfocus=route=cart', 'tagignore=bytes=^1')");
    survives("SELECT pprof_filter(?1, 'all_frames', 'tagroot=route', 'tagleaf=bytes', "
             "'sample_index=samples')");
}

TEST(each_format) {
    static const char *const files[] = {
        "small/fields.pb.gz",
#ifdef PP_WITH_ZSTD
        "small/fields.pb.zst",
#endif
#ifdef PP_WITH_LZ4
        "small/fields.pb.lz4",
#endif
        "small/utf16.folded",       "folded/change.folded",   "folded/seconds.folded",
        "rprof/lines.out",          "rprof/memory.out",       "ghc/exact.prof",
        "ghc/percent.prof",         "small/json.prof",        "small/events.mlpd",
        "mono/calls-alloc.mprof",   "mono/stat-chains.mprof", "ark/a64-single.aspt",
        "ark/c32-missing-abc.aspt",
    };
    for (size_t i = 0; i < PP_COUNT(files); i++)
        survives(format("SELECT pprof_filter(profile, 'all_frames'), value "
                        "FROM pprof_meta('testdata/%s') WHERE key IN ('format', 'warning')",
                        files[i]));
    write_file("twice.gz", gzipped(joined(gzipped(repeated(PP_STR("a;b 1\n"), 5000)),
                                          gzipped(PP_STR("c 2\n")))));
    survives("SELECT pprof_folded('twice.gz')");
#ifdef PP_WITH_ZSTD
    // A frame that does not state its size makes the library allocate a window.
    survives("SELECT pprof_folded(x'28b52ffd00002100006620310a')");
#endif
}

TEST(globs) {
    for (int i = 0; i < 3; i++)
        write_file(format("%d.pb", i), blob);
    for (int threads = 1; threads <= 3; threads += 2)
        survives(
            format("SELECT pprof_config('threads', %d); SELECT pprof_folded('*.pb')", threads));
    survives("SELECT pprof_folded('testdata/a*/a64*.aspt')");
}

TEST(threads_within_one_profile) {
    pp_str samples =
        repeated(proto(format("2{1:[%s] 2:[1 1]}", repeated(PP_STR("1 "), 500).at)), 270);
    write_file("large.pb", joined(blob, samples));
    survives("SELECT pprof_config('threads', 3); SELECT * FROM pprof_top('large.pb')");
}

TEST(named_tables) {
    survives("CREATE VIRTUAL TABLE IF NOT EXISTS temp.hot USING pprof_top(" FIELDS ", 0, 'lines');"
             "SELECT * FROM hot");
}

TEST(lookups) {
    survives("SELECT f.name, s.value FROM pprof_samples(?1) AS s "
             "LEFT JOIN pprof_locations(s.profile) AS l ON l.location_id = s.leaf_location_id "
             "LEFT JOIN pprof_functions(s.profile) AS f USING (function_id)");
    survives("SELECT (SELECT cum FROM pprof_top(" FIELDS ") AS t WHERE t.name = f.name) "
             "FROM pprof_functions(" FIELDS ") AS f");
    survives("SELECT name FROM pprof_frames(?1) WHERE sample_id IN ('1', 2.0)");
    survives("SELECT * FROM pprof_lines(?1) WHERE location_id = '2'");
    survives("SELECT * FROM pprof_labels(?1) WHERE sample_id = 2");
}

TEST(errors) {
    still_refuses("SELECT * FROM pprof_top('testdata/README.md')");
    still_refuses("SELECT * FROM pprof_top(?1, 'alloc')");
    still_refuses("SELECT * FROM pprof_top");
    still_refuses("SELECT pprof_filter(?1, 'tagroot=tenant')");
    still_refuses("SELECT pprof_filter(?1, 'focus=(')");
    still_refuses("SELECT pprof_merge(column1) FROM (VALUES (?1), ('testdata/ghc/exact.prof'))");
}

// Returns false if loading makes no more than `successes` allocations.
static bool try_loading(long successes) {
    static struct outcome outcome;
    long blocks = live_blocks();
    sqlite3 *connection;
    assert_int_equal(sqlite3_open(":memory:", &connection), SQLITE_OK);
    sqlite3_enable_load_extension(connection, 1);
    char *error = NULL;
    fail_allocation(successes, false);
    int code = sqlite3_load_extension(connection, extension_path(), NULL, &error);
    bool has_failed = stop_failing();
    if (code != SQLITE_OK && code != SQLITE_NOMEM && !(error && strstr(error, "memory")))
        fail_msg("after %ld allocations: %d, %s", successes, code, error ? error : "no message");
    sqlite3_free(error);
    if (code != SQLITE_OK)
        assert_int_equal(sqlite3_load_extension(connection, extension_path(), NULL, NULL), 0);
    execute(connection, "SELECT pprof_version(), count(*) FROM pprof_diff(?1, ?1)", &outcome);
    assert_int_equal(outcome.code, SQLITE_OK);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
    assert_true(live_blocks() <= blocks);
    failures += has_failed;
    return has_failed;
}

TEST(loading) {
    long successes = 0;
    while (try_loading(successes))
        successes++;
    assert_true(successes > 0);
}

TEST(no_table_or_function_was_left_out) {
    pp_str names = query_bytes("SELECT name FROM (SELECT name FROM pragma_module_list UNION "
                               "SELECT name FROM pragma_function_list) WHERE name GLOB 'pprof_*'");
    assert_true(names.len > 0);
    while (names.len > 0) {
        pp_str name = pp_split(&names, '\n');
        const char *call = format("%.*s(", (int)name.len, name.at);
        size_t i = 0;
        while (i < tried.len && !strstr(tried.at[i], call))
            i++;
        if (i == tried.len)
            fail_msg("no statement has %s...)", call);
    }
    print_message("%ld failures in %zu statements\n", failures, tried.len);
}

int main(void) {
    sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0); // or most small allocations would not be seen
    blob = read_file("testdata/small/fields.pb");
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_table),
        SQL_TEST(each_function),
        SQL_TEST(each_filter),
        SQL_TEST(each_format),
        SQL_TEST(globs),
        SQL_TEST(threads_within_one_profile),
        SQL_TEST(named_tables),
        SQL_TEST(lookups),
        SQL_TEST(errors),
        SQL_TEST(loading),
        SQL_TEST(no_table_or_function_was_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
