// The JSON form: a list of cost centres, and a tree of nodes that refer to them by id. Keys may
// come in any order and the parse may have to be repeated, so the tree is built afterwards.
#include <inttypes.h>

#include "read/ghc/json.h"
#include "read/ghc/tree.h"
#include "read/scan.h"

enum { ABSENT = -1 };

enum { ID, ENTRIES, ALLOC, TICKS, NODE_FIELDS };
static const char *const node_keys[NODE_FIELDS] = {"id", "entries", "alloc", "ticks"};

struct node {
    int64_t fields[NODE_FIELDS];
    size_t line;
    uint32_t parent, depth;
};

struct centre {
    pp_ghc_centre text;
    size_t line;
    uint32_t location; // PP_NONE until a node uses it
};

struct report {
    pp_json json;
    bool is_unescaped; // the strings of cost centres are as GHC 9.0 and older write them
    int64_t tick_micros, total_ticks, total_bytes;
    size_t tick_line;
    bool has_centres;
    pp_keys ids;
    PP_VEC(struct centre) centres; // one for each of the ids
    PP_VEC(struct node) nodes;     // parents first
};

static pp_str read_text(struct report *report, pp_str terminator) {
    return report->is_unescaped ? pp_json_raw_string(&report->json, terminator)
                                : pp_json_string(&report->json);
}

static void read_centre(struct report *report) {
    pp_json *json = &report->json;
    pp_json_open(json, '{');
    struct centre centre = {{PP_STR(""), PP_STR(""), PP_STR("")}, json->line, PP_NONE};
    int64_t id = ABSENT;
    for (pp_str key; pp_json_next_key(json, &key);) {
        if (pp_equal(key, PP_STR("id")))
            id = pp_json_count(json, key);
        else if (pp_equal(key, PP_STR("label")))
            centre.text.label = read_text(report, PP_STR("\", \"module\": \""));
        else if (pp_equal(key, PP_STR("module")))
            centre.text.module = read_text(report, PP_STR("\", \"src_loc\": \""));
        else if (pp_equal(key, PP_STR("src_loc")))
            centre.text.source = read_text(report, PP_STR("\", \"is_caf\""));
        else
            pp_json_skip(json);
    }
    if (id == ABSENT)
        pp_fail_at(json->pool->ctx, PP_MALFORMED, centre.line, "%s", "a cost centre has no 'id'");
    else if (pp_keys_add(&report->ids, (uint64_t[]){(uint64_t)id}) < report->centres.len)
        pp_fail_at(json->pool->ctx, PP_MALFORMED, centre.line, "two cost centres have id %" PRId64,
                   id);
    pp_push(json->pool, &report->centres, centre);
}

static void read_centres(struct report *report) {
    report->has_centres = true;
    pp_json_open(&report->json, '[');
    while (pp_json_next_item(&report->json))
        read_centre(report);
}

static uint32_t open_node(struct report *report, uint32_t parent) {
    pp_json_open(&report->json, '{');
    uint32_t depth = parent == PP_NONE ? 0 : report->nodes.at[parent].depth + 1;
    struct node node = {{ABSENT, ABSENT, ABSENT, ABSENT}, report->json.line, parent, depth};
    return pp_push(report->json.pool, &report->nodes, node) ? (uint32_t)report->nodes.len - 1
                                                            : PP_NONE;
}

// Inside the children of `parent`: the next of them, or else `parent`, whose keys go on.
static uint32_t next_child(struct report *report, uint32_t parent) {
    return parent != PP_NONE && pp_json_next_item(&report->json) ? open_node(report, parent)
                                                                 : parent;
}

static void read_field(pp_json *json, pp_str key, struct node *node) {
    for (size_t i = 0; i < NODE_FIELDS; i++) {
        if (pp_equal(key, pp_cstr(node_keys[i]))) {
            node->fields[i] = pp_json_count(json, key);
            return;
        }
    }
    pp_json_skip(json);
}

static void read_nodes(struct report *report) {
    pp_json *json = &report->json;
    report->nodes.len = 0;
    for (uint32_t node = open_node(report, PP_NONE); node != PP_NONE && pp_ok(json->pool->ctx);) {
        pp_str key;
        if (!pp_json_next_key(json, &key)) {
            node = next_child(report, report->nodes.at[node].parent);
        } else if (pp_equal(key, PP_STR("children"))) {
            pp_json_open(json, '[');
            node = next_child(report, node);
        } else {
            read_field(json, key, &report->nodes.at[node]);
        }
    }
}

