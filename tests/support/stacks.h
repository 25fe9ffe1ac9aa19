// Short ways to give a SQL test a synthetic profile, and to look at the one that it makes.
#ifndef TESTS_SUPPORT_STACKS_H
#define TESTS_SUPPORT_STACKS_H

#include "support/sql.h"

#define INT64_MAX_TEXT "9223372036854775807"
#define SUM_OVERFLOWS "integer overflow: a sum of sample values does not fit 64 bits"

// Write a file in the test's folder, with proto() or proto_of_stacks().
#define write_proto(path, notation) write_file(path, proto(notation))
#define write_stacks(path, lines) write_file(path, proto_of_stacks(lines))

// Binds the parameter `name` to proto_of_stacks(lines).
#define bind_stacks(name, lines) bind_blob(name, proto_of_stacks(lines))

// A line such as "main;parse 30" for each sample of `source`, which is SQL, in stored order.
static inline const char *stacks_of(const char *source) {
    return query(format("SELECT stack || ' ' || value FROM pprof_samples((%s))", source));
}

#define assert_stacks(source, expected) assert_string_equal(stacks_of(source), expected)

#endif
