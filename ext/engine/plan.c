// Choosing how a query reads a table. Only equality is taken over: LIMIT, OFFSET and ORDER BY are
// left to SQLite, as a near miss there gives wrong rows.
//
// SQLite asks for several plans in turn: first with every constraint usable, then with those of one
// other table at a time, and last with only the constants.
#include "engine/vtab.h"

// A profile's size is not known yet, so these are only meant to order the plans.
//
// - Rows decide the order of a join: a lookup inside a scan beats a scan inside a scan.
// - Two lookups cost more than one scan, so that SQLite never splits an OR into lookups. It would
//   then test the hidden columns again, and a NULL argument would lose every row.
// - Both are small beside the rows, or a scan of json_each(), which claims to cost 1, would look
//   cheaper than a lookup. For the same reason a name is taken to match many rows. Any other
//   value is taken to match nearly half, as in `position = 0`, so that no join is built around it.
static const double SCAN_COST = 10, LOOKUP_COST = 6;
static const sqlite3_int64 rows_by_access[] = {
    [PP_BY_SCAN] = 1000000, [PP_BY_VALUE] = 400000, [PP_BY_NAME] = 1000,    [PP_BY_ID] = 20,
    [PP_BY_ORDER] = 10,     [PP_BY_UNIQUE_ID] = 1,  [PP_BY_ROW_NUMBER] = 1,
};

// A join on a column without a lookup must cost more than an automatic index on the other side.
static const double UNINDEXED_FACTOR = 100;

// A list of sources is short, but going through it again may mean decoding each of them again. This
// makes it the outer table of a join.
static const double SOURCES_FACTOR = 1e5;
enum { SOURCES_ROWS = 1000 };

// Plans of last resort. Failing here for a missing argument would also fail the branches of an
// ordinary OR, so that error waits for xFilter.
static const double DEFAULTED_COST = 1e50, MISSING_COST = 1e90;

// Where SQLite passes a plan's cost on to the tables that could give its arguments, no cost keeps
// it from being chosen. Rows do, since those tables would have to follow it.
static const double DEFAULTED_COST_IN_STARS = 1e10;

enum { ABSENT = -1 };

static bool is_equality(const sqlite3_index_info *info, int i, int column) {
    return i < info->nConstraint && info->aConstraint[i].iColumn == column &&
           info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
}

// An equality on `column`: the first that is usable, else any, else ABSENT.
static int find_equality(const sqlite3_index_info *info, int column) {
    int found = ABSENT;
    for (int i = info->nConstraint; i-- > 0;)
        if (is_equality(info, i, column) && (found == ABSENT || info->aConstraint[i].usable))
            found = i;
    return found;
}

static bool is_usable(const sqlite3_index_info *info, int i) {
    return i != ABSENT && info->aConstraint[i].usable;
}

static void pass(sqlite3_index_info *info, int i, int *passed, bool is_exact) {
    info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){++*passed, is_exact};
}

// The arguments in the table's parentheses, as opposed to the equalities that a USING adds. They
// come in a row, after those of the WHERE clause. Returns how many, and the first one's place.
static int find_call(const pp_vtab *vtab, const sqlite3_index_info *info, int *first) {
    int longest = 0;
    for (int i = 0; i < info->nConstraint; i++) {
        int count = 0;
        while (is_equality(info, i + count, vtab->columns + vtab->fixed + count))
            count++;
        if (count >= longest) {
            longest = count;
            *first = i;
        }
    }
    return longest;
}

struct arguments {
    int equalities[PP_MAX_ARGUMENTS];
    unsigned usable, unusable, required; // a bit for each
};

static struct arguments find_arguments(const pp_vtab *vtab, const sqlite3_index_info *info) {
    struct arguments found = {0};
    int first = 0;
    int in_call = find_call(vtab, info, &first);
    for (int at = vtab->fixed; at < vtab->arguments; at++) {
        int own = at - vtab->fixed < in_call ? first + at - vtab->fixed : ABSENT;
        int i = is_usable(info, own) ? own : find_equality(info, vtab->columns + at);
        found.equalities[at] = i;
        found.usable |= (unsigned)is_usable(info, i) << at;
        found.unusable |= (unsigned)(i != ABSENT && !is_usable(info, i)) << at;
        found.required |= (unsigned)(vtab->table->arguments[at]->example != NULL) << at;
    }
    return found;
}

// Arguments from two other tables are only usable together in SQLite's first offer. If that plan
// also took an equality from a table that must come later, no plan with both arguments is left. So
// an offer that has some of the arguments is spent on that plan, if it is of no other use: it lacks
// a required one, or has an optional one that an earlier offer lacked. (Any other may be needed
// for the plan that defaults an argument, as in a join USING (sample_type).)
static bool must_rejoin(pp_vtab *vtab, sqlite3_index_info *info, const struct arguments *found) {
    int equalities = 0;
    bool is_first_offer = true;
    bool leaves_out_in = false; // then SQLite wants a plan without any IN
    for (int i = 0; i < info->nConstraint; i++) {
        equalities += info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
        is_first_offer &= is_usable(info, i);
        leaves_out_in |= !is_usable(info, i) && pp_is_in_list(info, i);
    }
    vtab->lacked = is_first_offer ? 0 : vtab->lacked | found->unusable;
    return found->usable && found->unusable && !leaves_out_in &&
           equalities > __builtin_popcount(found->usable | found->unusable) &&
           ((found->unusable & found->required) ||
            (found->usable & vtab->lacked & ~found->required));
}

