#include "sources/source.h"

#include <stdio.h>

#include "model/types.h"
#include "ops/sharing.h"
#include "read/addends.h"
#include "shadow/fetch.h"

// A stored profile of up to this size is so quick to read again that it is only kept in passing.
enum { SMALL_STORED_BYTES = 1 << 20 };

pp_source_name pp_name_source(pp_cell key) {
    enum { LIST_BYTES = 80 };
    pp_source_name name;
    if (key.type == PP_BLOB)
        snprintf(name.text, sizeof name.text, "BLOB of %zu bytes", key.bytes.len);
    else if (key.bytes.len > LIST_BYTES && key.bytes.at[0] == '[' &&
             pp_ends_with(key.bytes, PP_STR("]")))
        memcpy(name.text + pp_repair_into(name.text, LIST_BYTES, key.bytes), "...]", sizeof "...]");
    else
        pp_repair_into(name.text, sizeof name.text, key.bytes.len > 0 ? key.bytes : PP_STR("''"));
    return name;
}

void pp_blame_source(const pp_source *source) {
    if (source && !pp_ok(source->cache->ctx))
        pp_blame(source->cache->ctx, "%s", pp_name_source(source->key).text);
}

static bool may_read(pp_context *ctx, const pp_source *source) {
    if (source->key.type == PP_TEXT && !source->listing.is_stored && !pp_check_sandbox(ctx))
        pp_blame_source(source);
    return pp_ok(ctx);
}

static uint64_t version_of(const pp_listing *listing) {
    uint64_t version = listing->is_glob;
    for (size_t i = 0; i < listing->files.len; i++) {
        const pp_file *file = &listing->files.at[i];
        version =
            pp_hash_bytes(pp_hash_word(version, file->version), file->path, strlen(file->path));
    }
    return version;
}

bool pp_are_unchanged(const pp_connection *connection, const pp_file_log *log) {
    return log->files.len == 0 || (connection->ctx.may_open && !pp_is_stale(log));
}

// A build's folder has other JSON beside its traces.
static void advise_skipping(pp_context *ctx) {
    pp_context failed = *ctx;
    pp_recover(ctx);
    pp_fail(ctx, failed.status,
            "%s. To skip such files, give: (SELECT json_group_array(path) FROM pprof_files('GLOB') "
            "WHERE error IS NULL)",
            failed.message);
}

// This also brings the listing up to date with what was read.
static void load(pp_context *ctx, pp_source *source) {
    pp_files *files = &source->listing.files;
    uint64_t version = version_of(&source->listing);
    if (pp_has_parts(&source->listing)) {
        pp_file_log *outer = ctx->file_log;
        ctx->file_log = &source->further_files;
        source->profile = pp_merge_files(ctx, pp_name_source(source->key).text, files);
        ctx->file_log = outer;
        if (source->listing.is_glob && ctx->status == PP_NOT_A_PROFILE)
            advise_skipping(ctx);
    } else if (source->key.type == PP_TEXT) {
        pp_origin origin = {.file = files->at[0]};
        source->profile = pp_load(ctx, &origin, &source->further_files);
        files->at[0] = origin.file;
        pp_blame(ctx, "%s", origin.file.path);
    } else {
        source->profile = pp_load(ctx, &(pp_origin){.bytes = source->key.bytes},
                                  ctx->may_open ? &source->further_files : NULL);
        pp_blame_source(source);
    }
    // The cached reports would not agree with what has just been read.
    if (pp_ok(ctx) && source->is_reported_on &&
        (version != version_of(&source->listing) || pp_is_stale(&source->further_files))) {
        pp_fail(ctx, PP_UNREADABLE, "the file changed while the statement was reading it");
        pp_blame_source(source);
    }
    if (!pp_ok(ctx))
        pp_cache_forget(source);
}

