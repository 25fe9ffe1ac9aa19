#include "ops/merge.h"

#include "base/ranking.h"
#include "model/system_names.h"
#include "model/types.h"
#include "model/units.h"
#include "ops/import.h"

// Past this many, a fleet's warnings would only use up memory.
enum { MAX_WARNINGS = 100 };

struct pp_merged_type {
    uint32_t source; // its position in the profile at hand; PP_NONE once a profile has lacked it
    int64_t factor;  // takes that profile's values to the sum's unit
    uint64_t remainder;
};

bool pp_merge_init(pp_merge *merge, pp_context *ctx) {
    *merge = (pp_merge){.binaries = pp_keys_in(&merge->builder.scratch, 3),
                        .comments = pp_keys_in(&merge->builder.scratch, 1),
                        .unsafe_functions = pp_keys_in(&merge->builder.scratch, 1)};
    return pp_builder_init(&merge->builder, ctx);
}

static void start_with(pp_merge *merge, pp_importer *importer) {
    const pp_profile *first = importer->from;
    pp_profile *sum = merge->builder.profile;
    merge->types = pp_alloc(&merge->builder.scratch, first->types.len, sizeof *merge->types);
    for (uint32_t i = 0; i < first->types.len && pp_ok(merge->builder.ctx); i++) {
        pp_add_type(&merge->builder, pp_import_value_type(importer, first->types.at[i]));
        merge->types[i] = (struct pp_merged_type){i, 1, PP_FIRST_REMAINDER};
    }
    sum->format = first->format;
    sum->header.drop_frames = pp_import_string(importer, first->header.drop_frames);
    sum->header.keep_frames = pp_import_string(importer, first->header.keep_frames);
}

// Pairs the sum's types with the profile's by name, and those of one name in order.
static void pair_types(pp_merge *merge, pp_importer *importer) {
    const pp_profile *from = importer->from;
    const pp_profile *sum = merge->builder.profile;
    pp_keys names = pp_keys_in(&importer->pool, 1);
    uint32_t *first_unpaired = pp_alloc_none(&importer->pool, from->types.len); // by name
    uint32_t *next_namesake = pp_alloc_none(&importer->pool, from->types.len);
    for (uint32_t i = (uint32_t)from->types.len; i-- > 0;) {
        uint64_t name = pp_import_string(importer, from->types.at[i].type);
        uint32_t number = pp_keys_add(&names, &name);
        if (!pp_ok(merge->builder.ctx))
            return;
        next_namesake[i] = first_unpaired[number];
        first_unpaired[number] = i;
    }
    for (size_t i = 0; i < sum->types.len; i++) {
        uint32_t number = pp_keys_find(&names, (uint64_t[]){sum->types.at[i].type});
        uint32_t *source = &merge->types[i].source;
        *source = *source == PP_NONE || number == PP_NONE ? PP_NONE : first_unpaired[number];
        if (*source != PP_NONE)
            first_unpaired[number] = next_namesake[*source];
    }
}

// Takes what has been summed so far to a finer unit.
static void refine_unit(pp_merge *merge, uint32_t type, pp_string unit, int64_t factor) {
    pp_profile *sum = merge->builder.profile;
    sum->types.at[type].unit = unit;
    merge->types[type].remainder = PP_FIRST_REMAINDER;
    if (merge->builder.wraps.len > 0) // a sum that has left 64 bits cannot be multiplied
        pp_convert(merge->builder.ctx, INT64_MAX, factor);
    for (size_t i = 0; i < sum->sample_count; i++) {
        int64_t *value = &sum->values.at[i * sum->types.len + type];
        *value = pp_convert(merge->builder.ctx, *value, factor);
    }
}

static void settle_unit(pp_merge *merge, pp_importer *importer, uint32_t type) {
    const pp_profile *sum = merge->builder.profile;
    uint32_t source = merge->types[type].source;
    pp_str unit = pp_type_unit(importer->from, source);
    pp_factors factors;
    if (!pp_common_unit(pp_type_unit(sum, type), unit, &factors))
        pp_fail(merge->builder.ctx, PP_BAD_ARGUMENT,
                "cannot merge: the unit of sample type '%s' is '%s' here, but '%s' in the "
                "profiles before it",
                pp_excerpt(pp_type_name(sum, type)).text, pp_excerpt(unit).text,
                pp_excerpt(pp_type_unit(sum, type)).text);
    else if (factors.first > 1)
        refine_unit(merge, type, pp_add_string(&merge->builder, unit), factors.first);
    merge->types[type].factor = factors.second;
}

static void settle_types(pp_merge *merge, pp_importer *importer) {
    pp_context *ctx = merge->builder.ctx;
    const pp_profile *from = importer->from;
    const pp_profile *sum = merge->builder.profile;
    bool any_in_common = sum->types.len == 0 && from->types.len == 0;
    for (uint32_t i = 0; i < sum->types.len && pp_ok(ctx); i++) {
        if (merge->types[i].source != PP_NONE) {
            any_in_common = true;
            settle_unit(merge, importer, i);
        }
    }
    if (!any_in_common)
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "cannot merge: no sample type is common to all; this profile has %s, and the first "
                "has %s",
                pp_list_types(from).text, pp_list_types(sum).text);
}

