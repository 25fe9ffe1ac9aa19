// A cursor's arguments, and the view that they select. The inner table of a join is given its
// arguments again for every outer row; if they are the same, that costs a few comparisons.
#ifndef PP_EXT_ENGINE_BINDING_H
#define PP_EXT_ENGINE_BINDING_H

#include "engine/arguments.h"

typedef struct {
    pp_cell value;     // our own copy, or the held source's key
    const char *bound; // the address of the parameter that it came from, if it did
    pp_hold hold;
} pp_bound_argument;

typedef struct {
    pp_connection *connection;
    const pp_table *table;
    pp_pool pool; // for the copies and the scratch
    pp_buffer scratch;
    bool is_bound;
    bool is_sandboxed; // as the connection was when the binding was made
    pp_bound_argument arguments[PP_MAX_ARGUMENTS];
    pp_view *view;     // NULL if a source is NULL, which has no rows
    uint64_t identity; // a hash of the arguments
} pp_binding;

// NULL on failure.
pp_binding *pp_binding_new(pp_connection *connection, const pp_table *table);
void pp_binding_free(pp_binding *binding);

// `values` has one for each of the table's arguments. An error names the source.
bool pp_bind(pp_binding *binding, const pp_cell *values);

// Gives what an argument reads back as: its value, or the default that took its place.
void pp_set_argument_result(pp_binding *binding, int position, sqlite3_context *result);

#endif
