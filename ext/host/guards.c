#include "host/guards.h"

// Takes a row of PRAGMA database_list. Fails if that schema may name one of our functions.
static int search_schema(void *db, int columns, char **row, char **names) {
    (void)columns;
    (void)names;
    char *sql = sqlite3_mprintf(
        "SELECT 1 FROM \"%w\".sqlite_master WHERE instr(lower(sql), 'pprof_')", row[1]);
    sqlite3_stmt *search = NULL;
    bool is_clean = sql && sqlite3_prepare_v2(db, sql, -1, &search, NULL) == SQLITE_OK &&
                    sqlite3_step(search) == SQLITE_DONE;
    sqlite3_finalize(search);
    sqlite3_free(sql);
    return !is_clean;
}

int pp_forget_schemas(sqlite3 *db) {
    // A reset disturbs work that is under way, such as a virtual table's unwritten rows. So a busy
    // connection is only reset if a schema may name one of our functions.
    bool is_idle = sqlite3_get_autocommit(db) && pp_running_statements(db) == 0;
    if (!is_idle && sqlite3_exec(db, "PRAGMA database_list", search_schema, db, NULL) == SQLITE_OK)
        return SQLITE_OK;
    int was_writable = 0;
    sqlite3_db_config(db, SQLITE_DBCONFIG_WRITABLE_SCHEMA, -1, &was_writable);
    // Preparing it is enough. Running it would also abort the statement that is loading us.
    sqlite3_stmt *reset;
    int code = sqlite3_prepare_v2(db, "PRAGMA writable_schema = RESET", -1, &reset, NULL);
    sqlite3_finalize(reset);
    sqlite3_db_config(db, SQLITE_DBCONFIG_WRITABLE_SCHEMA, was_writable, NULL);
    return code;
}

static bool is_fts_statement(const char *sql) {
    return sql && (sqlite3_strlike("SELECT docid,\"pprof%\"(x.'c0%", sql, 0) == 0 ||
                   sqlite3_strlike("INSERT INTO '%content' VALUES(?,\"pprof%", sql, 0) == 0);
}

bool pp_is_called_by_fts(sqlite3 *db) {
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(db, each));)
        if (sqlite3_stmt_busy(each) && is_fts_statement(sqlite3_sql(each)))
            return true;
    return false;
}
