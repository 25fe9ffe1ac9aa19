// The number of counts on a line and their scale are chosen once for the whole file, so it is read
// twice: first the ends of its lines, then their frames.
#include "read/folded.h"

#include "base/parallel.h"
#include "model/units.h"
#include "read/decimal.h"
#include "read/scan.h"
#include "read/tally.h"

enum { BEFORE, AFTER, COLUMNS };

// The least text that is worth a thread.
enum { PART_BYTES = 2 << 20 };

// Counts are multiplied by 1000^scale to make them whole.
enum { SCALES = PP_COUNT_SCALES, PLACES_PER_SCALE = 3 };

static uint32_t location_named(pp_builder *builder, pp_str name, pp_indexes *known) {
    pp_string string = pp_add_string(builder, name);
    while (known->len <= string)
        if (!pp_push(&builder->scratch, known, PP_NONE))
            return 0;
    if (known->at[string] == PP_NONE)
        known->at[string] = pp_add_frame(builder, name, PP_STR(""), 0, 0);
    return known->at[string];
}

// The length of a start that `a` and `b` share, in whole words.
static size_t shared_length(pp_str a, pp_str b) {
    size_t length = 0;
    while (length + 8 <= pp_min(a.len, b.len) && memcmp(a.at + length, b.at + length, 8) == 0)
        length += 8;
    return length;
}

// Most files are sorted, so that a stack starts as the previous one did. Keeps those frames, and
// returns the text that follows them.
static pp_str reuse_frames(pp_pool *pool, pp_str text, pp_folded_stack *stack) {
    size_t shared = shared_length(text, pp_contents(&stack->text));
    while (stack->frames.len > 0 && stack->frames.at[stack->frames.len - 1].end >= shared)
        stack->frames.len--;
    stack->text.pool = pool;
    stack->text.len = shared;
    pp_put(&stack->text, pp_skip(text, shared));
    return pp_skip(text, stack->frames.len > 0 ? stack->frames.at[stack->frames.len - 1].end : 0);
}

bool pp_split_folded_stack(pp_builder *builder, pp_str text, pp_folded_stack *stack) {
    pp_pool *pool = &builder->scratch;
    text = pp_trim_start(pp_trim_end(text));
    for (pp_str rest = reuse_frames(pool, text, stack); rest.len > 0 && pp_proceed(pool->ctx, 1);) {
        pp_str name = pp_split(&rest, ';');
        if (name.len > 0)
            pp_push(
                pool, &stack->frames,
                (struct pp_folded_frame){location_named(builder, name, &stack->location_of_name),
                                         (uint32_t)(name.at + name.len - text.at)});
    }
    size_t depth = stack->frames.len;
    stack->locations.len = 0;
    if (!pp_reserve(pool, &stack->locations, depth))
        return false;
    for (size_t i = 0; i < depth; i++)
        stack->locations.at[i] = stack->frames.at[depth - 1 - i].location;
    stack->locations.len = depth;
    return pp_ok(pool->ctx);
}

// If `*text` ends in blanks and a number, removes them.
static bool take_count(pp_str *text, pp_decimal *count) {
    size_t start = text->len;
    while (start > 0 && !pp_is_blank(text->at[start - 1]))
        start--;
    if (start == 0 || !pp_parse_decimal(pp_skip(*text, start), count))
        return false;
    *text = pp_trim_end(pp_slice(*text, 0, start));
    return true;
}

// A line that is neither empty nor a comment.
struct record {
    bool has_count; // if not, the line is at fault
    pp_str body;    // what precedes the count
    pp_decimal counts[COLUMNS];
};

static bool next_record(pp_text_lines *lines, struct record *record) {
    while (pp_next_filled_line(lines, &record->body)) {
        pp_str text = pp_trim_start(record->body);
        bool is_marked = pp_take_prefix(&text, PP_STR("#")) || pp_take_prefix(&text, PP_STR("//"));
        record->has_count = take_count(&record->body, &record->counts[AFTER]);
        // "# interval: 100" is a comment, but "#<Class:Foo>#bar 9" is a record.
        if (!is_marked || (record->has_count && !pp_starts_with(text, PP_STR(" "))))
            return true;
    }
    return false;
}

