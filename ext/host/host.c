#include "host/host.h"

#include "base/index.h"

pp_cell pp_cell_of(pp_context *ctx, sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL)
        return pp_null_cell();
    if (type == SQLITE_INTEGER)
        return pp_integer_cell(sqlite3_value_int64(value));
    if (type == SQLITE_FLOAT)
        return pp_real_cell(sqlite3_value_double(value));
    const char *bytes =
        type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : sqlite3_value_blob(value);
    size_t size = (size_t)sqlite3_value_bytes(value);
    if (!bytes && (type == SQLITE_TEXT || size > 0)) {
        pp_out_of_memory(ctx);
        return pp_null_cell();
    }
    return (pp_cell){.type = type == SQLITE_TEXT ? PP_TEXT : PP_BLOB,
                     .bytes = {bytes ? bytes : "", size}};
}

pp_cell pp_numeric_cell_of(pp_context *ctx, sqlite3_value *value) {
    // In place, as SQLite's own sum() does it. On a copy from sqlite3_value_dup(), which belongs to
    // no connection, this call crashes SQLite 3.53.
    sqlite3_value_numeric_type(value);
    return pp_cell_of(ctx, value);
}

#if SQLITE_VERSION_NUMBER < 3038000
#define sqlite3_vtab_in(info, constraint, handles) ((void)(info), (void)(constraint), 0)
#endif

static bool tells_of_in_lists(void) {
    return SQLITE_VERSION_NUMBER >= 3038000 && sqlite3_libversion_number() >= 3038000;
}

bool pp_is_in_list(sqlite3_index_info *info, int constraint) {
    return tells_of_in_lists() && sqlite3_vtab_in(info, constraint, -1);
}

bool pp_may_be_in_list(sqlite3_index_info *info, int constraint) {
    return !tells_of_in_lists() || pp_is_in_list(info, constraint);
}

bool pp_renews_values(sqlite3_index_info *info) {
    for (int i = 0; i < info->nConstraint; i++)
        if (info->aConstraintUsage[i].argvIndex > 0 && pp_is_in_list(info, i))
            return false;
    return tells_of_in_lists();
}

bool pp_levels_costs_in_stars(void) {
    return sqlite3_libversion_number() >= 3049000;
}

// SQLite's own answer is not enough, as the result of || keeps the mark of a parameter that was in
// its register before. But what SQLite computes ends in a NUL, and so is read as text where it is,
// while a parameter has to be copied for that. In a UTF-16 database both move, and change.
bool pp_is_parameter(sqlite3_value *value, pp_str same) {
    if (!sqlite3_value_frombind(value))
        return false;
    uintptr_t before = (uintptr_t)sqlite3_value_blob(value);
    const char *text = (const char *)sqlite3_value_text(value);
    return text && (uintptr_t)text != before &&
           pp_equal((pp_str){text, (size_t)sqlite3_value_bytes(value)}, same);
}

static int code_of(pp_status status) {
    return status == PP_OUT_OF_MEMORY ? SQLITE_NOMEM
           : status == PP_INTERRUPTED ? SQLITE_INTERRUPT
                                      : SQLITE_ERROR;
}

void pp_set_result(pp_context *ctx, sqlite3_context *result, pp_cell cell) {
    // Always a copy: SQLite may keep a value, as in min(name), after its profile has gone.
    if (!pp_ok(ctx)) {
        sqlite3_result_error(result, ctx->message, -1);
        sqlite3_result_error_code(result, code_of(ctx->status));
        pp_recover(ctx);
    } else if (cell.type == PP_INTEGER) {
        sqlite3_result_int64(result, cell.integer);
    } else if (cell.type == PP_REAL) {
        sqlite3_result_double(result, cell.real);
    } else if (cell.type == PP_TEXT) {
        sqlite3_result_text64(result, cell.bytes.at, cell.bytes.len, SQLITE_TRANSIENT, SQLITE_UTF8);
    } else if (cell.type == PP_BLOB) {
        sqlite3_result_blob64(result, cell.bytes.at, cell.bytes.len, SQLITE_TRANSIENT);
    }
}

int pp_take_error(pp_context *ctx, char **message) {
    if (pp_ok(ctx))
        return SQLITE_OK;
    int code = code_of(ctx->status);
    sqlite3_free(*message);
    *message = sqlite3_mprintf("%s", ctx->message);
    pp_recover(ctx);
    return *message ? code : SQLITE_NOMEM;
}

// sqlite3_is_interrupted() only came with 3.41. But in every release an interrupt also stops the
// preparing of SQL, even of an empty text, which no authorizer or trace gets to see.
bool pp_is_interrupted(void *db) {
    sqlite3_stmt *none;
    return sqlite3_prepare_v2(db, " ", -1, &none, NULL) == SQLITE_INTERRUPT;
}

uint64_t pp_running_statements(sqlite3 *db) {
    uint64_t key = 0;
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(db, each));)
        if (sqlite3_stmt_busy(each))
            key = pp_hash_word(pp_hash_word(key, (uintptr_t)each),
                               (uint64_t)sqlite3_stmt_status(each, SQLITE_STMTSTATUS_RUN, 0));
    return key;
}