// Reads from the first key of the report to the end of the file.
static void read_members(struct report *report) {
    pp_json *json = &report->json;
    for (pp_str key; pp_json_next_key(json, &key);) {
        if (pp_equal(key, PP_STR("tick_interval"))) {
            report->tick_micros = pp_json_count(json, key);
            report->tick_line = json->line;
        } else if (pp_equal(key, PP_STR("total_ticks"))) {
            report->total_ticks = pp_json_count(json, key);
        } else if (pp_equal(key, PP_STR("total_alloc"))) {
            report->total_bytes = pp_json_count(json, key);
        } else if (pp_equal(key, PP_STR("cost_centres"))) {
            read_centres(report);
        } else if (pp_equal(key, PP_STR("profile"))) {
            read_nodes(report);
        } else {
            pp_json_skip(json);
        }
    }
    pp_json_end(json);
}

static struct report report_in(pp_pool *pool, pp_str text, size_t line) {
    return (struct report){.json = {.pool = pool, .rest = text, .line = line},
                           .tick_micros = ABSENT,
                           .total_ticks = ABSENT,
                           .total_bytes = ABSENT,
                           .ids = pp_keys_in(pool, 1)};
}

// GHC does not escape all that it should. Starts again after the program's name and arguments,
// which may hold anything, and takes the strings of cost centres as they come.
static void read_unescaped(struct report *report, pp_str data) {
    pp_pool *pool = report->json.pool;
    pp_text_lines lines = {.rest = data};
    for (pp_str line, rest = data; pp_next_line(&lines, &line); rest = lines.rest) {
        if (pp_starts_with(line, PP_STR("\"total_ticks\":"))) {
            pp_recover(pool->ctx);
            pp_pool_free(pool);
            *report = report_in(pool, rest, lines.number);
            report->is_unescaped = report->json.is_at_first = true;
            read_members(report);
            return;
        }
    }
}

static bool add_node(pp_ghc_tree *tree, struct report *report, const struct node *node) {
    pp_context *ctx = tree->builder->ctx;
    const int64_t *fields = node->fields;
    for (size_t i = 0; i < NODE_FIELDS; i++)
        if (fields[i] == ABSENT)
            return pp_fail_at(ctx, PP_MALFORMED, node->line, "a node has no '%s'", node_keys[i]);
    uint32_t number = pp_keys_find(&report->ids, (uint64_t[]){(uint64_t)fields[ID]});
    if (number == PP_NONE)
        return pp_fail_at(ctx, PP_MALFORMED, node->line,
                          "a node refers to cost centre %" PRId64 ", which is not declared",
                          fields[ID]);
    struct centre *centre = &report->centres.at[number];
    if (centre->location == PP_NONE)
        centre->location = pp_ghc_add_location(tree, centre->line, centre->text);
    pp_ghc_add_node(tree, node->line, node->depth, centre->location,
                    (pp_ghc_costs){fields[TICKS], fields[ALLOC], fields[ENTRIES]});
    return true;
}

static void build_tree(pp_ghc_tree *tree, struct report *report) {
    pp_context *ctx = tree->builder->ctx;
    const char *missing = report->tick_micros == ABSENT ? "tick_interval"
                          : !report->has_centres        ? "cost_centres"
                          : report->nodes.len == 0      ? "profile"
                                                        : NULL;
    if (missing)
        pp_fail(ctx, PP_MALFORMED, "the GHC report has no '%s'", missing);
    tree->tick_nanos = pp_set_tick(tree->builder, report->tick_line, report->tick_micros, 1000);
    for (size_t i = 0; i < report->nodes.len && pp_proceed(ctx, 16); i++)
        add_node(tree, report, &report->nodes.at[i]);
    if (report->is_unescaped)
        pp_warn(tree->builder, "the report is not valid JSON; its strings are read as unescaped");
    if (report->total_ticks != ABSENT && report->total_bytes != ABSENT)
        pp_ghc_check_totals(tree, report->total_ticks, report->total_bytes);
}

void pp_ghc_read_json(pp_ghc_tree *tree, pp_str data) {
    pp_pool pool = pp_pool_for(tree->builder->ctx, "the parsed report");
    struct report report = report_in(&pool, data, 1);
    pp_json_open(&report.json, '{');
    read_members(&report);
    if (report.json.is_invalid)
        read_unescaped(&report, data);
    build_tree(tree, &report);
    pp_pool_free(&pool);
}
