// Sums up the file as a call graph, whose nodes are the function names of each object. Lines and
// instructions are checked, but not kept.
#include "read/callgrind/callgrind.h"

#include <inttypes.h>

#include "parse/decimal.h"
#include "parse/lines.h"
#include "read/callgrind/flow.h"

#define ESTIMATED                                                                                  \
    "stacks are estimated: callgrind records only callers and callees, so flat values and edges "  \
    "outside cycles are exact, but longer paths may never have run"

// Each has its own numbers for names.
typedef enum { OBJECT, SOURCE, FUNCTION } name_kind;

// What a line "key=name" sets.
enum { OB, FL, FN, INLINED_FILE, CALLEE_OB, CALLEE_FL, CALLEE_FN, IGNORED, SLOTS };

static const struct name_key {
    pp_str key;
    name_kind kind;
    int slot;
} name_keys[] = {
    {PP_STR_INIT("cfn"), FUNCTION, CALLEE_FN}, {PP_STR_INIT("fn"), FUNCTION, FN},
    {PP_STR_INIT("cfi"), SOURCE, CALLEE_FL},   {PP_STR_INIT("cfl"), SOURCE, CALLEE_FL},
    {PP_STR_INIT("cob"), OBJECT, CALLEE_OB},   {PP_STR_INIT("ob"), OBJECT, OB},
    {PP_STR_INIT("fi"), SOURCE, INLINED_FILE}, {PP_STR_INIT("fe"), SOURCE, INLINED_FILE},
    {PP_STR_INIT("fl"), SOURCE, FL},           {PP_STR_INIT("jfi"), SOURCE, IGNORED},
    {PP_STR_INIT("jfn"), FUNCTION, IGNORED},
};

struct node_file {
    pp_string name;
    bool is_own; // from the function's own record, and not from a call to it
};

// For each event.
struct total {
    int64_t own;
    pp_sum declared;
};

struct reader {
    pp_builder *builder;
    pp_context *ctx;
    pp_recorder recorder;
    pp_text_lines lines;
    pp_keys name_numbers; // (kind, number)
    pp_indexes names;     // a string for each of those
    pp_keys nodes;        // (object, name)
    PP_VEC(struct node_file) files;
    pp_call_graph graph;
    struct total *totals;
    bool has_totals, owes_totals;

    size_t position_count;
    pp_string current[SLOTS]; // or PP_NONE
    uint32_t node;            // of the current function, or PP_NONE until it is needed
    uint32_t callee;          // if the next cost line is that of a call; else PP_NONE
};

#define refuse(reader, ...)                                                                        \
    pp_fail_at((reader)->ctx, PP_MALFORMED, (reader)->lines.number, __VA_ARGS__)

static size_t event_count(const struct reader *reader) {
    return reader->recorder.types.len;
}

static pp_string name_or(const struct reader *reader, int slot, pp_string otherwise) {
    return reader->current[slot] == PP_NONE ? otherwise : reader->current[slot];
}

// "(N) name" defines N, "(N)" refers to it, and anything else is a name.
static pp_string read_name(struct reader *reader, name_kind kind, pp_str text) {
    pp_str rest = text;
    pp_str digits;
    if (!pp_take_prefix(&rest, PP_STR("(")) || !pp_take_digits(&rest, &digits) ||
        !pp_take_prefix(&rest, PP_STR(")")))
        return pp_add_string(reader->builder, text);
    uint64_t key[] = {kind, (uint64_t)pp_digits_value(reader->ctx, reader->lines.number, digits)};
    uint32_t number = pp_keys_find(&reader->name_numbers, key);
    if (rest.len == 0)
        return number != PP_NONE
                   ? reader->names.at[number]
                   : refuse(reader, "no earlier line has given (%" PRIu64 ") a name", key[1]);
    pp_string name = pp_add_string(reader->builder, pp_trim_start(rest));
    if (number != PP_NONE)
        reader->names.at[number] = name;
    else if (pp_push(&reader->builder->scratch, &reader->names, name))
        pp_keys_add(&reader->name_numbers, key);
    return name;
}