void pp_note_warnings(pp_connection *connection, pp_cell key, const pp_profile *profile) {
    for (size_t i = 0; i < pp_min(profile->warnings.len, PP_MOST_WARNINGS); i++) {
        pp_source_name name = pp_name_source(key);
        pp_warning warning = {pp_cstr(name.text), profile->warnings.at[i], key.type == PP_BLOB};
        pp_log_warning(&connection->ctx, &connection->warnings, warning);
        if (connection->report_warnings)
            pp_log_warning(&connection->ctx, connection->report_warnings, warning);
    }
}

const pp_profile *pp_decode_source(pp_connection *connection, pp_source *source) {
    if (!source->profile && may_read(&connection->ctx, source))
        load(&connection->ctx, source);
    if (source->profile)
        pp_note_warnings(connection, source->key, source->profile);
    return pp_ok(&connection->ctx) ? source->profile : NULL;
}

bool pp_list_source(pp_connection *connection, pp_pool *pool, pp_str text, pp_listing *listing) {
    return pp_list(pool, text, listing) && pp_look_up_stored(&connection->stores, &listing->files);
}

static bool list(pp_connection *connection, pp_pool *pool, pp_cell key, pp_listing *listing) {
    if (pp_list_source(connection, pool, key.bytes, listing) &&
        (listing->files.len == 0 || key.bytes.len == 0))
        pp_fail(pool->ctx, PP_UNREADABLE, "%s",
                listing->is_list   ? "the list is empty"
                : listing->is_glob ? "no such file, and no file matches it as a glob"
                                   : "no such file");
    pp_blame(pool->ctx, "%s", pp_name_source(key).text);
    return pp_ok(pool->ctx);
}

static bool is_stale(pp_connection *connection, const pp_source *source, const pp_listing *now) {
    for (size_t i = 0; i < now->files.len; i++)
        if (now->files.at[i].kind == PP_NAMED_PIPE)
            return true;
    return version_of(&source->listing) != version_of(now) ||
           !pp_are_unchanged(connection, &source->further_files);
}

// Returns a reference to the cached source if it is up to date, or else to a new one.
static pp_source *open_source(pp_connection *connection, pp_cell key) {
    pp_cache *cache = &connection->cache;
    pp_pool pool = pp_pool_for(&connection->ctx, "the list of files");
    pp_listing listing = {0};
    uint64_t newest = cache->sources_added;
    pp_source *source = key.type == PP_BLOB || list(connection, &pool, key, &listing)
                            ? pp_cache_get(cache, key, NULL)
                            : NULL;
    if (source && source->serial <= newest && is_stale(connection, source, &listing)) {
        pp_cache_forget(source);
        pp_source_release(source);
        source = pp_cache_get(cache, key, NULL);
    }
    if (source && source->serial > newest) {
        source->listing = listing;
        pp_pool_move(&source->further_files.pool, &pool);
    }
    pp_pool_free(&pool);
    return source;
}

// A held source is known without reading a BLOB or a disk if its own key is being handed on, or
// else if the same statement holds one of that name.
static pp_source *find_held(const pp_connection *connection, pp_cell key, uint64_t statement) {
    pp_source *found = NULL;
    for (const pp_hold *each = connection->holds; each; each = each->next) {
        pp_cell held = each->source->key;
        if (held.type == key.type && held.bytes.at == key.bytes.at &&
            held.bytes.len == key.bytes.len)
            return each->source;
        if (!found && key.type == PP_TEXT && each->statement == statement &&
            pp_same_cell(held, key))
            found = each->source;
    }
    return found;
}

// A join that goes through the same sources again and again gets them from the cache all the same.
static bool is_small_stored(const pp_source *source) {
    return pp_is_one_stored(&source->listing) &&
           source->listing.files.at[0].size <= SMALL_STORED_BYTES &&
           source->cache->repeating_scans == 0;
}

