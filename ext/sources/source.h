// These calls lead from an argument to its decoded profile, through the cache.
#ifndef PP_EXT_SOURCES_SOURCE_H
#define PP_EXT_SOURCES_SOURCE_H

#include "model/common_types.h"
#include "read/parts.h"
#include "sources/connection.h"

// A hold is a scan's or a call's use of a source. While it lasts, the rest of its statement gets
// the same version of the file without looking at it again. A zeroed hold is empty, and only an
// empty one may be moved.
typedef struct pp_hold {
    pp_source *source;
    uint64_t statement;
    const char *parameter; // A scan was given the source as a bound BLOB at this address, or NULL.
    struct pp_hold *next;
} pp_hold;

// A source that is read in passing is one of many, as in a merge, and is not kept for long.
typedef enum { PP_TO_QUERY, PP_IN_PASSING } pp_purpose;

// Points the hold at the source `key`, which is TEXT or a BLOB, and decodes that. After a failure
// the hold is empty, and the error names the source.
bool pp_hold_source(pp_connection *connection, pp_hold *hold, pp_cell key, pp_purpose purpose);

// These two are its steps: the first only looks at the files, and the second reads them.
bool pp_hold_undecoded(pp_connection *connection, pp_hold *hold, pp_cell key, pp_purpose purpose);
const pp_profile *pp_decode_source(pp_connection *connection, pp_source *source);

// Empties the hold.
void pp_let_go(pp_connection *connection, pp_hold *hold);

// Adds to pprof_warnings. Only a profile that does not come from the calls above needs this.
void pp_note_warnings(pp_connection *connection, pp_cell key, const pp_profile *profile);

// Says whether what was made from these files may be used again.
bool pp_are_unchanged(const pp_connection *connection, const pp_file_log *log);

// This is pp_list(), and it also looks up the stored profiles.
bool pp_list_source(pp_connection *connection, pp_pool *pool, pp_str text, pp_listing *listing);

// Messages call a source by its text, or "BLOB of N bytes".
typedef struct {
    char text[1024];
} pp_source_name;
pp_source_name pp_name_source(pp_cell key);

// Puts that name before the context's error, if there is one. `source` may be NULL.
void pp_blame_source(const pp_source *source);

// These return the frames, and the sample type that `choice` picks by name or position (the default
// for NULL). They fail with NULL and PP_NONE, and their errors do not name the source.
const pp_frames *pp_source_frames(pp_source *source);
uint32_t pp_chosen_type(pp_context *ctx, const pp_profile *profile, pp_cell choice);

static inline uint32_t pp_source_type(const pp_source *source, pp_cell choice) {
    return pp_chosen_type(source->cache->ctx, source->profile, choice);
}

// Returns the decoded profile in the form of ops/sharing.h, for work on its stacks or labels that
// is likely to come again. After a failure it is the profile itself.
const pp_profile *pp_shared_profile(pp_source *source);

// Puts `derived`, which is in no list, first in that of `source`, unless that is NULL. Its warnings
// go to pprof_warnings again.
void pp_use_derived(pp_connection *connection, pp_source *source, pp_derived *derived);

// Gives SQLite the source's key without copying it. A table that is handed that value then knows
// the source by its address, whatever the size of a BLOB.
void pp_set_source_result(pp_source *source, sqlite3_context *result);

// Returns a reference to the source of the BLOB `bytes`, or NULL. It takes over the bytes, and
// `profile`, which is what they decode to, so that the next user need not decode them.
pp_source *pp_source_of_made(pp_connection *connection, pp_buffer bytes, pp_profile *profile);

#endif
