// Keeping database files from calling us. SQLITE_DIRECTONLY is meant to, but leaves gaps.
#ifndef PP_EXT_SCHEMA_H
#define PP_EXT_SCHEMA_H

#include "host.h"

// SQLite lets an index, a CHECK or a generated column call any function that was unknown when their
// schema was parsed. This has it parse the schemas again when it next needs them, so call it just
// before the functions are registered. Returns SQLite's code. It has no effect on SQLite
// 3.35 and older.
int pp_forget_schemas(sqlite3 *db);

// An FTS4 table may name any function as its `compress` or `uncompress`, and all but recent
// releases of SQLite take the statements that it then runs for the user's. Whether one is running.
bool pp_is_called_by_fts(sqlite3 *db);

#endif
