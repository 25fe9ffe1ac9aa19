// Stored profiles as sources, alone and in lists. Each must give what its file gives.
#include <unistd.h>

#include "support/recipes.h"

#define CREATE "CREATE VIRTUAL TABLE p USING pprof_store;"
#define ALL "(SELECT json_group_array(profile) FROM p)"
#define FILES "(SELECT json_group_array(name) FROM p)"
#define CALLS "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}"

static void store(const char *glob) {
    bind_text(":glob", glob);
    run("CREATE VIRTUAL TABLE IF NOT EXISTS p USING pprof_store;"
        "INSERT INTO p(profile) SELECT path FROM pprof_files(:glob)");
}

// In `sql`, each $ is the source.
static const char *ask(const char *sql, const char *source) {
    pp_buffer text = pp_buffer_in(test_pool());
    for (; *sql; sql++)
        pp_put(&text, *sql == '$' ? pp_cstr(source) : (pp_str){sql, 1});
    return query(pp_copy(test_pool(), pp_contents(&text)).at);
}

// The first top of a source is made in another way than the later ones.
static const char *const reports[] = {
    "SELECT * FROM pprof_top($)",
    "SELECT * FROM pprof_top($, 0, 'lines')",
    "SELECT * FROM pprof_sample_types($)",
    "SELECT * FROM pprof_meta($) WHERE key NOT IN ('time_nanos', 'warning')",
    "SELECT stack, sample_values, (SELECT group_concat(key || '=' || value) FROM (SELECT * FROM "
    "json_each(labels) ORDER BY key)) FROM pprof_samples($) ORDER BY 1, 2, 3",
    "SELECT DISTINCT name, filename, line, is_inlined, mapping, address FROM pprof_frames($) "
    "ORDER BY 1, 2, 3, 4, 5, 6",
};

static void assert_same_reports(const char *source, const char *original) {
    for (size_t i = 0; i < PP_COUNT(reports); i++)
        assert_string_equal(ask(reports[i], source), ask(reports[i], original));
}

TEST(every_format_comes_back_whole) {
    run(CREATE);
    for (const char **path = small_profiles(); *path; path++) {
        bind_text(":path", *path);
        run("INSERT INTO p(profile) VALUES (:path), (:path)");
        bind_text(":stored", query("SELECT profile FROM p ORDER BY id DESC LIMIT 1"));
        assert_same_reports(":stored", ":path");
        static const char *const details[] = {
            "SELECT memory_start, memory_limit, file_offset, filename, build_id, has_functions, "
            "has_filenames, has_line_numbers, has_inline_frames FROM pprof_mappings($)",
            "SELECT key, str, num, num_unit FROM pprof_labels($) ORDER BY 1, 2, 3, 4",
            "SELECT value FROM pprof_meta($) WHERE key = 'warning'",
            "SELECT DISTINCT f.name, f.system_name, f.start_line FROM "
            "pprof_frames(pprof_encode($)) AS r JOIN pprof_functions(r.profile) AS f "
            "USING (function_id) ORDER BY 1, 2, 3"};
        for (size_t i = 0; i < PP_COUNT(details); i++)
            assert_string_equal(ask(details[i], ":stored"), ask(details[i], ":path"));
        assert_same_reports("(SELECT json_group_array(profile) FROM p WHERE name = :path)",
                            "json_array(:path, :path)");
    }
}