bool pp_hold_undecoded(pp_connection *connection, pp_hold *hold, pp_cell key, pp_purpose purpose) {
    pp_let_go(connection, hold);
    if (!pp_ok(&connection->ctx))
        return false;
    uint64_t statement = key.type == PP_TEXT ? pp_running_statements(connection->db) : 0;
    pp_source *source = find_held(connection, key, statement);
    if (source && may_read(&connection->ctx, source))
        pp_source_retain(source);
    else if (source || !(source = open_source(connection, key)))
        return false;
    source->is_passing &= purpose == PP_IN_PASSING || is_small_stored(source);
    *hold = (pp_hold){source, statement, .next = connection->holds};
    connection->holds = hold;
    return true;
}

bool pp_hold_source(pp_connection *connection, pp_hold *hold, pp_cell key, pp_purpose purpose) {
    if (pp_hold_undecoded(connection, hold, key, purpose) &&
        !pp_decode_source(connection, hold->source))
        pp_let_go(connection, hold);
    return hold->source != NULL;
}

void pp_let_go(pp_connection *connection, pp_hold *hold) {
    if (!hold->source)
        return;
    pp_hold **link = &connection->holds;
    while (*link != hold)
        link = &(*link)->next;
    *link = hold->next;
    pp_source_release(hold->source);
    hold->source = NULL;
}

const pp_frames *pp_source_frames(pp_source *source) {
    if (source->frames)
        return source->frames;
    pp_frames *frames = pp_alloc(&source->frames_pool, 1, sizeof *frames);
    if (frames && pp_frames_init(&source->frames_pool, source->profile, frames))
        source->frames = frames;
    else
        pp_pool_free(&source->frames_pool);
    return source->frames;
}

const pp_profile *pp_shared_profile(pp_source *source) {
    if (!source->shared && pp_ok(source->cache->ctx)) {
        const pp_profile *shared = pp_with_sharing(&source->shared_pool, source->profile);
        if (pp_ok(source->cache->ctx))
            source->shared = shared;
        else
            pp_pool_free(&source->shared_pool);
    }
    return source->shared ? source->shared : source->profile;
}

void pp_use_derived(pp_connection *connection, pp_source *source, pp_derived *derived) {
    if (source) {
        derived->next = source->derived;
        source->derived = derived;
    }
    for (const pp_logged_warning *each = derived->warnings.oldest; each; each = each->next)
        pp_log_warning(&connection->ctx, &connection->warnings, each->warning);
}

uint32_t pp_chosen_type(pp_context *ctx, const pp_profile *profile, pp_cell choice) {
    int64_t position;
    if (choice.type == PP_NULL)
        return pp_default_type(profile);
    if (choice.type == PP_TEXT)
        return pp_type_named(ctx, profile, choice.bytes);
    if (pp_whole_number(choice, &position))
        return pp_type_numbered(ctx, profile, position);
    pp_fail(ctx, PP_BAD_ARGUMENT, "sample_type must be a name or a position; it has %s",
            pp_list_types(profile).text);
    return PP_NONE;
}

static void release_by_key(void *bytes) {
    pp_source_release((pp_source *)((char *)bytes - offsetof(pp_source, bytes)));
}

void pp_set_source_result(pp_source *source, sqlite3_context *result) {
    pp_source_retain(source);
    pp_end_heartbeat(source->cache->ctx->host);
    // SQLite has no need to copy text if it is told that the text is terminated.
    if (source->key.type == PP_TEXT)
        sqlite3_result_text(result, source->bytes, -1, release_by_key);
    else
        sqlite3_result_blob64(result, source->bytes, source->key.bytes.len, release_by_key);
}

pp_source *pp_source_of_made(pp_connection *connection, pp_buffer bytes, pp_profile *profile) {
    pp_cell key = {.type = PP_BLOB, .bytes = pp_contents(&bytes)};
    pp_source *source =
        pp_ok(&connection->ctx) ? pp_cache_get(&connection->cache, key, bytes.pool) : NULL;
    if (source && !source->profile)
        source->profile = profile;
    else
        pp_profile_free(profile);
    return source;
}
