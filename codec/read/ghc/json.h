// Pulls JSON values from text one at a time. After an error every call does nothing.
//
//     pp_json_open(json, '{');
//     for (pp_str key; pp_json_next_key(json, &key);)
//         pp_json_skip(json); // or read the value
#ifndef PP_READ_GHC_JSON_H
#define PP_READ_GHC_JSON_H

#include "base/text.h"

// Start with the first three.
typedef struct {
    pp_pool *pool;
    pp_str rest;
    size_t line;      // that `rest` starts on
    bool is_at_first; // no comma is due
    bool is_invalid;  // the error is one of syntax
} pp_json;

// `bracket` is '{' or '['.
void pp_json_open(pp_json *json, char bracket);

// These move to the next value of an array or an object, or else past its end and are false.
bool pp_json_next_item(pp_json *json);
bool pp_json_next_key(pp_json *json, pp_str *key);

// The result is part of the text, or lives in the pool.
pp_str pp_json_string(pp_json *json);

// A string whose quotes are not escaped. It ends where `terminator`, which starts with the closing
// quote, does. Two backslashes are one, and any other byte is itself.
pp_str pp_json_raw_string(pp_json *json, pp_str terminator);

// An integer that is not negative. `name` is for the error.
int64_t pp_json_count(pp_json *json, pp_str name);

// Checks a value of any kind and depth, and moves past it.
void pp_json_skip(pp_json *json);

// Fails unless only white space is left.
void pp_json_end(pp_json *json);

#endif
