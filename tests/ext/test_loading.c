// The entry point, called as other hosts call it. The extension is given a copy of SQLite's table
// of functions, so to it the SQLite that runs this suite is a second one.
#define SQLITE_CORE // only the table's type is wanted
#include <sqlite3ext.h>

#include "support/sql.h"

typedef int entry_point(sqlite3 *, char **, const sqlite3_api_routines *);

static entry_point *init;
static const sqlite3_api_routines *original;
static sqlite3_api_routines api;

static int note_api(sqlite3 *connection, char **error, const sqlite3_api_routines *given) {
    (void)connection;
    (void)error;
    original = given;
    return SQLITE_OK;
}

static int find_entry_point(void **state) {
    (void)state;
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    void *library = vfs->xDlOpen(vfs, extension_path());
    void (*symbol)(void) = library ? vfs->xDlSym(vfs, library, "sqlite3_pprof_init") : NULL;
    init = (entry_point *)symbol;
    return symbol ? sqlite3_auto_extension((void (*)(void))note_api) : -1;
}

static int setup(void **state) {
    (void)state;
    int code = sqlite3_open(":memory:", &db);
    api = *original;
    return code;
}

static int teardown(void **state) {
    (void)state;
    return sqlite3_close(db);
}

static void assert_loads(void) {
    char *error = NULL;
    assert_int_equal(init(db, &error, &api), SQLITE_OK);
    assert_null(error);
    bind_blob(":p", PP_STR("a 1\nb 2\nc 4\n"));
    assert_rows("SELECT sum(flat) FROM pprof_top(:p)", "7");
}

static void assert_fails(const sqlite3_api_routines *routines, int code, const char *message) {
    char *error = NULL;
    assert_int_equal(init(db, &error, routines), code);
    assert_string_equal(error, message);
    sqlite3_free(error);
}

TEST(a_second_copy_of_sqlite_is_refused_and_the_first_goes_on) {
    assert_loads();
    assert_fails(
        original, SQLITE_ERROR,
        "another copy of SQLite in this process is using this file; load a copy of the file");
    assert_loads();
}

static int release;

static int release_number(void) {
    return release;
}

static const char *release_name(void) {
    return format("3.%d.%d", release / 1000 % 1000, release % 1000);
}

static void claim_release(int number) {
    release = number;
    api.libversion_number = release_number;
    api.libversion = release_name;
}

TEST(an_sqlite_that_is_too_old_is_named) {
    claim_release(3030001);
    assert_fails(&api, SQLITE_ERROR, "sqlite-pprof needs SQLite 3.31 or later, and this is 3.30.1");
    assert_error("SELECT pprof_version()", "no such function: pprof_version");
}

TEST(the_oldest_sqlite_is_asked_for_nothing_that_it_lacks) {
    claim_release(3031000);
#if SQLITE_VERSION_NUMBER >= 3038000
    api.vtab_in = NULL;
#endif
    assert_loads();
    assert_rows("SELECT sample_id, value FROM pprof_samples(:p) WHERE sample_id IN (3, 1) "
                "ORDER BY sample_id",
                "1|1\n3|4");
    assert_rows("SELECT name, flat FROM pprof_top(:p) WHERE name IN ('b', 'c') ORDER BY flat DESC",
                "c|4\nb|2");
}

static int deny(void *denied, int action, const char *first, const char *second, const char *schema,
                const char *trigger) {
    (void)first;
    (void)second;
    (void)schema;
    (void)trigger;
    return action == *(int *)denied ? SQLITE_DENY : SQLITE_OK;
}

TEST(a_host_need_not_take_the_message) {
    sqlite3_set_authorizer(db, deny, &(int){SQLITE_PRAGMA});
    assert_int_equal(init(db, NULL, &api), SQLITE_AUTH);
    sqlite3_set_authorizer(db, NULL, NULL);
    assert_loads();
}

static int stop(void *unused) {
    (void)unused;
    return 1;
}

static const unsigned char *no_memory_for_text(sqlite3_stmt *statement, int column) {
    (void)statement;
    (void)column;
    return NULL;
}

// Were the extension registered anew, it would be outside the sandbox.
TEST(a_second_load_that_is_cut_short_changes_nothing) {
    assert_loads();
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
    sqlite3_progress_handler(db, 1, stop, NULL);
    assert_fails(&api, SQLITE_INTERRUPT, "interrupted");
    sqlite3_progress_handler(db, 0, NULL, NULL);
    api.column_text = no_memory_for_text;
    assert_fails(&api, SQLITE_NOMEM, "out of memory");
    assert_rows("SELECT pprof_config('sandbox')", "1");
}

TEST(a_transaction_survives_loading_when_the_schema_cannot_be_searched) {
    run("CREATE TABLE t(x); BEGIN; INSERT INTO t VALUES (1)");
    sqlite3_set_authorizer(db, deny, &(int){SQLITE_SELECT});
    assert_int_equal(init(db, NULL, &api), SQLITE_OK);
    sqlite3_set_authorizer(db, NULL, NULL);
    assert_rows("COMMIT; SELECT x, pprof_package('a.b') FROM t", "1|a");
}

#define LOADING_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_second_copy_of_sqlite_is_refused_and_the_first_goes_on),
        LOADING_TEST(an_sqlite_that_is_too_old_is_named),
        LOADING_TEST(the_oldest_sqlite_is_asked_for_nothing_that_it_lacks),
        LOADING_TEST(a_host_need_not_take_the_message),
        LOADING_TEST(a_second_load_that_is_cut_short_changes_nothing),
        LOADING_TEST(a_transaction_survives_loading_when_the_schema_cannot_be_searched),
    };
    return cmocka_run_group_tests(tests, find_entry_point, NULL);
}
