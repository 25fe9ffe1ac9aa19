// Choosing how a query reads a table. Only equality is taken over: LIMIT, OFFSET and ORDER BY are
// left to SQLite, as a near miss there gives wrong rows.
#include "engine/vtab.h"

// A profile's size is not known yet, so these are only meant to order the plans.
//
// - Rows decide the order of a join: a lookup inside a scan beats a scan inside a scan.
// - Two lookups cost more than one scan, so that SQLite never splits an OR into lookups. It would
//   then test the hidden columns again, and a NULL argument would lose every row.
// - Both are small beside the rows, or a scan of json_each(), which claims to cost 1, would look
//   cheaper than a lookup. For the same reason a name or a common id is taken to match many rows.
static const double SCAN_COST = 10, LOOKUP_COST = 7;
static const sqlite3_int64 rows_by_access[] = {
    [PP_BY_SCAN] = 1000000, [PP_BY_VALUE] = 10000, [PP_BY_NAME] = 1000,    [PP_BY_ID] = 20,
    [PP_BY_ORDER] = 10,     [PP_BY_UNIQUE_ID] = 1, [PP_BY_ROW_NUMBER] = 1,
};

// A join on a column without a lookup must cost more than an automatic index on the other side.
static const double UNINDEXED_FACTOR = 100;

// Plans of last resort. Failing here for a missing argument would also fail the branches of an
// ordinary OR, so that error waits for xFilter.
static const double DEFAULTED_COST = 1e50, MISSING_COST = 1e90;

enum { ABSENT = -1, UNUSABLE = -2 };

// The first usable equality on `column`.
static int find_equality(const sqlite3_index_info *info, int column) {
    int found = ABSENT;
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
        if (constraint->iColumn != column || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ)
            continue;
        if (constraint->usable)
            return i;
        found = UNUSABLE;
    }
    return found;
}

// The equality that makes the best lookup, or ABSENT.
static int find_key(const pp_vtab *vtab, sqlite3_index_info *info) {
    int best = ABSENT;
    pp_access best_access = PP_BY_SCAN;
    for (int column = 0; column < vtab->columns; column++) {
        pp_access access = vtab->table->columns[column].access;
        if (access == PP_BY_VALUE)
            continue;
        int i = access > best_access ? find_equality(info, column) : ABSENT;
        if (i >= 0 && (access != PP_BY_NAME ||
                       sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0)) {
            best = i;
            best_access = access;
        }
    }
    return best;
}

// Usable or not, so that all of a table's plans get the same factor.
static bool has_unindexed_equality(const pp_vtab *vtab, const sqlite3_index_info *info) {
    for (int column = 0; column < vtab->columns; column++)
        if (vtab->table->columns[column].access <= PP_BY_VALUE &&
            find_equality(info, column) != ABSENT)
            return true;
    return false;
}

int pp_best_index(sqlite3_vtab *table, sqlite3_index_info *info) {
    const pp_vtab *vtab = (const pp_vtab *)table;
    pp_plan plan = {.key = -1};
    int passed = 0;
    double penalty = 0;
    for (int at = vtab->fixed; at < vtab->arguments; at++) {
        int i = find_equality(info, vtab->columns + at);
        bool is_required = vtab->table->arguments[at]->example != NULL;
        if (i >= 0) {
            info->aConstraintUsage[i] =
                (struct sqlite3_index_constraint_usage){++passed, .omit = 1};
            plan.given |= 1U << at;
        } else if (i == UNUSABLE && is_required) {
            return SQLITE_CONSTRAINT;
        } else if (i == UNUSABLE || is_required) {
            // The former is needed where two tables are joined USING (sample_type).
            penalty += is_required ? MISSING_COST : DEFAULTED_COST;
        }
    }
    int key = find_key(vtab, info);
    pp_access access = PP_BY_SCAN;
    if (key >= 0) {
        plan.key = info->aConstraint[key].iColumn;
        access = vtab->table->columns[plan.key].access;
        // SQLite checks names again, since only it knows how to compare one with a number.
        info->aConstraintUsage[key] =
            (struct sqlite3_index_constraint_usage){++passed, .omit = access != PP_BY_NAME};
    }
    info->idxNum = pp_plan_number(plan);
    double factor = has_unindexed_equality(vtab, info) ? UNINDEXED_FACTOR : 1;
    info->estimatedCost = penalty + factor * (key >= 0 ? LOOKUP_COST : SCAN_COST);
    info->estimatedRows = rows_by_access[access];
    return SQLITE_OK;
}