TEST(real_runs_add_up_as_their_files_do) {
    store("testdata/runs/*/*.gz");
    assert_rows("SELECT count(*) FROM p_dictionaries", "1");
    assert_same_reports(ALL, FILES);
    const char *others[] = {"SELECT * FROM pprof_compare($, $)",
                            "SELECT * FROM pprof_tree($)",
                            "SELECT * FROM pprof_info($)",
                            "SELECT pprof_flamegraph($)",
                            "SELECT * FROM pprof_top($, NULL, 'packages')",
                            "SELECT format, time_nanos, duration_nanos, error FROM pprof_files($)"};
    for (size_t i = 0; i < PP_COUNT(others); i++)
        assert_string_equal(ask(others[i], ALL), ask(others[i], FILES));
    const char *by_row[] = {
        "SELECT id, t.* FROM p, pprof_top($) AS t",
        "SELECT id, t.* FROM p, pprof_top($, 0, CASE id % 2 WHEN 0 THEN 'files' END) AS t",
        "SELECT id, t.* FROM p JOIN pprof_top($) AS t ON t.name = 'main.validateCoupon'",
        "SELECT pprof_folded(pprof_merge($, id)) FROM p"};
    for (size_t i = 0; i < PP_COUNT(by_row); i++)
        assert_string_equal(ask(by_row[i], "p.profile"), ask(by_row[i], "p.name"));
}

TEST(each_stored_run_has_its_own_shares) {
    const char *base = "2{1:[1] 2:[7] 3{1:$'pprof::base' 2:$'true'}}";
    for (int i = 0; i < 12; i++)
        write_proto(format("%02d", i),
                    format("1{1:$'samples' 2:$'count'}" CALLS "2{1:[2 1] 2:[%d]} %s", i * i,
                           i % 3 ? base : ""));
    store("[01]?");
    const char *sql = "SELECT name, round(base_mean, 6), round(delta_high, 6), runs "
                      "FROM pprof_compare($, $, NULL, 'flat_pct', '[\"noinlines\"]') ORDER BY name";
    assert_string_equal(ask(sql, ALL), ask(sql, FILES));
    assert_non_null(strstr(ask(sql, ALL), "|12\ng|"));
}

TEST(a_profile_has_none_of_its_neighbours_functions) {
    write_stacks("a", "main;first 1");
    write_stacks("b", "main;second 2");
    store("[ab]");
    assert_rows("SELECT id, f.name FROM p, pprof_functions(p.profile) AS f ORDER BY 1, 2",
                "1|first\n1|main\n2|main\n2|second");
}

TEST(a_list_may_mix_files_stores_and_repeats) {
    write_stacks("a", "f 1");
    write_stacks("b", "g 2");
    write_stacks("c", "f 4");
    store("[ab]");
    run("CREATE VIRTUAL TABLE temp.q USING pprof_store; INSERT INTO q(profile) VALUES ('c')");
    assert_rows("SELECT name, flat FROM pprof_top((SELECT json_group_array(profile) FROM (SELECT "
                "profile FROM p UNION ALL SELECT 'c' UNION ALL SELECT profile FROM q UNION ALL "
                "SELECT NULL UNION ALL SELECT profile FROM p WHERE id = 1)))",
                "f|10\ng|2");
}

#define LOADED_AT(start)                                                                           \
    "1{1:$'n'} 2{1:[1 2 3] 2:[1]} 3{1:1 2:0x" #start "000 3:0x" #start "800 5:$'app' 6:$'id'}"     \
    "3{1:2 2:0x" #start "900 3:0x" #start "a00 5:$'lib'} 3{1:3 2:0x" #start "b00 3:0x" #start      \
    "c00 5:$'lib'} 4{1:1 2:1 3:0x" #start "010} 4{1:2 2:2 3:0x" #start                             \
    "920} 4{1:3 2:3 3:0x" #start "b20}"

TEST(runs_at_different_addresses_share_their_stacks) {
    write_proto("a", LOADED_AT(5));
    write_proto("b", LOADED_AT(7));
    store("[ab]");
    assert_rows("SELECT count(*) FROM p_additions", "1");
    assert_rows("SELECT id, printf('%x', address) FROM p, pprof_frames(p.profile)",
                "1|5010\n1|5920\n1|5b20\n2|7010\n2|7920\n2|7b20");
    assert_same_reports(ALL, FILES);
}