static void merge_period(pp_merge *merge, pp_value_type type, int64_t period) {
    pp_context *ctx = merge->builder.ctx;
    pp_profile *sum = merge->builder.profile;
    pp_value_type *kept = &sum->header.period_type;
    pp_factors factors = {1, 1};
    if (!kept->type && !kept->unit)
        *kept = type;
    else if ((type.type || type.unit) &&
             (type.type != kept->type || !pp_common_unit(pp_string_at(sum, kept->unit),
                                                         pp_string_at(sum, type.unit), &factors)))
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "cannot merge: the period type is %s/%s here, but %s/%s in the profiles before it",
                pp_excerpt(pp_string_at(sum, type.type)).text,
                pp_excerpt(pp_string_at(sum, type.unit)).text,
                pp_excerpt(pp_string_at(sum, kept->type)).text,
                pp_excerpt(pp_string_at(sum, kept->unit)).text);
    if (factors.first > 1)
        kept->unit = type.unit;
    int64_t before = pp_convert(ctx, sum->header.period, factors.first);
    period = pp_convert(ctx, period, factors.second);
    sum->header.period = !before || period > before ? period : before;
}

static void merge_header(pp_merge *merge, pp_importer *importer) {
    const pp_header *added = &importer->from->header;
    pp_header *sum = &merge->builder.profile->header;
    merge_period(merge, pp_import_value_type(importer, added->period_type), added->period);
    if (added->time_nanos && (!sum->time_nanos || added->time_nanos < sum->time_nanos))
        sum->time_nanos = added->time_nanos;
    if (__builtin_add_overflow(sum->duration_nanos, added->duration_nanos, &sum->duration_nanos))
        pp_fail(merge->builder.ctx, PP_OVERFLOW,
                "integer overflow: the sum of durations does not fit 64 bits");
    if (!sum->default_sample_type)
        sum->default_sample_type = pp_import_string(importer, added->default_sample_type);
    if (!sum->doc_url)
        sum->doc_url = pp_import_string(importer, added->doc_url);
}

static void merge_notes(pp_merge *merge, pp_importer *importer, const char *name) {
    const pp_profile *from = importer->from;
    pp_profile *sum = merge->builder.profile;
    if (strcmp(sum->format, from->format) != 0)
        sum->format = "pprof";
    for (size_t i = 0; i < from->comments.len; i++) {
        pp_string comment = pp_import_string(importer, from->comments.at[i]);
        if (pp_keys_add(&merge->comments, (uint64_t[]){comment}) == sum->comments.len)
            pp_push(&sum->pool, &sum->comments, comment);
    }
    for (size_t i = 0; i < from->warnings.len && sum->warnings.len <= MAX_WARNINGS; i++) {
        pp_str warning = from->warnings.at[i];
        if (sum->warnings.len == MAX_WARNINGS)
            pp_warn(&merge->builder, "further warnings are left out");
        else
            pp_warn(&merge->builder, "%s: %.*s", name, (int)warning.len, warning.at);
    }
}

static int compare_keys(const void *items, uint32_t a, uint32_t b) {
    const pp_label *labels = items;
    return PP_ORDER(labels[a].key, labels[b].key);
}

// The order of different keys does not tell samples apart; that of one key's values does.
static void sort_labels(pp_pool *pool, pp_label *labels, size_t count) {
    size_t sorted = 1;
    while (sorted < count && labels[sorted - 1].key <= labels[sorted].key)
        sorted++;
    if (sorted >= count)
        return;
    uint32_t *order = pp_sorted(pool, count, compare_keys, labels);
    pp_label *unsorted = pp_alloc(pool, count, sizeof *unsorted);
    if (!order || !unsorted)
        return;
    memcpy(unsorted, labels, count * sizeof *labels);
    for (size_t i = 0; i < count; i++)
        labels[i] = unsorted[order[i]];
    pp_release(pool, unsorted);
    pp_release(pool, order);
}

// Writes a sample's values as the sum takes them, and tells whether any is not 0.
static bool weigh_values(pp_merge *merge, const int64_t *from, pp_weight weight, int64_t *to) {
    pp_context *ctx = merge->builder.ctx;
    bool any = false;
    for (size_t t = 0; t < merge->builder.profile->types.len; t++) {
        struct pp_merged_type *type = &merge->types[t];
        int64_t value = type->source == PP_NONE ? 0 : from[type->source];
        if (type->factor > 1)
            value = pp_convert(ctx, value, type->factor);
        to[t] = pp_weigh(ctx, value, weight, &type->remainder);
        any |= to[t] != 0;
    }
    return any;
}

static void sum_batch(pp_importer *importer, pp_sample *samples, size_t count) {
    if (!pp_import_samples(importer, samples, count))
        return;
    for (size_t i = 0, first = 0; i < count; first += samples[i++].label_count)
        sort_labels(&importer->pool, importer->labels.at + first, samples[i].label_count);
    pp_sum_samples(importer->builder, samples, count);
}

