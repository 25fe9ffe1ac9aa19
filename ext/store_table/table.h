// pprof_store, the virtual table that users read and write. ext/shadow holds what lies under it.
#ifndef PP_EXT_STORE_TABLE_TABLE_H
#define PP_EXT_STORE_TABLE_TABLE_H

#include "sources/source.h"

enum pp_store_column {
    PP_STORE_ID,
    PP_STORE_PROFILE,
    PP_STORE_NAME,
    PP_STORE_TIME,
    PP_STORE_DURATION_NANOS,
    PP_STORE_TYPE,
    PP_STORE_UNIT,
    PP_STORE_TOTAL,
    PP_STORE_TAGS,
    PP_STORE_COLUMNS
};

typedef struct {
    sqlite3_vtab base;
    pp_connection *connection;
    pp_shadow shadow;
    bool is_schema_cleared; // This is for pp_doubt_writer().
} pp_store;

// Returns a column as users see it. Text that has to be made goes into `scratch`, which is empty.
pp_cell pp_store_cell(const pp_shadow *shadow, const pp_row *row, int column, pp_buffer *scratch);

// This ends a call from SQLite. It names the store in any error, and returns SQLite's code.
static inline int pp_end_store_call(pp_store *store) {
    pp_blame(&store->connection->ctx, "%s", store->shadow.name);
    return pp_take_error(&store->connection->ctx, &store->base.zErrMsg);
}

// These are the module's methods, from scan.c and update.c.
int pp_store_best_index(sqlite3_vtab *table, sqlite3_index_info *info);
int pp_store_open(sqlite3_vtab *table, sqlite3_vtab_cursor **opened);
int pp_store_close(sqlite3_vtab_cursor *base);
int pp_store_filter(sqlite3_vtab_cursor *base, int plan, const char *text, int argc,
                    sqlite3_value **argv);
int pp_store_next(sqlite3_vtab_cursor *base);
int pp_store_eof(sqlite3_vtab_cursor *base);
int pp_store_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column);
int pp_store_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid);
int pp_store_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, sqlite3_int64 *rowid);

#endif