TEST(a_service_or_a_program_has_its_own_dictionary) {
    write_proto("a", "1{1:$'n'} 3{1:1 5:$'/v1/app'}");
    write_proto("b", "1{1:$'n'} 3{1:1 5:$'/v2/app'}");
    write_proto("c", "1{1:$'n'} 3{1:1 5:$'/v1/other'}");
    write_proto("d", "1{1:$'m'} 3{1:1 5:$'/v1/app'}");
    store("[abcd]");
    run("INSERT INTO p(profile, tags) VALUES ('a', '{\"service\": \"x\"}'), ('a', '{\"host\": 1}'),"
        "('a', '{\"host\":2,\"service\":\"x\"}')");
    assert_rows("SELECT group_concat(dictionary) FROM (SELECT dictionary FROM p_rows ORDER BY id)",
                "1,1,3,4,5,1,5");
}

TEST(a_large_profile_stays_away_from_small_ones) {
    pp_buffer lines = pp_buffer_in(test_pool());
    for (int i = 0; i < 8000; i++)
        pp_put_format(&lines, "main;function_%d 1\n", i);
    write_file("large", pp_contents(&lines));
    write_file("small", PP_STR("main;f 1\n"));
    store("[\"small\", \"large\", \"small\", \"large\"]");
    assert_rows("SELECT dictionary FROM p_rows ORDER BY id", "1\n2\n1\n2");
}

// These few are read one by one, as their dictionary has far more.
TEST(a_short_list_from_a_long_history_adds_up) {
    for (int i = 0; i < 40; i++)
        write_stacks(format("%02d", i), format("main;f%d %d", i % 3, i));
    store("[0-9]*");
    assert_rows("SELECT name, flat FROM pprof_top((SELECT json_group_array(profile) FROM p "
                "WHERE id IN (1, 2, 37, 39, 40))) WHERE flat",
                "f0|75\nf2|38\nf1|1");
}

TEST(a_sum_has_the_header_of_a_merge) {
    write_proto("a", "1{1:$'n'} 2{2:1} 9:30 10:1 12:5 13:$'x' 13:$'sqlite-pprof warning: one'");
    write_proto("b", "1{1:$'n'} 2{2:1} 9:20 10:2 12:7 13:$'y' 13:$'x'");
    write_proto("c", "1{1:$'n'} 2{2:1} 9:40 12:6 13:$'sqlite-pprof warning: one'");
    store("[abc]");
    const char *warnings = query("SELECT 'warning|' || profile || ': one' FROM p WHERE id <> 2");
    assert_rows(
        "SELECT * FROM pprof_meta(" ALL ") LIMIT -1 OFFSET 2",
        format("time_nanos|20\nduration_nanos|3\nperiod|7\ncomment|x\ncomment|y\n%s", warnings));
    assert_rows("SELECT count(*) FROM p, pprof_top(p.profile);"
                "SELECT id, message FROM pprof_warnings JOIN p ON profile = source",
                "0\n1|one\n3|one");
}

TEST(samples_are_not_added_up_so_shares_stay) {
    write_proto("a", "1{1:$'n'} 2{1:1 2:5} 2{1:1 2:-3} 2{1:2 2:2} 2{1:2 2:0}" CALLS);
    write_proto("b", "1{1:$'n'} 2{1:1 2:5} 2{1:2 2:-4 3{1:$'pprof::base' 2:$'true'}}" CALLS);
    write_proto("c", "1{1:$'n'} 2{1:[1 2] 2:5} 7:$'f'" CALLS);
    store("[abc]");
    assert_rows("SELECT id, t.name, flat_pct FROM p, pprof_top(p.profile) AS t",
                "1|f|20.0\n1|g|20.0\n2|f|125.0\n2|g|-100.0\n3|g|100.0");
    assert_same_reports(ALL, FILES);
}

