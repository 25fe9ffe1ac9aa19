#include "shadow/write.h"

#include "model/types.h"
#include "store/kind.h"
#include "store/pack.h"

struct adding {
    pp_stores *stores;
    pp_shadow *shadow;
    pp_pool pool;
    const pp_profile *profile;
    pp_cell program, kind;
    int64_t id, dictionary;
};

// The counter has no checksum. An id that is too low would break the order of the additions, and
// one that damage has given to another row would collide with it.
static int64_t next_id(pp_shadow *shadow) {
    int64_t last = 0;
    if (!pp_ask_integer(shadow,
                        "SELECT max((SELECT value FROM $config WHERE key = 'last_id'), "
                        "ifnull((SELECT max(id) FROM $rows), 0), "
                        "ifnull((SELECT max(id) FROM $records), 0), "
                        "ifnull((SELECT max(id) FROM $dictionaries), 0), "
                        "ifnull((SELECT max(id) FROM $additions), 0))",
                        NULL, &last) ||
        last == INT64_MAX)
        pp_fail(shadow->database->ctx, PP_MALFORMED,
                "the store is damaged: it has lost count of its ids");
    return last < INT64_MAX ? last + 1 : 0;
}

static void describe(struct adding *adding, pp_row *row) {
    const pp_profile *profile = adding->profile;
    pp_pool *pool = &adding->pool;
    uint32_t type = pp_default_type(profile);
    row->at[PP_ROW_ID] = pp_integer_cell(adding->id);
    row->at[PP_ROW_DURATION_NANOS] = pp_cell_unless_zero(profile->header.duration_nanos);
    row->at[PP_ROW_SAMPLES] = pp_unsigned_cell(profile->sample_count);
    row->at[PP_ROW_TYPE] = row->at[PP_ROW_UNIT] = row->at[PP_ROW_TOTAL] = pp_null_cell();
    if (type == PP_NONE)
        return;
    row->at[PP_ROW_TYPE] = pp_blob_cell(pp_repair(pool, pp_type_name(profile, type)));
    row->at[PP_ROW_UNIT] = pp_blob_cell(pp_repair(pool, pp_type_unit(profile, type)));
    row->at[PP_ROW_TOTAL] = pp_integer_cell(pp_narrow(pool->ctx, pp_type_total(profile, type)));
}

static void classify(struct adding *adding, pp_str service) {
    const pp_profile *profile = adding->profile;
    pp_buffer program = pp_buffer_in(&adding->pool);
    pp_buffer kind = pp_buffer_in(&adding->pool);
    if (profile->mappings.len > 0)
        pp_put(&program, pp_base_name(pp_string_at(profile, profile->mappings.at[0].filename)));
    pp_put_char(&program, '\0');
    pp_put(&program, service);
    int size_class = pp_size_class(profile);
    if (size_class > 0)
        pp_put_format(&program, " %d", size_class);
    pp_put_kind(&kind, profile);
    adding->program = pp_blob_cell(pp_contents(&program));
    adding->kind = pp_blob_cell(pp_contents(&kind));
}

static bool is_current(const pp_loaded_dictionary *loaded, int64_t checksum) {
    return loaded && !loaded->dictionary.is_damaged && pp_is_for_writing(&loaded->dictionary) &&
           loaded->dictionary.checksum == checksum;
}

// Returns the program's latest dictionary, unless that is full, damaged or too large to load.
static pp_loaded_dictionary *open_latest(struct adding *adding) {
    pp_shadow *shadow = adding->shadow;
    pp_dictionaries *all = &adding->stores->dictionaries;
    if (!pp_ask_integer(shadow, "SELECT max(id) FROM $dictionaries WHERE program = ? AND kind = ?",
                        (pp_cell[]){adding->program, adding->kind}, &adding->dictionary))
        return NULL;
    int64_t checksum = pp_checksum(0, adding->kind.bytes);
    pp_ask_integer(shadow,
                   "SELECT crc FROM $additions WHERE dictionary = ? ORDER BY id DESC LIMIT 1",
                   (pp_cell[]){pp_integer_cell(adding->dictionary)}, &checksum);
    if (!pp_ok(adding->pool.ctx))
        return NULL;
    pp_loaded_dictionary *loaded = pp_find_dictionary(all, shadow, adding->dictionary);
    if (!is_current(loaded, checksum)) {
        pp_release_dictionary(loaded);
        loaded = pp_load_dictionary(all, shadow, adding->dictionary, true);
    }
    if (adding->pool.ctx->status == PP_TOO_LARGE)
        pp_recover(adding->pool.ctx);
    if (is_current(loaded, checksum) && pp_equal(loaded->dictionary.kind, adding->kind.bytes) &&
        !pp_is_full(&loaded->dictionary, adding->profile))
        return loaded;
    pp_release_dictionary(loaded);
    return NULL;
}

