// Where the parts of a file are, and whether they are of the revision that we read. The data has no
// version, and older revisions can decode cleanly to nonsense, so this comes before all else.
#ifndef PP_READ_OTLP_OUTLINE_H
#define PP_READ_OTLP_OUTLINE_H

#include "read/otlp/messages.h"

typedef PP_VEC(pp_str) pp_otlp_messages;

typedef struct {
    pp_str bytes;
    pp_str owner; // its ResourceProfiles
} pp_otlp_profile;

// Start with `file` alone.
typedef struct {
    pp_wire file;
    pp_otlp_messages tables[PP_OTLP_STACKS + 1]; // by their field in the dictionary
    PP_VEC(pp_otlp_profile) profiles;
} pp_otlp_outline;

// Whether the bytes start as OTLP does. They may be cut off.
bool pp_otlp_is_likely(pp_wire file);

// On success there is a Profile, and each table has at least its placeholder, entry 0.
bool pp_otlp_make_outline(pp_pool *pool, pp_otlp_outline *outline);

static inline size_t pp_otlp_offset(const pp_otlp_outline *outline, pp_str part) {
    return (size_t)(part.at - outline->file.file->at);
}

// Goes through the fields of a message, until its end or any error:
//
//     for (pp_otlp_fields in = pp_otlp_open(outline, bytes, &message); pp_otlp_next(&in);)
//         use(in.field);
typedef struct {
    pp_wire wire;
    const pp_message *message;
    pp_field field;
} pp_otlp_fields;

static inline pp_otlp_fields pp_otlp_open(const pp_otlp_outline *outline, pp_str bytes,
                                          const pp_message *message) {
    return (pp_otlp_fields){pp_wire_within(&outline->file, bytes), message, {0}};
}

static inline bool pp_otlp_next(pp_otlp_fields *in) {
    return pp_proceed(in->wire.ctx, 4) && pp_read_field(&in->wire, in->message, &in->field);
}

#endif
