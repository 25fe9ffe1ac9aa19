// Synthetic files in the binary formats, and what SQL makes of them. Results live in the test pool.
#ifndef TESTS_SUPPORT_BINARY_H
#define TESTS_SUPPORT_BINARY_H

#include "support/sql.h"

// Appends the fields that a notation lists, after formatting it like printf():
//
//     b1 h2 w4 q8   little-endian integers of 1, 2, 4 and 8 bytes
//     u300 s-3      unsigned and signed LEB128
//     v300          7 bits to a byte, with bit 7 set in the last
//     'main'        those bytes and a NUL
//     <main>        those bytes alone
//     #ff00         raw bytes
void put_fields(pp_buffer *out, const char *notation, ...) PP_PRINTF(2, 3);

// The same, by themselves.
pp_str fields(const char *notation, ...) PP_PRINTF(1, 2);

// A copy of `data` that has `patch` at `offset`.
pp_str patched(pp_str data, size_t offset, pp_str patch);

// These bind `file` as :p, for later statements too.

// The rows "stack|sample_values|labels", sorted.
const char *samples_of_file(pp_str file);

// The values of one key in pprof_meta.
const char *meta_of(pp_str file, const char *key);

// The error without the name of the source, or "NULL".
const char *error_of(pp_str file);

#define assert_samples(file, expected) assert_string_equal(samples_of_file(file), expected)
#define assert_meta(file, key, expected) assert_string_equal(meta_of(file, key), expected)
#define assert_refused(file, expected) assert_string_equal(error_of(file), expected)

// Sets max_bytes to a million, and gives the error for `contents` that would take more.
const char *limit_to_a_megabyte(const char *contents);

#endif