TEST(only_the_whole_sum_has_to_fit) {
    write_stacks("a", "f " INT64_MAX_TEXT);
    write_stacks("minus", "f -" INT64_MAX_TEXT);
    write_proto("long", "1{1:$'n'} 10:" INT64_MAX_TEXT);
    store("[\"a\", \"a\"]");
    assert_non_null(strstr(query("SELECT * FROM pprof_top(" ALL ")"), SUM_OVERFLOWS));
    assert_rows("SELECT flat FROM pprof_top(json_insert(" ALL ", '$[#]', 'minus'))",
                INT64_MAX_TEXT);
    run("DELETE FROM p");
    store("[\"long\", \"long\"]");
    assert_error("SELECT * FROM pprof_info(" ALL ")",
                 query("SELECT profile || ': integer overflow: the sum of durations does not fit "
                       "64 bits' FROM p WHERE id = 4"));
}

TEST(an_error_names_the_item) {
    write_stacks("a", "f 1");
    write_proto("b", "1{1:$'other'}");
    store("[\"a\", \"a\", \"b\"]");
    bind_text(":list", query("SELECT json_group_array(profile) FROM p WHERE id < 3"));
    const char *first = query("SELECT profile FROM p WHERE id = 1");
    const char *second = query("SELECT profile FROM p WHERE id = 2");
    bind_text(":first", first);
    assert_error("SELECT * FROM pprof_top(:first, 'cpu')",
                 format("%s: no sample type 'cpu'; it has samples", first));
    assert_error("SELECT * FROM pprof_top(" ALL ")",
                 query("SELECT profile || ': cannot merge: no sample type is common to all; this "
                       "profile has other, and the first has samples' FROM p WHERE id = 3"));
    run("DELETE FROM p WHERE id = 2");
    assert_error("SELECT * FROM pprof_top(:list)",
                 format("%s: the store p has no such profile", second));
    assert_rows("SELECT path, size, format, error FROM pprof_files(:list)",
                format("%s|NULL|pprof|NULL\n%s|NULL|NULL|%s: the store p has no such profile",
                       first, second, second));
    run("DROP TABLE p");
    store("a");
    assert_error("SELECT * FROM pprof_top(:first)",
                 format("%s: no database of this connection has this profile's store", first));
    assert_error("SELECT * FROM pprof_top('pprof_store:1')",
                 "pprof_store:1: this is not a whole value of a store's column profile");
}

TEST(an_id_that_was_rolled_back_is_not_taken_for_its_successor) {
    write_stacks("a", "f 1");
    write_stacks("b", "g 1");
    run(CREATE "BEGIN; INSERT INTO p(profile) VALUES ('a')");
    const char *gone = query("SELECT profile FROM p");
    bind_text(":gone", gone);
    assert_rows("SELECT name FROM pprof_top(:gone)", "f");
    run("ROLLBACK; INSERT INTO p(profile) VALUES ('b')");
    assert_error("SELECT name FROM pprof_top(:gone)",
                 format("%s: the store p has another profile with this id", gone));
    assert_rows("SELECT id, t.name FROM p, pprof_top(p.profile) AS t", "1|g");
}

TEST(a_saved_source_finds_its_store_in_any_schema) {
    write_stacks("a", "f 1");
    run("ATTACH 'db' AS first; CREATE VIRTUAL TABLE first.p USING pprof_store;"
        "INSERT INTO p(profile) VALUES ('a'); CREATE TABLE saved AS SELECT profile FROM p;"
        "ALTER TABLE p RENAME TO q; DETACH first; ATTACH 'db' AS second;" CREATE);
    assert_rows("SELECT pprof_folded(profile) FROM saved", "f 1\n");
}

TEST(twins_in_one_schema_are_refused) {
    write_stacks("a", "f 1");
    store("a");
    run("CREATE VIRTUAL TABLE q USING pprof_store; REPLACE INTO q_config SELECT * FROM p_config");
    assert_rows("SELECT replace(pprof_error(profile), profile, '') FROM p",
                ": the stores p and q are copies that cannot be told apart; keep them in separate "
                "databases");
}