static void set_name(struct reader *reader, const struct name_key *key, pp_str text) {
    reader->current[key->slot] = read_name(reader, key->kind, pp_trim_start(text));
    if (key->slot == FL)
        reader->current[INLINED_FILE] = PP_NONE;
    if (key->slot == FN)
        reader->current[CALLEE_FN] = PP_NONE;
    if (key->slot == FN || key->slot == OB)
        reader->node = PP_NONE;
}

// The costs in one row of `costs`, which may be the next new one. NULL on failure.
static int64_t *row_of(struct reader *reader, pp_costs *costs, uint32_t row) {
    size_t width = event_count(reader);
    if (pp_ok(reader->ctx) && row * width == costs->len && pp_proceed(reader->ctx, width) &&
        pp_reserve(&reader->builder->scratch, costs, width)) {
        memset(costs->at + costs->len, 0, width * sizeof *costs->at);
        costs->len += width;
    }
    return pp_ok(reader->ctx) ? costs->at + row * width : NULL;
}

static uint32_t node_of(struct reader *reader, pp_string object, pp_string name,
                        struct node_file file) {
    uint32_t node = pp_keys_add(&reader->nodes, (uint64_t[]){object, name});
    if (node == reader->files.len)
        pp_push(&reader->builder->scratch, &reader->files, file);
    if (row_of(reader, &reader->graph.own_costs, node) && file.is_own &&
        !reader->files.at[node].is_own)
        reader->files.at[node] = file;
    return node;
}

// Makes sure that there are events, and a function for their costs.
static bool find_function(struct reader *reader) {
    if (event_count(reader) == 0 || reader->current[FN] == PP_NONE)
        return refuse(reader, "a cost comes before the first '%s' line",
                      event_count(reader) == 0 ? "events:" : "fn=");
    if (reader->node == PP_NONE)
        reader->node = node_of(reader, name_or(reader, OB, 0), reader->current[FN],
                               (struct node_file){name_or(reader, FL, 0), true});
    return pp_ok(reader->ctx);
}

static void start_call(struct reader *reader) {
    if (reader->current[CALLEE_FN] == PP_NONE)
        refuse(reader, "%s", "'calls=' has no 'cfn=' before it");
    if (!find_function(reader))
        return;
    pp_string file =
        name_or(reader, CALLEE_FL, name_or(reader, INLINED_FILE, name_or(reader, FL, 0)));
    reader->callee = node_of(reader, name_or(reader, CALLEE_OB, name_or(reader, OB, 0)),
                             reader->current[CALLEE_FN], (struct node_file){file, false});
    reader->current[CALLEE_OB] = reader->current[CALLEE_FL] = PP_NONE;
}

// Whether all of `word` is a decimal or 0x number.
static bool parse_number(pp_str word, uint64_t *value) {
    uint32_t base = pp_take_prefix(&word, PP_STR("0x")) ? 16 : 10;
    return pp_take_unsigned(&word, base, value) && word.len == 0;
}

static void skip_positions(struct reader *reader, pp_str *text) {
    for (size_t i = 0; i < reader->position_count; i++) {
        pp_str word = pp_take_word(text);
        bool is_relative = word.len > 0 && (word.at[0] == '+' || word.at[0] == '-');
        uint64_t value;
        if (!pp_equal(word, PP_STR("*")) && !parse_number(pp_skip(word, is_relative), &value))
            refuse(reader, "expected a line or an address, not '%s'", pp_excerpt(word).text);
    }
}

// Takes the cost of the next event. False at the end of the line, and after an error.
static bool take_cost(struct reader *reader, pp_str *text, size_t event, int64_t *cost) {
    pp_str word = pp_take_word(text);
    uint64_t value;
    if (word.len == 0 || !pp_ok(reader->ctx))
        return false;
    if (event == event_count(reader))
        return refuse(reader, "there are more costs than the %zu in 'events:'", event);
    if (!parse_number(word, &value) || value > INT64_MAX)
        return refuse(reader, "expected a cost from 0 to 2^63 - 1, not '%s'",
                      pp_excerpt(word).text);
    *cost = (int64_t)value;
    return true;
}

static void add_cost(struct reader *reader, int64_t *sum, int64_t cost) {
    if (__builtin_add_overflow(*sum, cost, sum))
        pp_fail_at(reader->ctx, PP_OVERFLOW, reader->lines.number, "%s",
                   "integer overflow: a sum of costs does not fit 64 bits");
}

