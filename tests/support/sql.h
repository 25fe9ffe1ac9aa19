// Tests of SQL, through the loaded extension. Each SQL_TEST gets a new connection, and runs in a
// new empty folder that has links to the project's `testdata` and `sql`.
#ifndef TESTS_SUPPORT_SQL_H
#define TESTS_SUPPORT_SQL_H

#include <sqlite3.h>

#include "support/fixture.h"

#define SQL_TEST(test) cmocka_unit_test_setup_teardown(test, sql_setup, sql_teardown)
int sql_setup(void **state);
int sql_teardown(void **state);

// The running test's connection.
extern sqlite3 *db;

// Another connection with the extension loaded, for the caller to close.
sqlite3 *open_connection(const char *filename);

// The built extension's path.
const char *extension_path(void);

// Binds the parameter `name`, such as ":p", in the test's later statements. The value is borrowed.
void bind_blob(const char *name, pp_str bytes);
void bind_text(const char *name, const char *text);

// Gives the test's connection interrupt(x), which is x but presses Ctrl-C on the way. SQLite would
// not notice before the call around it ends.
void define_interrupt(void);

// Runs one or more statements. The result has a line for each row, without a final line end, and
// '|' between columns. NULL is "NULL". A statement that fails gives "error: " and its message.
const char *query_on(sqlite3 *connection, const char *sql);

static inline const char *query(const char *sql) {
    return query_on(db, sql);
}

// The bytes of the one value that `sql` returns, in the test pool.
pp_str query_bytes(const char *sql);

#define assert_rows(sql, expected) assert_string_equal(query(sql), expected)
#define assert_error(sql, message) assert_string_equal(query(sql), format("error: %s", message))
#define run(sql) assert_rows(sql, "")

#endif
