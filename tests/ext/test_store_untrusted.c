// A store in the sandbox, and in a stranger's database. The profiles are synthetic.
#include "support/stacks.h"

#define CREATE "CREATE VIRTUAL TABLE p USING pprof_store; CREATE TABLE notes(text);"
#define REFUSAL "files cannot be read in the sandbox; pass the profile as a BLOB"

static const char *doubted(const char *store, const char *source, const char *why) {
    return format("%s: %s: an insert reads no file while %s, as that may be a stranger's doing; "
                  "insert pprof_encode(source) instead",
                  store, source, why);
}

#define TRIGGER_T "the trigger t could insert into the store and is not TEMP"

TEST(the_sandbox_reads_and_writes_stores_but_no_file) {
    write_stacks("a", "f 1");
    bind_stacks(":blob", "f 2");
    run(CREATE "INSERT INTO p(profile) VALUES ('a')");
    const char *mixed = query("SELECT json_array(profile, 'a') FROM p");
    bind_text(":mixed", mixed);
    assert_rows("SELECT flat, pprof_config('sandbox', 1) FROM pprof_top(:mixed)", "2|1");
    run("INSERT INTO p(profile) VALUES (:blob); INSERT INTO p(profile) SELECT "
        "json_group_array(profile) FROM p");
    assert_rows("SELECT flat FROM p, pprof_top(p.profile)", "1\n2\n3");
    assert_rows("SELECT pprof_folded(pprof_merge(path)) FROM "
                "pprof_files((SELECT json_group_array(profile) FROM p))",
                "f 6\n");
    assert_rows("SELECT DISTINCT runs FROM (SELECT json_group_array(profile) AS runs_ FROM p), "
                "pprof_compare(runs_, runs_)",
                "3");
    assert_error("INSERT INTO p(profile) VALUES ('a')", "p: a: " REFUSAL);
    assert_error("SELECT * FROM pprof_top(:mixed)", format("%s: " REFUSAL, mixed));
    assert_error("SELECT * FROM pprof_files(:mixed)", format("%s: " REFUSAL, mixed));
}

TEST(a_stored_trigger_cannot_insert_a_path) {
    static const char *const bodies[] = {"INSERT INTO p(profile) VALUES ('secret')",
                                         "REPLACE/**/INTO/**/P(profile) VALUES (new.text)",
                                         "INSERT INTO[p](profile) SELECT 'secret'",
                                         "INSERT INTO'p'(profile) VALUES ('secret')"};
    write_stacks("secret", "f 1");
    run(CREATE);
    assert_rows("SELECT flat FROM pprof_top('secret')", "1");
    for (size_t i = 0; i < PP_COUNT(bodies); i++) {
        run(format("CREATE/**/TRIGGER t AFTER INSERT ON notes BEGIN %s; END", bodies[i]));
        assert_error("INSERT INTO notes VALUES ('secret')", doubted("p", "secret", TRIGGER_T));
        run("DROP TRIGGER t");
    }
    assert_rows("SELECT count(*) FROM p", "0");
}

// A rollback brings back a trigger, and the next change a version of the schema that had none.
TEST(each_change_of_the_schema_is_searched_for_triggers) {
    const char *insert = "INSERT INTO p(profile) VALUES ('a'), ('a')";
    write_stacks("a", "f 1");
    run(CREATE "BEGIN");
    run(insert);
    run("CREATE TRIGGER t AFTER INSERT ON notes BEGIN INSERT INTO p(profile) VALUES ('a'); END");
    for (int i = 0; i < 2; i++)
        assert_error(insert, doubted("p", "a", TRIGGER_T));
    run("SAVEPOINT s; DROP TRIGGER t");
    run(insert);
    run("ROLLBACK TO s; CREATE TABLE other(x)");
    assert_error(insert, doubted("p", "a", TRIGGER_T));
}

TEST(a_trigger_from_another_connection_is_noticed) {
    const char *insert = "INSERT INTO p(profile) VALUES ('a'), ('a')";
    write_stacks("a", "f 1");
    sqlite3 *own = open_connection("shared.db");
    sqlite3 *other = open_connection("shared.db");
    assert_string_equal(query_on(own, CREATE), "");
    assert_string_equal(query_on(own, insert), "");
    assert_string_equal(query_on(other, "CREATE TRIGGER t AFTER INSERT ON notes BEGIN"
                                        " INSERT INTO p(profile) VALUES ('a'); END"),
                        "");
    assert_string_equal(query_on(own, "INSERT INTO notes DEFAULT VALUES"),
                        format("error: %s", doubted("p", "a", TRIGGER_T)));
    assert_int_equal(sqlite3_close(other), SQLITE_OK);
    assert_int_equal(sqlite3_close(own), SQLITE_OK);
}

TEST(doubled_quotes_do_not_hide_the_name) {
    write_stacks("secret", "f 1");
    run(CREATE "ALTER TABLE p RENAME TO [a\"b]; CREATE TRIGGER t AFTER INSERT ON notes BEGIN "
               "INSERT INTO \"a\"\"b\"(profile) VALUES ('s*'); END");
    assert_error("INSERT INTO notes VALUES (1)", doubted("a\"b", "s*", TRIGGER_T));
}