static void merge_samples(pp_merge *merge, pp_importer *importer, pp_weight weight) {
    const pp_profile *from = importer->from;
    size_t types = merge->builder.profile->types.len;
    int64_t *values =
        pp_alloc(&importer->pool, pp_min(from->sample_count, PP_BATCH) * types, sizeof *values);
    pp_sample batch[PP_BATCH];
    size_t count = 0;
    for (size_t i = 0; i < from->sample_count && pp_proceed(merge->builder.ctx, types); i++) {
        batch[count] = pp_sample_at(from, i);
        int64_t *weighed = values + count * types;
        if (weigh_values(merge, batch[count].values, weight, weighed))
            batch[count++].values = weighed;
        if (count == PP_BATCH) {
            sum_batch(importer, batch, count);
            count = 0;
        }
    }
    sum_batch(importer, batch, count);
}

static void note_unsafe_functions(pp_merge *merge, pp_importer *importer) {
    const bool *is_unsafe = pp_unsafe_system_names(&importer->pool, importer->from);
    for (size_t i = 0; is_unsafe && i < importer->from->functions.len; i++)
        if (is_unsafe[i] && importer->functions[i] != PP_NONE)
            pp_keys_add(&merge->unsafe_functions, (uint64_t[]){importer->functions[i]});
}

// A sum of several formats counts as profile.proto, whose system names are exported as they are.
static void drop_unsafe_system_names(const pp_merge *merge) {
    pp_profile *sum = merge->builder.profile;
    if (pp_ok(merge->builder.ctx) && strcmp(sum->format, "pprof") == 0)
        for (size_t i = 0; i < merge->unsafe_functions.count; i++)
            sum->functions.at[*pp_key(&merge->unsafe_functions, i)].system_name = 0;
}

bool pp_merge_add(pp_merge *merge, const pp_profile *profile, pp_weight weight, const char *name) {
    pp_importer importer;
    if (!pp_importer_init(&importer, &merge->builder, profile))
        return false;
    importer.binaries = &merge->binaries;
    if (merge->profiles++ == 0)
        start_with(merge, &importer);
    else
        pair_types(merge, &importer);
    settle_types(merge, &importer);
    merge_header(merge, &importer);
    merge_notes(merge, &importer, name);
    pp_import_main_binary(&importer);
    merge_samples(merge, &importer, weight);
    note_unsafe_functions(merge, &importer);
    pp_importer_free(&importer);
    return pp_ok(merge->builder.ctx);
}

// Picks a sample's values of the `kept` types, and tells whether any is not 0.
static bool pick_values(const pp_profile *sum, size_t sample, const pp_indexes *kept,
                        int64_t *values) {
    bool any = false;
    for (size_t i = 0; i < kept->len; i++) {
        values[i] = pp_value_at(sum, sample, kept->at[i]);
        any |= values[i] != 0;
    }
    return any;
}

// A copy without the other types, the samples whose values are all 0, and what only they use.
static pp_profile *swept(pp_context *ctx, const pp_profile *sum, const pp_indexes *kept,
                         int64_t *values) {
    pp_builder builder;
    pp_importer importer;
    if (!pp_builder_init(&builder, ctx))
        return NULL;
    if (pp_importer_init(&importer, &builder, sum)) {
        pp_import_header(&importer);
        for (size_t i = 0; i < kept->len; i++)
            pp_add_type(&builder, pp_import_value_type(&importer, sum->types.at[kept->at[i]]));
        for (size_t i = 0; i < sum->sample_count && pp_ok(ctx); i++) {
            if (!pick_values(sum, i, kept, values))
                continue;
            pp_sample sample = pp_import_sample(&importer, pp_sample_at(sum, i));
            sample.values = values;
            pp_add_sample(&builder, &sample);
        }
        pp_importer_free(&importer);
    }
    return pp_builder_finish(&builder);
}

pp_profile *pp_merge_finish(pp_merge *merge) {
    pp_context *ctx = merge->builder.ctx;
    pp_pool scratch = pp_pool_for(ctx, "merging");
    size_t types = merge->builder.profile->types.len;
    int64_t *values = pp_alloc(&scratch, types, sizeof *values);
    pp_indexes kept = {0};
    for (uint32_t i = 0; i < types && pp_ok(ctx); i++)
        if (merge->types[i].source != PP_NONE)
            pp_push(&scratch, &kept, i);
    drop_unsafe_system_names(merge);
    pp_profile *sum = pp_builder_finish(&merge->builder);
    bool is_tidy = kept.len == types;
    for (size_t i = 0; sum && is_tidy && i < sum->sample_count; i++)
        is_tidy = pick_values(sum, i, &kept, values);
    if (sum && !is_tidy) {
        pp_profile *untidy = sum;
        sum = swept(ctx, untidy, &kept, values);
        pp_profile_free(untidy);
    }
    pp_pool_free(&scratch);
    return sum;
}