struct column {
    size_t places;         // the most that a count has
    pp_sum totals[SCALES]; // of the absolute values
};

static void add_count(struct column *column, const pp_decimal *count) {
    column->places = pp_max(column->places, count->places);
    for (size_t scale = 0; scale < SCALES; scale++)
        column->totals[scale] += pp_scaled_magnitude(count, scale * PLACES_PER_SCALE);
}

struct layout {
    bool has_two_counts;
    size_t scale;
    bool rounds, overflows;
};

static bool fits(const struct column columns[COLUMNS], size_t scale) {
    return columns[BEFORE].totals[scale] <= INT64_MAX && columns[AFTER].totals[scale] <= INT64_MAX;
}

// Faults are left to the second reading, which meets them in the order of their lines.
static struct layout survey(pp_context *ctx, pp_str data) {
    struct column columns[COLUMNS] = {0};
    bool has_two_counts = true;
    pp_text_lines lines = {.rest = data};
    for (struct record record; next_record(&lines, &record) && pp_proceed(ctx, 16);) {
        if (!record.has_count)
            continue;
        add_count(&columns[AFTER], &record.counts[AFTER]);
        has_two_counts = has_two_counts && take_count(&record.body, &record.counts[BEFORE]);
        if (has_two_counts)
            add_count(&columns[BEFORE], &record.counts[BEFORE]);
    }
    if (!has_two_counts)
        columns[BEFORE] = (struct column){0};

    size_t places = pp_max(columns[BEFORE].places, columns[AFTER].places);
    size_t scale = (pp_min(places, PP_MAX_PLACES) + PLACES_PER_SCALE - 1) / PLACES_PER_SCALE;
    while (scale > 0 && !fits(columns, scale))
        scale--;
    return (struct layout){has_two_counts, scale, places > scale * PLACES_PER_SCALE,
                           !fits(columns, scale)};
}

static void add_types(pp_builder *builder, struct layout layout) {
    const char *unit = pp_count_units[layout.scale];
    if (layout.has_two_counts)
        pp_add_type(builder, pp_value_type_of(builder, "before", unit));
    pp_add_type(builder,
                pp_value_type_of(builder, layout.has_two_counts ? "after" : "samples", unit));
    if (layout.rounds)
        pp_warn(builder, "counts are rounded to %zu decimal places",
                layout.scale * PLACES_PER_SCALE);
}

static pp_sum value_of(const pp_decimal *count, struct layout layout) {
    pp_sum magnitude = pp_scaled_magnitude(count, layout.scale * PLACES_PER_SCALE);
    return count->is_negative ? -magnitude : magnitude;
}

static void read_records(pp_builder *builder, pp_text_lines lines, struct layout layout) {
    pp_context *ctx = builder->ctx;
    pp_tally tally = {.builder = builder};
    pp_folded_stack stack = {0};
    for (struct record record; pp_ok(ctx) && next_record(&lines, &record);) {
        if (!record.has_count) {
            pp_fail_at(ctx, PP_MALFORMED, lines.number, "no count ends the folded stack '%s'",
                       pp_excerpt(record.body).text);
            return;
        }
        pp_sum values[PP_TALLY_TYPES] = {0};
        if (layout.has_two_counts && take_count(&record.body, &record.counts[BEFORE]))
            values[BEFORE] = value_of(&record.counts[BEFORE], layout);
        values[layout.has_two_counts ? AFTER : 0] = value_of(&record.counts[AFTER], layout);
        if (pp_split_folded_stack(builder, record.body, &stack) && stack.locations.len == 0)
            pp_split_folded_stack(builder, PP_STR("[no stack]"), &stack);
        pp_tally_sample(&tally, lines.number, &stack.locations, values);
    }
}