TEST(a_stored_trigger_may_insert_bytes_that_need_no_file) {
    write_stacks("a", "f 1");
    bind_blob(":addresses", read_file("testdata/small/gperftools.prof"));
    run(CREATE "CREATE TRIGGER t AFTER INSERT ON notes BEGIN INSERT INTO p(profile) "
               "VALUES (new.text); DELETE FROM p WHERE id < last_insert_rowid() - 1; END;"
               "INSERT INTO notes VALUES (pprof_encode('a')), (pprof_encode('a'));"
               "INSERT INTO notes SELECT max(profile) FROM p");
    assert_rows("SELECT id, total FROM p", "2|1\n3|1");
    assert_error(
        "INSERT INTO notes VALUES (:addresses)",
        doubted("p", query("SELECT 'BLOB of ' || length(:addresses) || ' bytes'"), TRIGGER_T));
    assert_rows("SELECT pprof_config('symbolize', 0)", "0");
    run("INSERT INTO notes VALUES (:addresses)");
}

TEST(other_triggers_do_not_stand_in_the_way) {
    write_stacks("a", "f 1");
    run(CREATE "CREATE TABLE p_log(up); CREATE TRIGGER t AFTER INSERT ON notes BEGIN "
               "INSERT INTO p_log VALUES (1); END;"
               "CREATE TABLE runs(trigger, \"into\" REFERENCES p(id));"
               "CREATE TRIGGER tidy AFTER DELETE ON notes BEGIN DELETE FROM p; END;"
               "CREATE TEMP TRIGGER own AFTER INSERT ON notes BEGIN INSERT INTO p(profile) "
               "VALUES (new.text); END; INSERT INTO notes VALUES ('a')");
    assert_rows("SELECT name FROM p", "a");
}

// The full-text table's own statement inserts what the trigger gives it.
TEST(a_store_that_is_another_tables_shadow_reads_no_file) {
    if (!sqlite3_compileoption_used("ENABLE_FTS5"))
        skip();
    write_stacks("secret", "f 1");
    run("CREATE TABLE notes(text); CREATE VIRTUAL TABLE x USING fts5(a, b, c, d, e, f, g, h);"
        "DROP TABLE x_content; CREATE VIRTUAL TABLE x_content USING pprof_store;"
        "CREATE TRIGGER t AFTER INSERT ON notes BEGIN INSERT INTO x(a) VALUES ('secret'); END");
    assert_int_not_equal(sqlite3_exec(db, "INSERT INTO notes VALUES (1)", NULL, NULL, NULL),
                         SQLITE_OK);
    assert_rows("SELECT count(*) FROM x_content", "0");
}

TEST(a_stored_view_may_show_the_columns_but_not_open_a_profile) {
    write_stacks("a", "f 1");
    run(CREATE "INSERT INTO p(profile) VALUES ('a'); PRAGMA trusted_schema = 0;"
               "CREATE VIEW listed AS SELECT name, total FROM p;"
               "CREATE VIEW opened AS SELECT pprof_folded(profile) FROM p");
    assert_rows("SELECT * FROM listed", "a|1");
    assert_error("SELECT * FROM opened", "unsafe use of pprof_folded()");
}

static void assert_fails_with(const char *sql, const char *words) {
    const char *outcome = query(sql);
    if (strncmp(outcome, "error: p: ", strlen("error: p: ")) != 0 || !strstr(outcome, words))
        fail_msg("%s gives: %s", sql, outcome);
}

TEST(shadow_tables_cannot_lead_back_to_a_store) {
    write_stacks("a", "f 1");
    run(CREATE "INSERT INTO p(profile) VALUES ('a')");
    run(format(
        "CREATE TEMP TRIGGER own BEFORE DELETE ON p_rows BEGIN SELECT pprof_folded('%s'); END",
        query("SELECT profile FROM p")));
    assert_fails_with("DELETE FROM p", "pprof_store:1:");
    run("DROP TRIGGER own; CREATE TRIGGER t AFTER DELETE ON p_records BEGIN DELETE FROM p; END");
    assert_fails_with("DELETE FROM p", "no such table");
    run("DROP TABLE p_config; CREATE VIEW p_config AS SELECT name AS key, id AS value FROM p");
    assert_fails_with("SELECT * FROM p", "no such table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(the_sandbox_reads_and_writes_stores_but_no_file),
        SQL_TEST(a_stored_trigger_cannot_insert_a_path),
        SQL_TEST(each_change_of_the_schema_is_searched_for_triggers),
        SQL_TEST(a_trigger_from_another_connection_is_noticed),
        SQL_TEST(doubled_quotes_do_not_hide_the_name),
        SQL_TEST(a_stored_trigger_may_insert_bytes_that_need_no_file),
        SQL_TEST(other_triggers_do_not_stand_in_the_way),
        SQL_TEST(a_store_that_is_another_tables_shadow_reads_no_file),
        SQL_TEST(a_stored_view_may_show_the_columns_but_not_open_a_profile),
        SQL_TEST(shadow_tables_cannot_lead_back_to_a_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