static void read_costs(struct reader *reader, pp_str text) {
    if (!find_function(reader))
        return;
    pp_call_graph *graph = &reader->graph;
    bool is_own = reader->callee == PP_NONE;
    int64_t *row = NULL; // and stays so if the function calls itself
    if (is_own)
        row = row_of(reader, &graph->own_costs, reader->node);
    else if (reader->callee != reader->node)
        row = row_of(reader, &graph->call_costs,
                     pp_keys_add(&graph->calls, (uint64_t[]){reader->node, reader->callee}));
    reader->callee = PP_NONE;
    skip_positions(reader, &text);
    int64_t cost = 0;
    for (size_t event = 0; take_cost(reader, &text, event, &cost); event++) {
        if (row)
            add_cost(reader, &row[event], cost);
        if (is_own)
            add_cost(reader, &reader->totals[event].own, cost);
    }
}

// Each part of the file names them again.
static void read_events(struct reader *reader, pp_str text) {
    size_t known = event_count(reader);
    size_t count = 0;
    bool is_in_order = true;
    for (pp_str name; (name = pp_take_word(&text)).len > 0 && pp_proceed(reader->ctx, 64); count++)
        is_in_order &= pp_record_type(&reader->recorder, name, PP_STR("count")) == count;
    if (known > 0 && (count != known || !is_in_order))
        refuse(reader, "%s", "this part has other events than the first; keep them in two files");
    else if (count == 0 || !is_in_order)
        refuse(reader, "%s", "'events:' needs at least one name, and each only once");
    else if (known == 0)
        reader->totals = pp_alloc_zeroed(&reader->builder->scratch, count, sizeof *reader->totals);
}

static void read_positions(struct reader *reader, pp_str text) {
    reader->position_count = 0;
    while (pp_take_word(&text).len > 0)
        reader->position_count++;
    if (reader->position_count == 0 || reader->position_count > 3)
        refuse(reader, "%s", "expected 'line', 'instr' or both after 'positions:'");
}

static void read_information(struct reader *reader, pp_str key, pp_str text) {
    if (pp_equal(key, PP_STR("events"))) {
        read_events(reader, text);
    } else if (pp_equal(key, PP_STR("positions"))) {
        read_positions(reader, text);
    } else if (pp_equal(key, PP_STR("creator"))) {
        reader->owes_totals = pp_starts_with(pp_trim_start(text), PP_STR("callgrind-"));
    } else if (pp_equal(key, PP_STR("totals")) && event_count(reader) > 0) {
        reader->has_totals = true;
        int64_t cost = 0;
        for (size_t event = 0; take_cost(reader, &text, event, &cost); event++)
            reader->totals[event].declared += cost;
    }
}

// Removes the key that `*line` starts with, if `separator` follows it.
static bool take_key(pp_str *line, char separator, pp_str *key) {
    size_t end = 0;
    while (end < line->len && ((pp_lower(line->at[end]) >= 'a' && pp_lower(line->at[end]) <= 'z') ||
                               (end > 0 && (pp_is_digit(line->at[end]) || line->at[end] == '_'))))
        end++;
    if (end == 0 || end == line->len || line->at[end] != separator)
        return false;
    *key = pp_slice(*line, 0, end);
    *line = pp_skip(*line, end + 1);
    return true;
}

// False if the key is unknown.
static bool read_assignment(struct reader *reader, pp_str key, pp_str text) {
    for (size_t i = 0; i < PP_COUNT(name_keys); i++) {
        if (pp_equal(key, name_keys[i].key)) {
            set_name(reader, &name_keys[i], text);
            return true;
        }
    }
    bool is_call = pp_equal(key, PP_STR("calls"));
    if (is_call)
        start_call(reader);
    return is_call || pp_equal(key, PP_STR("jump")) || pp_equal(key, PP_STR("jcnd"));
}

static void read_line(struct reader *reader, pp_str line) {
    char first = line.at[0];
    pp_str text = line;
    pp_str key;
    if (first == '#')
        return;
    if (pp_is_digit(first) || first == '+' || first == '-' || first == '*')
        read_costs(reader, line);
    else if (reader->callee != PP_NONE)
        refuse(reader, "expected the cost of the calls above, not '%s'", pp_excerpt(line).text);
    else if (take_key(&text, ':', &key))
        read_information(reader, key, text);
    else if (!take_key(&text, '=', &key) || !read_assignment(reader, key, text))
        refuse(reader, "expected costs, 'key: value' or a known 'key=', not '%s'",
               pp_excerpt(line).text);
}