// Our own statements come and go during a join, and must not make it look like another statement.
TEST(a_statement_that_reads_a_store_keeps_its_version_of_a_file) {
    write_stacks("a", "old 1");
    store("[\"a\", \"a\"]");
    sqlite3_stmt *join;
    sqlite3_prepare_v2(db,
                       "SELECT (SELECT t.name FROM pprof_top('a') AS t WHERE flat <= p.id) FROM p",
                       -1, &join, NULL);
    for (int row = 0; row < 2; row++) {
        assert_int_equal(sqlite3_step(join), SQLITE_ROW);
        assert_string_equal((const char *)sqlite3_column_text(join, 0), "old");
        assert_int_equal(unlink("a"), 0);
        write_stacks("a", "newer 1");
    }
    sqlite3_finalize(join);
}

TEST(a_lower_limit_splits_groups_and_dictionaries) {
    run(CREATE);
    assert_rows("SELECT pprof_config('max_bytes', 400000), pprof_config('cache_bytes', 0)",
                "400000|0");
    store("testdata/runs/*/*.gz");
    assert_rows("SELECT count(*) > 1 FROM p_dictionaries", "1");
    assert_string_equal(ask(reports[0], ALL), ask(reports[0], FILES));
    assert_rows("SELECT pprof_config('max_bytes', 3000)", "3000");
    assert_non_null(strstr(query("SELECT pprof_error(profile) FROM p LIMIT 1"), "max_bytes"));
}

TEST(the_ready_queries_take_a_list_of_stored_profiles) {
    store("testdata/runs/*/*.gz");
    const char *stored = query("SELECT " ALL);
    bind_text(":function", "main.validateCoupon");
    bind_text(":files", stored);
    const char *trend = answer("function_trend");
    pp_str recipe = read_file("sql/merge_for_pgo.sql");
    pp_take_suffix(&recipe, PP_STR(";\n"));
    const char *pgo =
        format("SELECT files, total / 1000 FROM (%.*s) AS merged, pprof_info(merged.profile)",
               (int)recipe.len, recipe.at);
    const char *merged = query(pgo);
    assert_int_equal(strncmp(merged, "10|", strlen("10|")), 0);
    bind_text(":files", query("SELECT " FILES));
    assert_rows(pgo, merged);
    pp_str of_files = pp_cstr(answer("function_trend"));
    for (pp_str rest = pp_cstr(trend); of_files.len > 0;) {
        pp_split(&rest, '|');
        pp_split(&of_files, '|');
        assert_str(pp_split(&rest, '\n'), pp_copy(test_pool(), pp_split(&of_files, '\n')).at);
    }
    assert_int_equal(strncmp(trend, "pprof_store:", strlen("pprof_store:")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(every_format_comes_back_whole),
        SQL_TEST(real_runs_add_up_as_their_files_do),
        SQL_TEST(each_stored_run_has_its_own_shares),
        SQL_TEST(a_profile_has_none_of_its_neighbours_functions),
        SQL_TEST(a_list_may_mix_files_stores_and_repeats),
        SQL_TEST(runs_at_different_addresses_share_their_stacks),
        SQL_TEST(a_service_or_a_program_has_its_own_dictionary),
        SQL_TEST(a_large_profile_stays_away_from_small_ones),
        SQL_TEST(a_short_list_from_a_long_history_adds_up),
        SQL_TEST(a_sum_has_the_header_of_a_merge),
        SQL_TEST(samples_are_not_added_up_so_shares_stay),
        SQL_TEST(only_the_whole_sum_has_to_fit),
        SQL_TEST(an_error_names_the_item),
        SQL_TEST(an_id_that_was_rolled_back_is_not_taken_for_its_successor),
        SQL_TEST(a_saved_source_finds_its_store_in_any_schema),
        SQL_TEST(twins_in_one_schema_are_refused),
        SQL_TEST(a_statement_that_reads_a_store_keeps_its_version_of_a_file),
        SQL_TEST(a_lower_limit_splits_groups_and_dictionaries),
        SQL_TEST(the_ready_queries_take_a_list_of_stored_profiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
