// What a SQL function is to the dispatcher. To add one, write a descriptor, and put its name in
// list.h and list.c.
#ifndef PP_EXT_FUNCTIONS_FUNCTION_H
#define PP_EXT_FUNCTIONS_FUNCTION_H

#include "sources/source.h"

// One call. Its pool and its holds are released after the result has been given.
typedef struct {
    const struct pp_sql_function *function;
    pp_connection *connection;
    pp_context *ctx;
    sqlite3_context *result;
    int argc;
    sqlite3_value **argv;
    pp_pool pool;
    pp_buffer out; // for the result
    pp_hold holds[2];
    pp_source *passed_on; // If it is set, this is the result, and the call has a reference to it.
} pp_call;

typedef enum {
    PP_PURE,        // usable anywhere
    PP_EVERY_TIME,  // the same, but called for each row even with constant arguments
    PP_DIRECT_ONLY, // kept out of a database file's schema
} pp_function_kind;

typedef struct pp_sql_function {
    const char *name;
    const char *parameters; // as an error shows them
    int min_arguments, max_arguments;
    pp_function_kind kind;
    const char *summary; // one sentence
    const char *example; // a statement that runs, given cpu.pb.gz

    // A scalar function has this. Like the two below, it may leave an error in the context.
    pp_cell (*scalar)(pp_call *call);

    // An aggregate has these, and a state that starts zeroed. `finish` is also called after a step
    // that failed, and is where the state is freed; but it is not called if there was no step.
    size_t state_size;
    void (*step)(pp_call *call, void *state);
    pp_cell (*finish)(pp_call *call, void *state);
} pp_sql_function;

// `functions` ends with NULL. Returns SQLite's code.
int pp_register_functions(pp_connection *connection, const pp_sql_function *const *functions);

// An argument; NULL if it was left out.
pp_cell pp_argument_at(pp_call *call, int position);

// The same, with text that spells a number converted.
pp_cell pp_number_at(pp_call *call, int position);

// The same, with a number converted to text.
pp_cell pp_text_at(pp_call *call, int position);

// Fails with `problem`, and shows how the function is called. Returns a NULL cell.
pp_cell pp_misuse(pp_call *call, const char *problem);

// Holds the source that an argument gives. NULL if the argument is NULL, and on failure.
pp_source *pp_source_at(pp_call *call, int position, pp_purpose purpose);

// The same, without decoding it.
pp_source *pp_undecoded_source_at(pp_call *call, int position, pp_purpose purpose);

// An argument that is to be a source. A number is an error, and gives NULL.
pp_cell pp_source_key_at(pp_call *call, int position);

// Makes a source the result, as it is. It may be NULL.
pp_cell pp_source_result(pp_call *call, pp_source *source);

// Makes the profile the result, as plain profile.proto. The cache takes `profile` over, so that the
// next table or function need not decode those bytes. It may be NULL after a failure.
pp_cell pp_profile_result(pp_call *call, pp_profile *profile);

#endif
