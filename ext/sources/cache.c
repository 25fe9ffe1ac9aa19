#include "sources/cache.h"

#include <stdlib.h>

enum {
    // Merging 10,000 files should take no more memory than merging a few.
    PASSING_BYTES = 4 << 20,
    // Few keys of this size fit the cache, so the rest of them is only compared.
    HASHED_BYTES = 4 << 20,
    DERIVED_PER_SOURCE = 32,
    // The headers of a source's few dozen blocks are much of a tiny profile's memory.
    HEADER_BYTES = 1536,
    // Even with no cache, a join that takes turns between two reports should make each once.
    LEAST_DERIVED_BYTES = 16 << 20,
};

static pp_source **bucket_of(pp_cache *cache, uint64_t hash) {
    return &cache->buckets[hash % PP_COUNT(cache->buckets)];
}

// Nothing changes an idle source, so it leaves its queue with the size that it entered with.
static size_t bytes_of(const pp_source *source) {
    size_t bytes = HEADER_BYTES + sizeof *source + source->key.bytes.len +
                   (source->profile ? source->profile->pool.bytes : 0) +
                   source->further_files.pool.bytes + source->frames_pool.bytes +
                   source->shared_pool.bytes;
    for (const pp_derived *each = source->derived; each; each = each->next)
        bytes += each->pool.bytes + each->further_files.pool.bytes + each->warnings.bytes;
    return bytes;
}

static pp_idle_sources *idle_list_of(const pp_source *source) {
    int kind = source->is_passing ? PP_PASSING : source->profile ? PP_DECODED : PP_REPORTS_ONLY;
    return &source->cache->idle[kind];
}

static void enter_idle(pp_source *source) {
    pp_idle_sources *idle = idle_list_of(source);
    source->newer = NULL;
    source->older = idle->newest;
    *(idle->newest ? &idle->newest->newer : &idle->oldest) = source;
    idle->newest = source;
    idle->bytes += bytes_of(source);
}

static void leave_idle(pp_idle_sources *idle, pp_source *source) {
    *(source == idle->newest ? &idle->newest : &source->newer->older) = source->older;
    *(source == idle->oldest ? &idle->oldest : &source->older->newer) = source->newer;
    idle->bytes -= bytes_of(source);
}

pp_derived *pp_derived_new(pp_context *ctx, const void *maker, size_t size) {
    pp_pool pool = pp_pool_for(ctx, "the report");
    pp_derived *derived = pp_alloc_zeroed(&pool, 1, size);
    if (derived)
        *derived =
            (pp_derived){pool, maker, .further_files.pool = pp_pool_for(ctx, "the list of files")};
    return derived;
}

void pp_derived_free(pp_derived *derived) {
    pp_pool_free(&derived->further_files.pool);
    pp_clear_warnings(&derived->warnings);
    pp_pool pool = derived->pool; // The pool is copied, since it holds the struct.
    pp_pool_free(&pool);
}

static void drop_profile(pp_source *source, bool keeps_reports) {
    for (pp_derived *each, **link = &source->derived; (each = *link);) {
        if (keeps_reports && each->stands_alone) {
            link = &each->next;
        } else {
            *link = each->next;
            pp_derived_free(each);
        }
    }
    pp_pool_free(&source->frames_pool);
    pp_pool_free(&source->shared_pool);
    pp_profile_free(source->profile);
    source->shared = NULL;
    source->frames = NULL;
    source->profile = NULL;
}

static void destroy(pp_source *source) {
    pp_cache_forget(source);
    drop_profile(source, false);
    pp_pool_free(&source->further_files.pool);
    free(source);
}

// A source loses its profile first, and the reports that stand alone only when it is evicted again.
static void evict_oldest(pp_idle_sources *idle) {
    pp_source *source = idle->oldest;
    leave_idle(idle, source);
    if (source->profile && source->is_reported_on) {
        drop_profile(source, true);
        enter_idle(source);
    } else {
        destroy(source);
    }
}

