// A scan's arguments, and the view that they select. The inner table of a join is given its
// arguments again for every outer row; if they are the same, that costs a few comparisons.
#ifndef PP_EXT_ENGINE_BINDING_H
#define PP_EXT_ENGINE_BINDING_H

#include "engine/view.h"

typedef struct {
    pp_connection *connection;
    const pp_table *table;
    pp_pool pool; // for the scratch
    pp_buffer scratch;
    bool is_sandboxed;                        // as the connection was when the binding was made
    pp_hold holds[PP_MAX_ARGUMENTS];          // of the arguments that are sources
    const char *parameters[PP_MAX_ARGUMENTS]; // where a bound parameter has a held BLOB, if known
    uint64_t statement;                       // those that were running when that was found; else 0
    pp_view *view;           // NULL if a required argument is NULL, which gives no rows
    uint64_t identity;       // a hash of the arguments
    uint64_t first_identity; // that of its first view
    bool is_circling;
} pp_binding;

// NULL on failure.
pp_binding *pp_binding_new(pp_connection *connection, const pp_table *table);
void pp_binding_free(pp_binding *binding);

// `values` has one for each of the table's arguments. An error names the source.
bool pp_bind(pp_binding *binding, const pp_cell *values);

// Gives what an argument reads back as: its value, or the default that took its place.
void pp_set_argument_result(const pp_binding *binding, int position, sqlite3_context *result);

#endif
