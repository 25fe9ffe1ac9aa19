// What a table is to the engine: columns, arguments, a count of rows and a way to get any cell. A
// new table is one such descriptor, and its name in list.h and list.c.
#ifndef PP_EXT_TABLES_TABLE_H
#define PP_EXT_TABLES_TABLE_H

#include "ops/top.h"
#include "sources/source.h"

enum { PP_MAX_COLUMNS = 16, PP_MAX_ARGUMENTS = 4 };

// How the rows with a given value in a column are found; in the order in which they are preferred.
typedef enum {
    PP_BY_SCAN,
    PP_BY_COMMON_ID,  // as PP_BY_ID, but most rows may share one value
    PP_BY_NAME,       // through an index that is built when it is first needed
    PP_BY_ID,         // the same, for an integer
    PP_BY_ORDER,      // the values ascend
    PP_BY_UNIQUE_ID,  // as PP_BY_ID, and no two rows share a value
    PP_BY_ROW_NUMBER, // the values are 1, 2, 3, ...
} pp_access;

typedef struct {
    const char *name;
    pp_cell_type type;
    pp_access access;
} pp_column;

// Each is a hidden column of the same name.
typedef enum {
    PP_NO_ARGUMENT,
    PP_PATTERN,
    PP_BASE,
    PP_PROFILE,
    PP_SAMPLE_TYPE,
    PP_GRANULARITY
} pp_argument;

// A table's rows for one choice of arguments. It is kept with its profile, for later queries.
typedef struct {
    pp_derived derived; // has the pool for `state`
    const struct pp_table *table;
    pp_connection *connection;

    pp_str pattern;
    pp_source *base, *source;
    const pp_profile *profile; // the source's
    uint32_t base_type, type;
    pp_granularity granularity;
    pp_str unit; // of the type, repaired

    size_t rows;
    void *state;
    struct pp_lookup *lookups[PP_MAX_COLUMNS];
} pp_view;

typedef struct pp_table {
    const char *name;
    pp_argument arguments[PP_MAX_ARGUMENTS];
    pp_column columns[PP_MAX_COLUMNS];
    // Sets the view's `rows` and `state`, or leaves an error.
    void (*open)(pp_view *view);
    // Text that has to be made goes into `scratch`, which is empty. May leave an error.
    pp_cell (*cell)(pp_view *view, size_t row, int column, pp_buffer *scratch);
} pp_table;

// A zeroed state of `size` bytes for the view. NULL on failure.
static inline void *pp_new_state(pp_view *view, size_t size) {
    return view->state = pp_alloc_zeroed(&view->derived.pool, 1, size);
}

// A string of the view's profile.
static inline pp_cell pp_string_cell(const pp_view *view, pp_buffer *scratch, pp_string string) {
    return pp_repaired_cell(scratch, pp_string_at(view->profile, string));
}

#endif