pp_source *pp_cache_get(pp_cache *cache, pp_cell key, pp_pool *holder) {
    uint64_t hash = pp_hash_bytes(pp_hash_word(cache->ctx->seed, key.bytes.len), key.bytes.at,
                                  pp_min(key.bytes.len, HASHED_BYTES));
    for (pp_source *each = *bucket_of(cache, hash); each; each = each->next_in_bucket) {
        if (each->hash == hash && pp_is_key_of(each, key)) {
            pp_source_retain(each);
            return each;
        }
    }
    // No pool pays for the key: SQLite has it already, and max_bytes applies when it is decoded.
    pp_source *source =
        pp_unpooled(cache->ctx, holder, key.bytes.at, offsetof(pp_source, bytes), key.bytes.len);
    if (!source)
        return NULL;
    *source = (pp_source){.cache = cache,
                          .references = 1,
                          .hash = hash,
                          .serial = ++cache->sources_added,
                          .is_findable = true,
                          .is_passing = true,
                          .next_in_bucket = *bucket_of(cache, hash),
                          .further_files.pool = pp_pool_for(cache->ctx, "the list of files"),
                          .frames_pool = pp_pool_for(cache->ctx, "the profile's frames"),
                          .shared_pool = pp_pool_for(cache->ctx, "the decoded profile"),
                          .key = {.type = key.type, .bytes = {source->bytes, key.bytes.len}}};
    return *bucket_of(cache, hash) = source;
}

pp_source *pp_cache_find(pp_cache *cache, uint64_t hash, uint64_t serial) {
    pp_source *source = *bucket_of(cache, hash);
    while (source && source->serial != serial)
        source = source->next_in_bucket;
    return source;
}

void pp_source_retain(pp_source *source) {
    if (source->references++ == 0)
        leave_idle(idle_list_of(source), source);
}

void pp_source_release(pp_source *source) {
    if (--source->references > 0)
        return;
    if (source->is_findable && (source->profile || source->is_reported_on)) {
        enter_idle(source);
        pp_cache_trim(source->cache);
    } else {
        destroy(source);
    }
}

void pp_cache_forget(pp_source *source) {
    if (!source->is_findable)
        return;
    pp_source **link = bucket_of(source->cache, source->hash);
    while (*link != source)
        link = &(*link)->next_in_bucket;
    *link = source->next_in_bucket;
    source->is_findable = false;
}

void pp_cache_forget_all(pp_cache *cache) {
    pp_cache_drop_idle(cache);
    for (size_t i = 0; i < PP_COUNT(cache->buckets); i++)
        while (cache->buckets[i])
            pp_cache_forget(cache->buckets[i]);
}

bool pp_cache_drop_idle(pp_cache *cache) {
    bool has_any = false;
    for (pp_idle_sources *idle = cache->idle; idle < cache->idle + PP_IDLE_KINDS; idle++)
        for (; idle->oldest; has_any = true)
            evict_oldest(idle);
    return has_any;
}

// A report saves as much decoding as its profile does, in far less room. So reports come first, but
// they leave a quarter to profiles, which can answer any query. The newest profiles always stay.
void pp_cache_trim(pp_cache *cache) {
    pp_idle_sources *passing = &cache->idle[PP_PASSING];
    pp_idle_sources *decoded = &cache->idle[PP_DECODED];
    pp_idle_sources *reports = &cache->idle[PP_REPORTS_ONLY];
    while (passing->oldest && passing->oldest->newer &&
           passing->bytes > pp_min(cache->limit, PASSING_BYTES))
        evict_oldest(passing);
    size_t room = cache->limit - pp_min(passing->bytes, cache->limit);
    while (decoded->oldest && decoded->oldest->newer && decoded->bytes > room / 4 &&
           decoded->bytes + reports->bytes > room)
        evict_oldest(decoded);
    room -= pp_min(decoded->bytes, room / 2);
    while (reports->oldest &&
           reports->bytes > pp_max(room, cache->repeating_scans ? cache->ctx->max_bytes : 0))
        evict_oldest(reports);
}

// Frees the source's oldest unused rows, as far as they are too many or pass the limit.
static void make_room(pp_source *source) {
    size_t count = 0;
    size_t room = pp_max(source->cache->limit, LEAST_DERIVED_BYTES);
    for (pp_derived *each, **link = &source->derived; (each = *link);) {
        if (each->users == 0 && (++count >= DERIVED_PER_SOURCE || each->pool.bytes > room)) {
            *link = each->next;
            pp_derived_free(each);
        } else {
            room -= each->users == 0 ? each->pool.bytes : 0;
            link = &each->next;
        }
    }
}

pp_derived *pp_take_derived(pp_source *source, const void *maker,
                            bool (*serves)(const pp_derived *derived, const void *wanted),
                            const void *wanted) {
    for (pp_derived *each, **link = &source->derived; (each = *link); link = &each->next) {
        if (each->maker == maker && serves(each, wanted)) {
            *link = each->next;
            return each;
        }
    }
    make_room(source);
    return NULL;
}
