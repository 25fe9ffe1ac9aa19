// Synthetic input, made without the product's own writers. Results live in the test pool.
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "support/check.h"

// Protobuf bytes from a small notation, by field number:
//
//     9:-5          a varint
//     2:[1 2 3]     packed varints
//     6:'main'      bytes, in which \xNN is one byte
//     1{ ... }      a message
//     2:$'main'     the index of that string in a table (field 6) that is appended at the end
//     #ff00         raw bytes
//
// So a sample type is 1{1:$'cpu' 2:$'nanoseconds'}, a sample 2{1:[locations] 2:[values]}, a
// location 4{1:id 4{1:function 2:line}} and a function 5{1:id 2:$'name' 4:$'file'}.
pp_str proto(const char *notation);

// profile.proto of the type samples/count, from lines such as "main;parse 30". Every distinct name
// is one function and one location, with ids from 1 in order of first appearance.
pp_str proto_of_stacks(const char *lines);

pp_str gzipped(pp_str data);
pp_str joined(pp_str first, pp_str second);

void write_file(const char *path, pp_str contents);
pp_str read_file(const char *path); // with a NUL after it

// The paths that match a shell pattern, in order, with NULL after them. There must be some.
const char **paths_matching(const char *pattern);

// Those of testdata/small that hold a profile which this build reads.
const char **small_profiles(void);

#endif