static void check_totals(struct reader *reader) {
    pp_builder *builder = reader->builder;
    if (reader->owes_totals && !reader->has_totals)
        pp_warn(builder, "there is no 'totals:' line, so the file may be cut off");
    for (size_t i = 0; reader->has_totals && i < event_count(reader) && pp_ok(reader->ctx); i++) {
        if (reader->totals[i].own != reader->totals[i].declared) {
            pp_string event = reader->recorder.types.at[i].type.type;
            pp_warn(builder,
                    "the costs of '%s' add up to %" PRId64 ", which 'totals:' does not say",
                    pp_excerpt(pp_string_at(builder->profile, event)).text, reader->totals[i].own);
            return;
        }
    }
}

static void add_locations(struct reader *reader) {
    pp_builder *builder = reader->builder;
    for (size_t i = 0; i < reader->files.len && pp_proceed(reader->ctx, 64); i++) {
        const uint64_t *key = pp_key(&reader->nodes, i);
        pp_mapping object = {.filename = (pp_string)key[0], .has_functions = true};
        pp_function function = {.name = (pp_string)key[1], .filename = reader->files.at[i].name};
        uint32_t mapping = object.filename ? pp_add_mapping(builder, object) : PP_NONE;
        pp_push(&builder->scratch, &reader->graph.locations,
                pp_add_frame_at(builder, function, (pp_line){0}, mapping, 0));
    }
}

static void read_callgrind(pp_builder *builder, const pp_input *input) {
    struct reader reader = {.builder = builder,
                            .ctx = builder->ctx,
                            .recorder = pp_recorder_for(builder, "line"),
                            .lines = {.rest = input->data},
                            .name_numbers = pp_keys_in(&builder->scratch, 2),
                            .nodes = pp_keys_in(&builder->scratch, 2),
                            .graph = {.calls = pp_keys_in(&builder->scratch, 2)},
                            .position_count = 1,
                            .node = PP_NONE,
                            .callee = PP_NONE};
    for (size_t slot = 0; slot < SLOTS; slot++)
        reader.current[slot] = PP_NONE;
    bool is_cut = false;
    for (pp_str line;
         pp_next_filled_line(&reader.lines, &line) && pp_proceed(reader.ctx, line.len);) {
        is_cut = !reader.lines.ended;
        if (!is_cut)
            read_line(&reader, pp_trim_start(line));
    }
    if (event_count(&reader) == 0)
        refuse(&reader, "%s",
               "the file ends before its 'events:' line; the program may have been killed");
    if (!pp_ok(reader.ctx))
        return;
    if (is_cut || reader.callee != PP_NONE)
        pp_warn(builder, "line %zu: the last record is cut off, and is left out",
                reader.lines.number);
    else
        check_totals(&reader);
    if (reader.graph.calls.count > 0) {
        pp_warn(builder, ESTIMATED);
        pp_add_comment(builder, PP_STR(ESTIMATED)); // which stays when the profile is exported
    }
    builder->profile->header.default_sample_type = reader.recorder.types.at[0].type.type;
    add_locations(&reader);
    pp_record_flow(&reader.recorder, &reader.graph);
    pp_finish_recording(&reader.recorder, NULL);
}

static pp_verdict detect_callgrind(const pp_input *input) {
    pp_text_lines lines = {.rest = input->data};
    bool is_first = true;
    for (pp_str line; pp_next_filled_line(&lines, &line) && pp_proceed(input->pool->ctx, 16);
         is_first = false) {
        line = pp_trim_start(line);
        if (is_first && pp_equal(line, PP_STR("# callgrind format")))
            return PP_SURE;
        if (line.at[0] == '#')
            continue;
        pp_str key;
        if (!take_key(&line, ':', &key))
            break;
        if (pp_equal(key, PP_STR("events")))
            return pp_ends_in_number(line) ? PP_NO : PP_SURE;
    }
    return PP_NO;
}

const pp_format pp_callgrind_format = {"callgrind", .detect = detect_callgrind,
                                       .read = read_callgrind};
