// A table is an object of parallel arrays and their `length`. Its columns are read side by side,
// a row at a time, so `length` is never trusted with memory.
#ifndef PP_READ_FIREFOX_COLUMNS_H
#define PP_READ_FIREFOX_COLUMNS_H

#include "parse/json.h"

typedef struct {
    const char *name;
    pp_json start;
    pp_json_object members;
    int64_t length, rows_taken;
} pp_firefox_table;

typedef struct {
    const pp_firefox_table *table;
    const char *name;
    bool is_present; // if not, every cell is null
    pp_json json;
} pp_firefox_column;

// Opens the member of that name. False if there is none, and on an error.
bool pp_firefox_open_table(const pp_json_object *owner, const char *name, pp_firefox_table *table);

// Whether another row is due. Each column must then be moved on by one cell.
bool pp_firefox_next_row(pp_firefox_table *table);

pp_firefox_column pp_firefox_optional(const pp_firefox_table *table, const char *name);
pp_firefox_column pp_firefox_required(const pp_firefox_table *table, const char *name);

// Moves to the next cell. Unless that is null, this is true and the caller must read it.
bool pp_firefox_next_cell(pp_firefox_column *column);

// The next cell as an integer; 0 if it is null or -1.
int64_t pp_firefox_number(pp_firefox_column *column);

// The next cell as an index into `target`, which has `count` rows. PP_NONE if it is null or -1, and
// on an error.
uint32_t pp_firefox_index(pp_firefox_column *column, const char *target, size_t count);

#endif
