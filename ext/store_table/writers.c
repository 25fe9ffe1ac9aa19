#include "store_table/writers.h"

static bool is_in_word(char c) {
    char lower = pp_lower(c);
    return (lower >= 'a' && lower <= 'z') || pp_is_digit(c) || c == '_';
}

static bool has_word(pp_str text, pp_str word) {
    for (size_t at = 0; at + word.len <= text.len; at++)
        if ((at == 0 || !is_in_word(text.at[at - 1])) &&
            (at + word.len == text.len || !is_in_word(text.at[at + word.len])) &&
            pp_equal_ignoring_case(pp_slice(text, at, at + word.len), word))
            return true;
    return false;
}

// Only the SQL is believed, as that is what SQLite runs. Of all that a schema holds, only a trigger
// needs a semicolon, and no insert can do without INTO. A name's quotes may be doubled.
static bool may_write_to(pp_str sql, const char *store) {
    return pp_contains(sql, PP_STR(";")) && has_word(sql, PP_STR("trigger")) &&
           has_word(sql, PP_STR("into")) &&
           (strpbrk(store, "'\"`") || has_word(sql, pp_cstr(store)));
}

// SQLite prepares a statement anew, as it starts, whenever its schema has changed.
static bool has_same_schema_as_last_time(sqlite3_stmt *started) {
    return sqlite3_stmt_status(started, SQLITE_STMTSTATUS_REPREPARE, true) == 0 &&
           sqlite3_stmt_status(started, SQLITE_STMTSTATUS_RUN, false) > 1;
}

// A trigger can only reach the tables of its own schema, unless it is one of the user's in `temp`.
// Another virtual table reaches the store if that has the name of one of its shadow tables.
pp_str pp_doubt_writer(pp_pool *pool, pp_shadow *shadow, bool *is_schema_cleared) {
    enum { NAME, SQL };
    if (strcmp(shadow->schema, "temp") == 0)
        return PP_STR("");
    if (pp_count_writers(shadow->database->db) > 1)
        return PP_STR("another statement is writing");
    pp_buffer doubt = pp_buffer_in(pool);
    pp_query query = pp_ask(shadow, "SELECT name, CAST(sql AS TEXT) FROM $.sqlite_master", NULL);
    pp_cell row[2];
    bool has_row = pp_next_row(&query, row);
    if (has_row && has_same_schema_as_last_time(query.statement) && *is_schema_cleared)
        has_row = false;
    for (; has_row && doubt.len == 0; has_row = pp_next_row(&query, row))
        if (row[SQL].type == PP_TEXT && may_write_to(row[SQL].bytes, shadow->name))
            pp_put_format(
                &doubt, "the trigger %s could insert into the store and is not TEMP",
                pp_excerpt(row[NAME].type == PP_TEXT ? row[NAME].bytes : PP_STR("")).text);
    pp_end_query(&query);
    *is_schema_cleared = doubt.len == 0 && pp_ok(pool->ctx);
    return pp_contents(&doubt);
}
