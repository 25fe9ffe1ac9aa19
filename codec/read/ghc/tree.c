#include "read/ghc/tree.h"

#include <inttypes.h>

#include "parse/decimal.h"
#include "parse/lines.h"

enum { TICKS, TIME, ALLOC, ENTRIES };

pp_ghc_tree pp_ghc_start_tree(pp_builder *builder) {
    pp_value_type ticks = pp_value_type_of(builder, "ticks", "count");
    builder->profile->header.default_sample_type = ticks.type;
    pp_add_type(builder, ticks);
    pp_add_type(builder, pp_value_type_of(builder, "time", "nanoseconds"));
    pp_add_type(builder, pp_value_type_of(builder, "alloc", "bytes"));
    pp_add_type(builder, pp_value_type_of(builder, "entries", "count"));
    return (pp_ghc_tree){
        .builder = builder, .tally = {.builder = builder}, .name = pp_buffer_in(&builder->scratch)};
}

// Removes the end of `*text` if it fits `pattern`, in which '9' is any number and 'L' is the line.
static bool take_position(pp_str *text, pp_str pattern, pp_str *line) {
    pp_str rest = *text;
    for (size_t i = pattern.len; i-- > 0;) {
        pp_str digits;
        bool fits = pattern.at[i] == 'L'   ? pp_take_last_digits(&rest, line)
                    : pattern.at[i] == '9' ? pp_take_last_digits(&rest, &digits)
                                           : pp_take_suffix(&rest, pp_slice(pattern, i, i + 1));
        if (!fits)
            return false;
    }
    *text = rest;
    return true;
}

// Leaves the path in `*source`, and returns the digits of the line. Either may be empty.
static pp_str split_source(pp_str *source) {
    pp_str line;
    if (take_position(source, PP_STR(":L:9"), &line) ||
        take_position(source, PP_STR(":L:9-9"), &line) ||
        take_position(source, PP_STR(":(L,9)-(9,9)"), &line))
        return line;
    if (pp_starts_with(*source, PP_STR("<"))) // such as <built-in>
        *source = PP_STR("");
    return PP_STR("");
}

uint32_t pp_ghc_add_location(pp_ghc_tree *tree, size_t line, pp_ghc_centre centre) {
    tree->name.len = 0;
    if (!pp_equal(centre.module, PP_STR("MAIN")) || !pp_equal(centre.label, PP_STR("MAIN"))) {
        pp_put(&tree->name, centre.module);
        pp_put_char(&tree->name, '.');
    }
    pp_put(&tree->name, centre.label.len > 0 ? centre.label : PP_STR("<unnamed>"));
    int64_t start = pp_digits_value(tree->builder->ctx, line, split_source(&centre.source));
    return pp_add_frame(tree->builder, pp_contents(&tree->name), centre.source, start, start);
}

void pp_ghc_add_node(pp_ghc_tree *tree, size_t line, size_t depth, uint32_t location,
                     pp_ghc_costs costs) {
    pp_pool *pool = &tree->builder->scratch;
    tree->path.len = depth;
    tree->stack.len = 0;
    // Only a node that makes a sample may take time in proportion to its depth.
    if (!pp_push(pool, &tree->path, location) || costs.ticks + costs.bytes + costs.entries == 0 ||
        !pp_reserve(pool, &tree->stack, tree->path.len))
        return;
    for (size_t i = 0; i <= depth; i++)
        tree->stack.at[i] = tree->path.at[depth - i];
    tree->stack.len = tree->path.len;
    // Too many ticks are an error as they stand, and their product might not fit even 128 bits.
    pp_sum time = costs.ticks <= INT64_MAX ? costs.ticks * tree->tick_nanos : 0;
    pp_tally_sample(&tree->tally, line, &tree->stack,
                    (pp_sum[]){[TICKS] = costs.ticks,
                               [TIME] = time,
                               [ALLOC] = costs.bytes,
                               [ENTRIES] = costs.entries});
}

void pp_ghc_check_totals(pp_ghc_tree *tree, int64_t ticks, int64_t bytes) {
    const pp_sum *totals = tree->tally.totals;
    if (totals[TICKS] != ticks || totals[ALLOC] != bytes)
        pp_warn(tree->builder,
                "the tree adds up to %" PRId64 " ticks and %" PRId64 " bytes, but the header says "
                "%" PRId64 " and %" PRId64 "; the report may be incomplete",
                (int64_t)totals[TICKS], (int64_t)totals[ALLOC], ticks, bytes);
}