static pp_loaded_dictionary *open_dictionary(struct adding *adding) {
    pp_loaded_dictionary *latest = open_latest(adding);
    if (latest)
        return latest;
    adding->dictionary = adding->id;
    return pp_start_dictionary(&adding->stores->dictionaries, adding->shadow, adding->id,
                               adding->kind.bytes);
}

static void write_packed(struct adding *adding, const pp_packed *packed, pp_row *row) {
    pp_shadow *shadow = adding->shadow;
    pp_cell id = row->at[PP_ROW_ID];
    pp_execute(shadow, "UPDATE $config SET value = ? WHERE key = 'last_id'", &id);
    if (adding->dictionary == adding->id)
        pp_execute(shadow, "INSERT INTO $dictionaries(id, program, kind) VALUES (?, ?, ?)",
                   (pp_cell[]){id, adding->program, adding->kind});
    if (packed->addition.len > 0)
        pp_execute(shadow, "INSERT INTO $additions(id, dictionary, crc, data) VALUES (?, ?, ?, ?)",
                   (pp_cell[]){id, row->at[PP_ROW_DICTIONARY], row->at[PP_ROW_DICTIONARY_CRC],
                               pp_blob_cell(packed->addition)});
    pp_execute(shadow, "INSERT INTO $records(id, data) VALUES (?, ?)",
               (pp_cell[]){id, pp_blob_cell(packed->record)});
    pp_write_row(shadow, row);
}

bool pp_add_stored(pp_stores *stores, pp_shadow *shadow, const pp_profile *profile, pp_str service,
                   pp_row *row) {
    pp_context *ctx = stores->database.ctx;
    struct adding adding = {stores, shadow, pp_pool_for(ctx, "the stored profile"), profile,
                            .id = next_id(shadow)};
    describe(&adding, row);
    classify(&adding, service);
    pp_loaded_dictionary *loaded = pp_ok(ctx) ? open_dictionary(&adding) : NULL;
    pp_packed packed;
    if (loaded) {
        pp_clear_tops(&loaded->tops);
        if (pp_pack(&adding.pool, &loaded->dictionary, profile, &packed)) {
            row->at[PP_ROW_DICTIONARY] = pp_integer_cell(adding.dictionary);
            row->at[PP_ROW_DICTIONARY_CRC] = pp_integer_cell(loaded->dictionary.checksum);
            row->at[PP_ROW_RECORD_CRC] = pp_integer_cell(packed.record_checksum);
            write_packed(&adding, &packed, row);
        } else {
            pp_forget_dictionary(loaded);
        }
    }
    pp_release_dictionary(loaded);
    pp_pool_free(&adding.pool);
    return pp_ok(ctx);
}

// A profile needs only the additions up to its own id. So all go with a dictionary's last profile.
bool pp_remove_stored(pp_shadow *shadow, int64_t id) {
    pp_cell key = pp_integer_cell(id);
    int64_t dictionary = 0;
    int64_t newest = 0;
    pp_ask_integer(shadow, "SELECT dictionary FROM $rows WHERE id = ?", &key, &dictionary);
    pp_execute(shadow, "DELETE FROM $rows WHERE id = ?", &key);
    pp_execute(shadow, "DELETE FROM $records WHERE id = ?", &key);
    key = pp_integer_cell(dictionary);
    if (!pp_ask_integer(shadow, "SELECT max(id) FROM $rows WHERE dictionary = ?", &key, &newest))
        pp_execute(shadow, "DELETE FROM $dictionaries WHERE id = ?", &key);
    return pp_execute(shadow, "DELETE FROM $additions WHERE dictionary = ? AND id > ?",
                      (pp_cell[]){key, pp_integer_cell(newest)});
}