// Leaves usable just what gives the arguments. SQLite works out which tables a plan must follow
// from the constraints that it takes, not from those that were offered.
static void rejoin(const pp_vtab *vtab, sqlite3_index_info *info, const struct arguments *found) {
    int first = 0;
    int in_call = find_call(vtab, info, &first);
    for (int i = 0; i < info->nConstraint; i++)
        info->aConstraint[i].usable = i >= first && i < first + in_call;
    for (int at = vtab->fixed + in_call; at < vtab->arguments; at++)
        if (found->equalities[at] != ABSENT)
            info->aConstraint[found->equalities[at]].usable = true;
}

// The equality by which `column` can be looked up, or ABSENT.
static int find_key(const pp_vtab *vtab, sqlite3_index_info *info, int column) {
    const pp_column *about = &vtab->table->columns[column];
    int i = find_equality(info, column);
    if (about->access == PP_BY_SCAN || !is_usable(info, i))
        return ABSENT;
    // A lookup for each item would take the rows out of their order, and may gain nothing.
    if (about->access == PP_BY_VALUE && pp_may_be_in_list(info, i))
        return ABSENT;
    bool is_number = about->type == PP_INTEGER || about->type == PP_REAL;
    return is_number || sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0 ? i
                                                                                        : ABSENT;
}

// Looks up all the columns that can be, unless one of them alone finds a few rows with no index.
static unsigned choose_keys(const pp_vtab *vtab, sqlite3_index_info *info, pp_access *best) {
    unsigned keys = 0;
    for (int column = 0; column < vtab->columns; column++) {
        pp_access access = vtab->table->columns[column].access;
        if (find_key(vtab, info, column) == ABSENT)
            continue;
        if (access >= PP_BY_ORDER && access > *best)
            keys = 1U << column;
        else if (*best < PP_BY_ORDER)
            keys |= 1U << column;
        *best = access > *best ? access : *best;
    }
    return keys;
}

// Of two plans, the one that waits for more tables must look better, or SQLite drops it.
static void estimate(const pp_vtab *vtab, sqlite3_index_info *info, pp_plan plan, pp_access best) {
    double cost = plan.keys ? LOOKUP_COST : SCAN_COST;
    double factor = vtab->table->lists_sources ? SOURCES_FACTOR : 1;
    sqlite3_int64 rows = rows_by_access[best];
    bool has_unindexed = false;
    for (int column = 0; column < vtab->columns; column++) {
        int i = find_equality(info, column);
        if (i != ABSENT && vtab->table->columns[column].access == PP_BY_SCAN)
            has_unindexed = true; // usable or not, so that all the table's plans get the factor
        else if (i != ABSENT && !is_usable(info, i) && cost + 1 < SCAN_COST)
            cost++;
        if ((plan.keys >> column & 1) && plan.keys >> column != 1)
            rows = (rows + 1) / 2;
    }
    info->estimatedCost = cost * factor * (has_unindexed ? UNINDEXED_FACTOR : 1);
    info->estimatedRows = vtab->table->lists_sources ? 1 + rows / SOURCES_ROWS : rows;
}

int pp_best_index(sqlite3_vtab *table, sqlite3_index_info *info) {
    pp_vtab *vtab = (pp_vtab *)table;
    struct arguments arguments = find_arguments(vtab, info);
    if (must_rejoin(vtab, info, &arguments)) {
        rejoin(vtab, info, &arguments);
        arguments = find_arguments(vtab, info);
    }
    if (arguments.unusable & arguments.required)
        return SQLITE_CONSTRAINT;
    pp_access best = PP_BY_SCAN;
    pp_plan plan = {.given = arguments.usable, .keys = choose_keys(vtab, info, &best)};
    bool is_exact = pp_is_exact_lookup(vtab->table, plan.keys);
    int passed = 0;
    for (int at = 0; at < vtab->arguments; at++)
        if (plan.given >> at & 1)
            pass(info, arguments.equalities[at], &passed, true);
    for (int column = 0; column < vtab->columns; column++)
        if (plan.keys >> column & 1)
            pass(info, find_equality(info, column), &passed, is_exact);
    plan.renews = pp_renews_values(info);
    info->idxNum = pp_plan_number(plan);
    estimate(vtab, info, plan, best);
    if (arguments.required & ~arguments.usable) {
        info->estimatedCost += MISSING_COST;
    } else if (arguments.unusable && pp_levels_costs_in_stars()) {
        info->estimatedCost += DEFAULTED_COST_IN_STARS;
        info->estimatedRows = INT64_MAX;
    } else if (arguments.unusable) {
        info->estimatedCost += DEFAULTED_COST;
    }
    return SQLITE_OK;
}
