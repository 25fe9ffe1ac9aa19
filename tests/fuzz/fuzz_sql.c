// Every table and function over a BLOB, in the sandbox, with the extension linked in.
#include <stdio.h>

#include "fuzz/target.h"
#include "pprof.h"

// A statement may fail, as when a sum overflows. A column named `holds` must not be 0, and one
// named `svg` must be well-formed.
static const char *const statements[] = {
    "SELECT * FROM pprof_sample_types(?1)",
    "SELECT *, json_valid(labels) AND json_valid(locations) AND json_valid(sample_values) AS holds "
    "FROM pprof_samples(?1)",
    "SELECT * FROM pprof_meta(?1)",
    "SELECT * FROM pprof_lines(?1)",
    "SELECT * FROM pprof_mappings(?1)",
    "SELECT * FROM pprof_labels(?1)",
    "SELECT * FROM pprof_frames(?1, 0) LIMIT 200",
    "SELECT * FROM pprof_edges(?1)",
    "SELECT * FROM pprof_tree(?1) LIMIT 200",
    "SELECT *, pprof_package(name), pprof_humanize(cum, unit) FROM pprof_top(?1, 0, 'lines')",
    "SELECT *, l.location_id IS s.leaf_location_id AND f.function_id IS l.function_id AS holds "
    "FROM pprof_samples(?1) AS s "
    "LEFT JOIN pprof_locations(s.profile) AS l ON l.location_id = s.leaf_location_id "
    "LEFT JOIN pprof_functions(s.profile) AS f ON f.function_id = l.function_id",
    "SELECT (SELECT ifnull(sum(flat), 0) FROM pprof_top(?1)) = ifnull(sum(value), 0) AS holds "
    "FROM pprof_samples(?1) WHERE leaf IS NOT NULL",
    "SELECT flat_delta = 0 AND cum_delta = 0 AS holds FROM pprof_diff(?1, pprof_encode(?1))",
    "SELECT pprof_error(pprof_encode(?1)) IS NULL OR "
    "pprof_error(pprof_encode(?1)) LIKE '%too large%' AS holds",
    "SELECT pprof_folded(?1), pprof_rprof(?1)",
    "SELECT pprof_flamegraph(?1) AS svg",
    "SELECT pprof_flamegraph(pprof_select(?1, '[1]'), 0, ?1) AS svg",
    "SELECT count(*) = 0 AS holds FROM pprof_top((SELECT pprof_merge(?1, column1) "
    "FROM (VALUES (1), (-1))))",
    "SELECT pprof_folded(pprof_merge(?1, column1)) FROM (VALUES (0.3), (2.5))",
    "SELECT pprof_folded(pprof_build(stack, value)) FROM pprof_samples(?1)",
    "SELECT pprof_folded(pprof_filter(?1, 'focus=a', 'ignore=z', 'hide=e$', 'noinlines'))",
    "SELECT pprof_folded(pprof_filter(?1, 'all_frames', 'show_from=a', 'prune_from=b', 'show=.'))",
    "SELECT * FROM pprof_tags(?1) LIMIT 200",
    "SELECT * FROM pprof_runs(?1, 0, '[\"tagignore=k=v\"]') LIMIT 200",
    "SELECT * FROM pprof_timeline(?1, NULL, 0, 7, '[\"ignore=z\"]')",
    "SELECT * FROM (SELECT key AS first FROM pprof_labels(?1) LIMIT 1), "
    "pprof_timeline(?1, first, 0, 3, '[\"sum\", \"between=1e-9,1\"]') LIMIT 200",
    "WITH given(option) AS (VALUES ('focus=a'), ('taghide=e'), ('tag=k=v'), ('noidle')) "
    "SELECT (SELECT group_concat(key || ifnull(label, '') || total) FROM "
    "pprof_tags(?1, 0, json_array(option))) IS (SELECT group_concat(key || ifnull(label, '') || "
    "total) FROM pprof_tags(pprof_filter(?1, option), 0)) AS holds FROM given",
    "SELECT pprof_folded(pprof_filter(pprof_readable(?1), 'name_frames', 'lines'))",
    "WITH runs(merged) AS (SELECT pprof_merge(pprof_filter(?1, 'tag=run=' || column1)) FROM "
    "(VALUES (1), (2))) SELECT * FROM runs, pprof_compare(merged, merged, 0, NULL, '[\"lines\"]'), "
    "pprof_runs(merged, 0, '[\"hide=a\"]') LIMIT 20",
    "SELECT pprof_clear_warnings()",
    "SELECT cum = (SELECT total FROM pprof_info(pprof_filter(?1, column1 || name))) AS holds "
    "FROM (SELECT * FROM pprof_top(?1) LIMIT 2), (VALUES ('callees='), ('callers='))",
    "SELECT pprof_folded(pprof_filter(?1, 'tagroot=' || key, 'tagleaf=' || key, "
    "'tagfocus=' || key || '=' || ifnull(str, num))) "
    "FROM (SELECT * FROM pprof_labels(?1) LIMIT 2)",
};

static void check_cell(sqlite3_stmt *statement, int column) {
    pp_str name = pp_cstr(sqlite3_column_name(statement, column));
    if (pp_equal(name, PP_STR("holds")) && sqlite3_column_int(statement, column) == 0)
        report(sqlite3_sql(statement));
    if (sqlite3_column_type(statement, column) != SQLITE_TEXT)
        return;
    pp_str text = {.at = (const char *)sqlite3_column_text(statement, column)};
    text.len = (size_t)sqlite3_column_bytes(statement, column);
    report(flaw_in_text(text));
    if (pp_equal(name, PP_STR("svg")))
        report(flaw_in_xml(text));
}

// Returns whether it ran to its end.
static bool run(sqlite3 *db, const char *sql, pp_str input) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        report(sqlite3_errmsg(db));
    sqlite3_bind_blob(statement, 1, input.at, (int)input.len, SQLITE_STATIC);
    while (sqlite3_step(statement) == SQLITE_ROW)
        for (int i = 0; i < sqlite3_column_count(statement); i++)
            check_cell(statement, i);
    int code = sqlite3_finalize(statement);
    report(code == SQLITE_OK || code == SQLITE_ERROR ? flaw_in_text(pp_cstr(sqlite3_errmsg(db)))
                                                     : sqlite3_errstr(code));
    return code == SQLITE_OK;
}

// A new connection for each input, so that a finding needs no other input to show again.
void fuzz(pp_context *ctx, pp_str input) {
    sqlite3 *db;
    char settings[128];
    snprintf(settings, sizeof settings,
             "SELECT pprof_config('max_bytes', %zu), pprof_config('threads', 1), "
             "pprof_config('sandbox', 1)",
             ctx->max_bytes);
    sqlite3_test_control(SQLITE_TESTCTRL_PRNG_SEED, (int)ctx->seed, NULL);
    if (sqlite3_open(":memory:", &db) != SQLITE_OK ||
        sqlite3_pprof_init(db, NULL, NULL) != SQLITE_OK || !run(db, settings, input))
        report("the connection cannot be set up");
    bool loads = run(db, statements[0], input);
    for (size_t i = 1; loads && i < PP_COUNT(statements); i++)
        run(db, statements[i], input);
    report(sqlite3_close(db) == SQLITE_OK ? NULL : "the connection does not close");
}
