// What the engine knows about a table's hidden columns.
#ifndef PP_EXT_ENGINE_ARGUMENTS_H
#define PP_EXT_ENGINE_ARGUMENTS_H

#include "tables/table.h"

int pp_column_count(const pp_table *table);
int pp_argument_count(const pp_table *table);
const char *pp_argument_name(pp_argument argument);

static inline bool pp_is_required(pp_argument argument) {
    return argument != PP_SAMPLE_TYPE && argument != PP_GRANULARITY;
}

static inline bool pp_is_source(pp_argument argument) {
    return argument == PP_PROFILE || argument == PP_BASE;
}

// Fails with "<argument> <problem>", and shows how the table is called. Returns false.
bool pp_fail_with_usage(pp_context *ctx, const pp_table *table, pp_argument argument,
                        const char *problem);

// Reads an argument of CREATE VIRTUAL TABLE: a string, an integer or NULL. Text goes into `pool`.
pp_cell pp_parse_literal(pp_pool *pool, const char *literal);

#endif
