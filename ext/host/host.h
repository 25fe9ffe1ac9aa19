// The host's SQLite: its API, and the passage of values and errors to and from it.
#ifndef PP_EXT_HOST_HOST_H
#define PP_EXT_HOST_HOST_H

#include <sqlite3ext.h>

#include "host/cell.h"

SQLITE_EXTENSION_INIT3

// The cell borrows from `value`. NULL if there is no memory for it.
pp_cell pp_cell_of(pp_context *ctx, sqlite3_value *value);

// The same, but text that spells a number becomes that number, as it would in a numeric column.
pp_cell pp_numeric_cell_of(pp_context *ctx, sqlite3_value *value);

// Whether a constraint stands for an IN. Before 3.38 SQLite does not tell, and this is false.
bool pp_is_in_list(sqlite3_index_info *info, int constraint);

// The same, but true where SQLite does not tell.
bool pp_may_be_in_list(sqlite3_index_info *info, int constraint);

// Whether SQLite is known to work out a plan's values anew for each xFilter, as it does if none of
// them is from an IN.
bool pp_renews_values(sqlite3_index_info *info);

// Whether SQLite, in a join of one table with three or more others, takes a scan of each of those
// to cost more than the one table's worst plan. It does since 3.49.
bool pp_levels_costs_in_stars(void);

// Whether a BLOB lies in a bound parameter's memory, which stays as it is while the statement runs.
// `same` has the same bytes. This turns `value` into TEXT, so it must be one that SQLite renews.
bool pp_is_parameter(sqlite3_value *value, pp_str same);

// Gives SQLite a copy of the cell; or, if the context holds an error, that error, which it clears.
void pp_set_result(pp_context *ctx, sqlite3_context *result, pp_cell cell);

// Moves the context's error, if any, to `*message`, and returns SQLite's code for it.
int pp_take_error(pp_context *ctx, char **message);

// Whether sqlite3_interrupt() has been called on `db`. Fits pp_context's `cancelled`.
bool pp_is_interrupted(void *db);

// Tells one run of the statements that are now running from any other that overlaps it.
uint64_t pp_running_statements(sqlite3 *db);

#endif
