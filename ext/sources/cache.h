// A connection's sources. Each is a name or a BLOB, with the profile that it decodes to and the
// reports that have been made from that. A source that nothing refers to is *idle*. Past
// cache_bytes, those that have been idle longest lose their profiles, and only later their reports.
#ifndef PP_EXT_SOURCES_CACHE_H
#define PP_EXT_SOURCES_CACHE_H

#include "files/access.h"
#include "files/glob.h"
#include "host/cell.h"
#include "model/frames.h"
#include "sources/warnings.h"

// This is the cache's part of a table's rows, or of a function's memo. The struct itself is
// allocated in its pool.
typedef struct pp_derived {
    pp_pool pool;
    const void *maker;         // This is the descriptor of the table or function.
    pp_file_log further_files; // The rows go stale with these files.
    pp_warning_log warnings;   // These come from every profile that went into the rows.
    bool stands_alone;         // The rows can be read without the profile.
    size_t users;
    struct pp_derived *next; // The one that was used last comes first.
} pp_derived;

typedef struct pp_source {
    struct pp_cache *cache;
    size_t references;
    uint64_t hash;
    uint64_t serial;  // No other source of the connection has had this number.
    bool is_findable; // It is in the cache's hash table.
    bool is_passing;  // It has only been read as one of many, so it is unlikely to be used again.
    bool is_reported_on; // A report that stands alone needs it, even after its profile has gone.
    struct pp_source *next_in_bucket, *newer, *older;

    pp_pool frames_pool, shared_pool;
    pp_listing listing;  // TEXT stands for these files.
    pp_profile *profile; // This and the next two are NULL until they are needed.
    pp_frames *frames;
    const pp_profile *shared;
    pp_file_log further_files; // Its pool also holds the listing.
    pp_derived *derived;

    pp_cell key; // The key is TEXT or a BLOB. Its bytes follow, with a NUL after them.
    char bytes[];
} pp_source;

// Idle sources queue for eviction by kind, as each kind has its own share of the limit.
enum { PP_PASSING, PP_DECODED, PP_REPORTS_ONLY, PP_IDLE_KINDS };
typedef struct {
    pp_source *newest, *oldest;
    size_t bytes;
} pp_idle_sources;

typedef struct pp_cache {
    pp_context *ctx;
    size_t limit;
    uint64_t sources_added;
    size_t repeating_scans; // While a scan goes through sources again, reports may fill max_bytes.
    pp_idle_sources idle[PP_IDLE_KINDS];
    pp_source *buckets[1024];
} pp_cache;

// SQLite puts different BLOBs at one address, so only an address of ours stands for its bytes.
static inline bool pp_is_key_of(const pp_source *source, pp_cell value) {
    return value.type == source->key.type && value.bytes.len == source->key.bytes.len &&
           (value.bytes.at == source->bytes || pp_equal(value.bytes, source->key.bytes));
}

// Returns a reference to the source with this key, which is added if need be; or NULL on failure.
// Unless `holder` is NULL, the key is one of its blocks, which a new source takes over.
pp_source *pp_cache_get(pp_cache *cache, pp_cell key, pp_pool *holder);

// Returns the source that had this hash and serial number, if it can still be found; with no
// reference.
pp_source *pp_cache_find(pp_cache *cache, uint64_t hash, uint64_t serial);

void pp_source_retain(pp_source *source);
void pp_source_release(pp_source *source);

// Whoever has a forgotten source may go on using it, but nobody else will find it.
void pp_cache_forget(pp_source *source);
void pp_cache_forget_all(pp_cache *cache);

// Frees every idle source, and says whether there was any.
bool pp_cache_drop_idle(pp_cache *cache);

// Brings the idle sources within the limit.
void pp_cache_trim(pp_cache *cache);

// Takes the first of `maker`'s that `serves` accepts out of the source's list. If there is none, it
// returns NULL and makes room for one.
pp_derived *pp_take_derived(pp_source *source, const void *maker,
                            bool (*serves)(const pp_derived *derived, const void *wanted),
                            const void *wanted);

// Returns a zeroed struct of `size` bytes that starts with a pp_derived, or NULL.
pp_derived *pp_derived_new(pp_context *ctx, const void *maker, size_t size);
void pp_derived_free(pp_derived *derived);

#endif
