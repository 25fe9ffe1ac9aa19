// The JSON form: a list of cost centres, and a tree of nodes that refer to them by id. Keys may
// come in any order and the parse may have to be repeated, so the tree is built afterwards.
#include <inttypes.h>

#include "parse/decimal.h"
#include "parse/json.h"
#include "parse/lines.h"
#include "read/ghc/tree.h"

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
    size_t line, counted; // the line that the offset `counted` is on
    bool is_unescaped;    // the strings of cost centres are as GHC 9.0 and older write them
    int64_t tick_micros, total_ticks, total_bytes;
    size_t tick_line;
    bool has_centres;
    pp_keys ids;
    PP_VEC(struct centre) centres; // one for each of the ids
    PP_VEC(struct node) nodes;     // parents first
};

static size_t current_line(struct report *report) {
    size_t offset = pp_json_offset(&report->json);
    report->line +=
        pp_line_after((pp_str){report->json.start + report->counted, offset - report->counted}) - 1;
    report->counted = offset;
    return report->line;
}

static int64_t read_count(pp_json *json, pp_str key) {
    pp_json_peek(json);
    pp_str rest = json->rest;
    int64_t count = 0;
    if (pp_take_integer(&rest, &count) && count >= 0 &&
        (rest.len == 0 || (rest.at[0] != '.' && pp_lower(rest.at[0]) != 'e'))) {
        json->rest = rest;
        return count;
    }
    size_t offset = pp_json_offset(json);
    pp_str value = pp_json_skip(json);
    pp_json_reject(json, offset, "'%s' must be a non-negative integer below 2^63, not %s",
                   pp_excerpt(key).text, pp_excerpt(value).text);
    return 0;
}

// An unescaped string ends where `terminator`, which starts with the closing quote, does. Two
// backslashes are one, and any other byte is itself.
static pp_str read_text(struct report *report, pp_str terminator) {
    pp_json *json = &report->json;
    if (!report->is_unescaped || pp_json_peek(json) != '"')
        return pp_json_string(json);
    json->rest = pp_skip(json->rest, 1);
    size_t length = pp_find(json->rest, terminator);
    if (length == json->rest.len) {
        pp_json_expected(json, "a whole cost centre");
        return PP_STR("");
    }
    pp_buffer text = pp_buffer_in(json->pool);
    for (size_t i = 0; i < length && pp_proceed(json->pool->ctx, 1); i++) {
        pp_put_char(&text, json->rest.at[i]);
        i += pp_starts_with(pp_skip(json->rest, i), PP_STR("\\\\"));
    }
    json->rest = pp_skip(json->rest, length + 1);
    return pp_contents(&text);
}

static void read_centre(struct report *report) {
    pp_json *json = &report->json;
    pp_json_open(json, '{');
    struct centre centre = {{PP_STR(""), PP_STR(""), PP_STR("")}, current_line(report), PP_NONE};
    int64_t id = ABSENT;
    for (pp_str key; pp_json_next_key(json, &key);) {
        if (pp_equal(key, PP_STR("id")))
            id = read_count(json, key);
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
    struct node node = {{ABSENT, ABSENT, ABSENT, ABSENT}, current_line(report), parent, depth};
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
            node->fields[i] = read_count(json, key);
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
            report->tick_micros = read_count(json, key);
            report->tick_line = current_line(report);
        } else if (pp_equal(key, PP_STR("total_ticks"))) {
            report->total_ticks = read_count(json, key);
        } else if (pp_equal(key, PP_STR("total_alloc"))) {
            report->total_bytes = read_count(json, key);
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

static struct report report_in(pp_pool *pool, pp_str text) {
    return (struct report){.json = pp_json_of(pool, text),
                           .line = 1,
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
            *report = report_in(pool, data);
            report->json.rest = rest;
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
    tree->recorder.position = report->tick_line;
    tree->tick_nanos = pp_record_tick(&tree->recorder, report->tick_micros, 1000);
    for (size_t i = 0; i < report->nodes.len && pp_proceed(ctx, 16); i++)
        add_node(tree, report, &report->nodes.at[i]);
    if (report->is_unescaped)
        pp_warn(tree->builder, "the report is not valid JSON; its strings are read as unescaped");
    if (report->total_ticks != ABSENT && report->total_bytes != ABSENT)
        pp_ghc_check_totals(tree, report->total_ticks, report->total_bytes);
}

void pp_ghc_read_json(pp_ghc_tree *tree, pp_str data, size_t start) {
    pp_pool pool = pp_pool_for(tree->builder->ctx, "the parsed report");
    struct report report = report_in(&pool, data);
    report.json.rest = pp_skip(data, start);
    pp_json_open(&report.json, '{');
    read_members(&report);
    if (report.json.fault != PP_JSON_SOUND)
        read_unescaped(&report, data);
    build_tree(tree, &report);
    pp_pool_free(&pool);
}