// Looking names up is most of the time for a large file. So each thread reads a part into a profile
// of its own, and these are joined in order, which gives the same profile as one reading.
struct parts {
    struct layout layout;
    size_t count;
    pp_str texts[PP_MAX_THREADS];
    pp_profile *profiles[PP_MAX_THREADS];
};

static void read_part(pp_context *ctx, void *shared, size_t part, size_t worker) {
    (void)worker;
    struct parts *parts = shared;
    pp_context own = *ctx;
    own.max_bytes /= parts->count;
    pp_builder builder;
    if (pp_builder_init(&builder, &own)) {
        add_types(&builder, parts->layout);
        read_records(&builder, (pp_text_lines){parts->texts[part], 1, .line_end = '\n'},
                     parts->layout);
        parts->profiles[part] = pp_builder_finish(&builder);
    }
    if (!pp_ok(&own))
        pp_fail(ctx, own.status, "%s", own.message);
}

static void append_part(pp_builder *builder, const pp_profile *part, pp_folded_stack *stack) {
    pp_pool *pool = &builder->scratch;
    uint32_t *locations = pp_alloc(pool, part->functions.len, sizeof *locations);
    for (size_t i = 0; i < part->functions.len && pp_ok(builder->ctx); i++) // one for each location
        locations[i] = location_named(builder, pp_string_at(part, part->functions.at[i].name),
                                      &stack->location_of_name);
    for (size_t i = 0; i < part->sample_count && pp_ok(builder->ctx); i++) {
        pp_sample sample = pp_sample_at(part, i);
        if (!pp_reserve(pool, &stack->locations, sample.depth))
            break;
        for (size_t at = 0; at < sample.depth; at++)
            stack->locations.at[at] = locations[sample.stack[at]];
        sample.stack = stack->locations.at;
        pp_add_sample(builder, &sample);
    }
    pp_release(pool, locations);
}

// False if the file is to be read in one piece. That is also how any fault gets its line number.
static bool read_in_parts(pp_builder *builder, pp_str data, struct layout layout) {
    pp_context *ctx = builder->ctx;
    struct parts parts = {layout, .count = pp_workers(ctx, data.len / PART_BYTES)};
    if (parts.count == 1 || layout.overflows || !pp_ok(ctx) || !pp_contains(data, PP_STR("\n")))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        pp_str rest = pp_skip(data, data.len / (parts.count - i));
        pp_split(&rest, '\n');
        parts.texts[i] = pp_slice(data, 0, data.len - rest.len);
        data = rest;
    }
    bool is_read = pp_parallel(ctx, parts.count, read_part, &parts);
    pp_folded_stack stack = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (is_read)
            append_part(builder, parts.profiles[i], &stack);
        pp_profile_free(parts.profiles[i]);
    }
    if (!is_read && !pp_aborted(ctx))
        pp_recover(ctx);
    return is_read;
}

static void read_folded(pp_builder *builder, pp_str data, const pp_origin *origin) {
    (void)origin;
    struct layout layout = survey(builder->ctx, data);
    add_types(builder, layout);
    if (!read_in_parts(builder, data, layout))
        read_records(builder, (pp_text_lines){.rest = data}, layout);
}

// "error code: 502", which a gateway sent in place of a profile.
static bool is_http_error(struct record record, pp_text_lines later) {
    const pp_decimal *count = &record.counts[AFTER];
    if (count->is_negative || count->whole < 400 || count->whole > 599 ||
        pp_contains(record.body, PP_STR(";")))
        return false;
    while (next_record(&later, &record))
        if (record.has_count)
            return false;
    return true;
}

static bool is_folded(pp_str data) {
    pp_text_lines lines = {.rest = data};
    struct record first;
    return next_record(&lines, &first) && first.has_count && !memchr(data.at, '\0', data.len) &&
           !is_http_error(first, lines);
}

const pp_format pp_folded_format = {"folded", is_folded, read_folded};
