// INSERT, UPDATE and DELETE on a store.
#include <inttypes.h>

#include "read/read.h"
#include "shadow/schema.h"
#include "shadow/write.h"
#include "store_table/table.h"
#include "store_table/values.h"
#include "store_table/writers.h"

// These are the places in xUpdate's argv.
enum { OLD_ROWID, NEW_ROWID, FIRST_COLUMN };

// Holds the source as the sandbox would. What that cannot load whole is refused.
static void hold_without_files(pp_connection *connection, pp_hold *hold, pp_cell key,
                               pp_str doubt) {
    pp_context *ctx = &connection->ctx;
    bool (*may_open)(const char *) = ctx->may_open;
    ctx->may_open = NULL;
    pp_hold_source(connection, hold, key, PP_IN_PASSING);
    ctx->may_open = may_open;
    bool needs_files = ctx->status == PP_SANDBOXED;
    if (hold->source && key.type == PP_BLOB) {
        needs_files = ctx->symbolizes && pp_holds_addresses(hold->source->profile);
        pp_cache_forget(hold->source);
    }
    if (needs_files) {
        pp_recover(ctx);
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "%s: an insert reads no file while %.*s, as that may be a stranger's doing; insert "
                "pprof_encode(source) instead",
                pp_name_source(key).text, (int)doubt.len, doubt.at);
    }
}

static void hold_source(pp_store *store, pp_pool *pool, pp_hold *hold, sqlite3_value *value) {
    pp_context *ctx = pool->ctx;
    pp_cell key = pp_cell_of(ctx, value);
    if (!pp_has_bytes(key))
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "profile must be a source, such as a path or a BLOB, not %s; write INSERT INTO "
                "%s(profile) VALUES ('cpu.pb.gz')",
                key.type == PP_NULL ? "NULL" : "a number", store->shadow.name);
    pp_str doubt = ctx->may_open ? pp_doubt_writer(pool, &store->shadow, &store->is_schema_cleared)
                                 : PP_STR("");
    if (pp_ok(ctx) && doubt.len > 0)
        hold_without_files(store->connection, hold, key, doubt);
    else if (pp_ok(ctx))
        pp_hold_source(store->connection, hold, key, PP_IN_PASSING);
}

// Returns the source's one file or stored profile, if that is what it is.
static const pp_file *only_file(const pp_source *source) {
    bool is_one = source->key.type == PP_TEXT && !pp_has_parts(&source->listing);
    return is_one ? source->listing.files.at : NULL;
}

// A row that is copied from a store gives the time that it shows, and keeps its nanoseconds.
static int64_t choose_time(pp_shadow *shadow, const pp_source *source, pp_cell given) {
    const pp_file *file = only_file(source);
    int64_t own = source->profile->header.time_nanos;
    pp_file_facts facts;
    if (given.type != PP_NULL) {
        int64_t nanos = pp_parse_time(shadow, given);
        bool is_copy = file && file->kind == PP_STORED && nanos == pp_as_shown(own);
        return is_copy ? own : nanos;
    }
    if (own)
        return own;
    if (file && file->kind == PP_REGULAR && pp_system_look(file->path, &facts) == 0)
        return pp_as_shown((int64_t)facts.modified);
    return pp_parse_time(shadow, pp_text_cell(PP_STR("now")));
}

static void insert(pp_store *store, pp_pool *pool, sqlite3_value **values, sqlite3_int64 *rowid) {
    pp_row row;
    row.at[PP_ROW_NAME] = pp_name_cell(pool, values[PP_STORE_NAME]);
    row.at[PP_ROW_TAGS] = pp_tags_cell(pool, &store->shadow, values[PP_STORE_TAGS]);
    pp_cell time = pp_cell_of(pool->ctx, values[PP_STORE_TIME]);
    pp_hold hold = {0};
    hold_source(store, pool, &hold, values[PP_STORE_PROFILE]);
    const pp_source *source = hold.source;
    if (source && pp_ok(pool->ctx)) {
        const pp_file *file = only_file(source);
        if (row.at[PP_ROW_NAME].type == PP_NULL && file && file->kind != PP_STORED)
            row.at[PP_ROW_NAME] = pp_blob_cell(pp_repair(pool, source->key.bytes));
        pp_set_time(pool, &store->shadow, &row, choose_time(&store->shadow, source, time));
        bool has_time = pp_ok(pool->ctx);
        if (pp_add_stored(&store->connection->stores, &store->shadow, source->profile,
                          pp_service_in(pool, row.at[PP_ROW_TAGS]), &row))
            *rowid = row.at[PP_ROW_ID].integer;
        pp_blame_source(has_time ? source : NULL);
    }
    pp_let_go(store->connection, &hold);
}

static bool is_unchanged(pp_store *store, pp_pool *pool, const pp_row *row, int column,
                         sqlite3_value *value) {
    pp_buffer scratch = pp_buffer_in(pool);
    return pp_same_cell(pp_store_cell(&store->shadow, row, column, &scratch),
                        pp_cell_of(pool->ctx, value));
}

static void change(pp_store *store, pp_pool *pool, pp_row *row, sqlite3_value **argv) {
    sqlite3_value **values = argv + FIRST_COLUMN;
    bool is_allowed = is_unchanged(store, pool, row, PP_STORE_ID, argv[NEW_ROWID]);
    for (int i = 0; i < PP_STORE_COLUMNS; i++) {
        if (is_unchanged(store, pool, row, i, values[i]))
            continue;
        if (i == PP_STORE_NAME)
            row->at[PP_ROW_NAME] = pp_name_cell(pool, values[i]);
        else if (i == PP_STORE_TAGS)
            row->at[PP_ROW_TAGS] = pp_tags_cell(pool, &store->shadow, values[i]);
        else if (i == PP_STORE_TIME)
            pp_set_time(pool, &store->shadow, row,
                        pp_parse_time(&store->shadow, pp_cell_of(pool->ctx, values[i])));
        else
            is_allowed = false;
    }
    if (!is_allowed)
        pp_fail(pool->ctx, PP_BAD_ARGUMENT, "only name, time and tags can be updated");
}

static void update(pp_store *store, pp_pool *pool, sqlite3_value **argv) {
    int64_t id = sqlite3_value_int64(argv[OLD_ROWID]);
    pp_row row;
    pp_query query = pp_find_row(&store->shadow, id, &row);
    for (int i = 0; query.statement && i < PP_ROW_COLUMNS; i++)
        if (pp_has_bytes(row.at[i]))
            row.at[i].bytes = pp_copy(pool, row.at[i].bytes);
    pp_end_query(&query);
    if (pp_ok(pool->ctx)) {
        sqlite3_int64 inserted = sqlite3_last_insert_rowid(store->connection->db);
        change(store, pool, &row, argv);
        pp_write_row(&store->shadow, &row);
        sqlite3_set_last_insert_rowid(store->connection->db, inserted);
    }
    pp_blame(pool->ctx, "id %" PRId64, id);
}

int pp_store_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, sqlite3_int64 *rowid) {
    pp_store *store = (pp_store *)table;
    pp_pool pool = pp_pool_for(&store->connection->ctx, "a value");
    if (!pp_open_store(&store->shadow, NULL))
        return pp_end_store_call(store);
    if (argc == 1)
        pp_remove_stored(&store->shadow, sqlite3_value_int64(argv[OLD_ROWID]));
    else if (sqlite3_value_type(argv[OLD_ROWID]) == SQLITE_NULL)
        insert(store, &pool, argv + FIRST_COLUMN, rowid);
    else
        update(store, &pool, argv);
    pp_pool_free(&pool);
    return pp_end_store_call(store);
}
