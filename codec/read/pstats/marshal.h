// As much of Python 3's `marshal` encoding as a profile needs.
#ifndef PP_READ_PSTATS_MARSHAL_H
#define PP_READ_PSTATS_MARSHAL_H

#include "model/builder.h"
#include "parse/bytes.h"

// In a type byte: later objects may refer to this one.
enum { PP_MARSHAL_SHARED = 0x80 };

typedef enum {
    PP_MARSHAL_DICTIONARY,
    PP_MARSHAL_TUPLE,
    PP_MARSHAL_INTEGER,
    PP_MARSHAL_REAL,
    PP_MARSHAL_STRING,
    PP_MARSHAL_BYTES,
    PP_MARSHAL_CODE,  // only while it is being read
    PP_MARSHAL_OTHER, // None, True, False, and further constants of code
} pp_marshal_type;

// A reference is a copy of the object that it refers to, but for its offset and `next`.
typedef struct {
    size_t offset;
    pp_marshal_type type;
    uint32_t next; // the item after this one in its container
    union {
        int64_t integer;
        double real;
        pp_string string;
        struct {
            uint32_t first, count; // a dictionary's keys and values take turns
        } items;
    };
} pp_marshal_object;

// Reads one object, which comes first in the result, and all that is in it. Strings go to the
// builder. NULL on failure.
//
// `python -m profile` has the script's compiled code in place of a name. It reads as its own name.
pp_marshal_object *pp_unmarshal(pp_builder *builder, pp_pool *pool, pp_bytes *in);

#endif
