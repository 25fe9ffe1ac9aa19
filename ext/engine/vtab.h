// The engine's side of one virtual table, and what a plan tells a scan.
#ifndef PP_EXT_ENGINE_VTAB_H
#define PP_EXT_ENGINE_VTAB_H

#include "engine/lookup.h"

typedef struct {
    sqlite3_vtab base;
    pp_connection *connection;
    const pp_table *table;
    int columns, arguments;
    // A named table's first arguments, from CREATE VIRTUAL TABLE.
    int fixed;
    pp_cell literals[PP_MAX_ARGUMENTS];
    pp_pool pool;
    unsigned lacked; // the arguments that SQLite's offers have lacked, in the planning under way
    struct pp_scan *unstarted; // the scan that was opened last, until it is filtered
} pp_vtab;

// xFilter gets the given arguments in order, and then the values to look up.
typedef struct {
    unsigned given; // a bit for each argument
    unsigned keys;  // a bit for each column to look up
    bool renews;    // as pp_renews_values() says
} pp_plan;

static inline int pp_plan_number(pp_plan plan) {
    return (int)((plan.keys << PP_MAX_ARGUMENTS | plan.given) << 1 | plan.renews);
}

static inline pp_plan pp_numbered_plan(int number) {
    unsigned bits = (unsigned)number >> 1;
    return (pp_plan){bits % (1 << PP_MAX_ARGUMENTS), bits >> PP_MAX_ARGUMENTS, number % 2};
}

// In plan.c.
int pp_best_index(sqlite3_vtab *table, sqlite3_index_info *info);

// In scan.c.
int pp_scan_open(sqlite3_vtab *table, sqlite3_vtab_cursor **opened);
int pp_scan_close(sqlite3_vtab_cursor *base);
int pp_scan_filter(sqlite3_vtab_cursor *base, int number, const char *unused, int argc,
                   sqlite3_value **argv);
int pp_scan_next(sqlite3_vtab_cursor *base);
int pp_scan_eof(sqlite3_vtab_cursor *base);
int pp_scan_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column);
int pp_scan_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid);

#endif
