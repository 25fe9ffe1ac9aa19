// sqlite-pprof for programs that link it in:
//
//     sqlite3_auto_extension((void (*)(void))sqlite3_pprof_init);
#ifndef SQLITE_PPROF_H
#define SQLITE_PPROF_H

#include <sqlite3.h>

// The one place where the version is written.
#define SQLITE_PPROF_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

// Registers the tables and functions with `db`. Doing so again changes nothing.
__attribute__((visibility("default"))) int sqlite3_pprof_init(sqlite3 *db, char **error,
                                                              const sqlite3_api_routines *api);

#ifdef __cplusplus
}
#endif

#endif
