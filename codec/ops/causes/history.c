#include "ops/causes/history.h"

#include <math.h>

#include "ops/report_names.h"
#include "ops/stack_sums.h"

struct entry {
    uint32_t stack;
    int64_t value;
};

struct pp_digest {
    pp_str unit;
    uint64_t tick;
    pp_report_names names;
    pp_indexes frames;  // These are the names in each of the profile's stacks, root first.
    pp_indexes starts;  // Stack n runs from start n up to start n + 1.
    double *heap_ticks; // It goes by stack, and is NULL unless the profile is of a sampled heap.
    PP_VEC(struct entry) entries;
    PP_VEC(pp_member) runs; // Each ends before one of the entries.
};

static void list_stacks(pp_pool *pool, const pp_frames *frames, pp_digest *digest) {
    size_t stacks = pp_stack_count(frames->profile);
    if (!pp_reserve(pool, &digest->frames, (size_t)pp_frames_total(frames)) ||
        !pp_extend_with(pool, &digest->starts, stacks + 1, 0))
        return;
    uint32_t *next = digest->frames.at;
    for (uint32_t stack = 0; stack < stacks && pp_proceed(pool->ctx, 16); stack++) {
        pp_locations shown = pp_shown_stack(frames, stack);
        for (size_t i = shown.depth; i-- > 0;) {
            const uint32_t *start = &frames->starts[shown.at[i]];
            for (uint32_t frame = start[1]; frame-- > start[0];)
                *next++ = frames->at[frame].name;
        }
        digest->starts.at[stack + 1] = (uint32_t)(next - digest->frames.at);
    }
}

static void list_run(pp_pool *pool, const pp_stack_sums *sums, int64_t time_nanos,
                     pp_digest *digest) {
    if (!pp_reserve(pool, &digest->entries, sums->count))
        return;
    for (size_t i = 0; i < sums->count; i++)
        if (pp_stack_sum(sums, i) != 0)
            digest->entries.at[digest->entries.len++] =
                (struct entry){pp_summed_stack(sums, i), pp_stack_sum(sums, i)};
    pp_push(pool, &digest->runs, (pp_member){digest->entries.len, time_nanos});
}

static void list_members(pp_pool *pool, const pp_profile *profile, uint32_t type,
                         pp_digest *digest) {
    pp_stack_sums sums = {0};
    pp_reserve(pool, &digest->entries, profile->sample_count);
    for (size_t i = 0, first = 0; i < profile->members.len && pp_ok(pool->ctx); i++) {
        pp_member member = profile->members.at[i];
        pp_sum_range_by_stack(pool, profile, type, first, member.end, &sums);
        list_run(pool, &sums, member.time_nanos, digest);
        first = member.end;
    }
}

static bool is_in_bytes(const pp_profile *profile, uint32_t type) {
    return type < profile->types.len && pp_equal(pp_type_unit(profile, type), PP_STR("bytes"));
}

// A heap profiler takes a sample about once in a period of so many bytes. Each count of objects is
// followed by the type that has their bytes.
static double *find_heap_ticks(pp_pool *pool, const pp_profile *profile, uint32_t type) {
    uint32_t bytes_type = is_in_bytes(profile, type) ? type : type + 1;
    if (!pp_equal(pp_string_at(profile, profile->header.period_type.unit), PP_STR("bytes")) ||
        !is_in_bytes(profile, bytes_type))
        return NULL;
    double *ticks = pp_alloc_zeroed(pool, pp_stack_count(profile), sizeof *ticks);
    for (size_t i = 0; ticks && i < profile->sample_count; i++) {
        double bytes = (double)pp_value_at(profile, i, bytes_type);
        double per_byte = bytes > 0 ? (double)pp_value_at(profile, i, type) / bytes : 0;
        double *tick = &ticks[pp_stack_number(profile, i)];
        *tick = fmax(*tick, (double)profile->header.period * per_byte);
    }
    return ticks;
}

static pp_digest *digest_without_runs(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    const pp_profile *profile = frames->profile;
    pp_digest *digest = pp_alloc(pool, 1, sizeof *digest);
    if (!digest)
        return NULL;
    *digest =
        (pp_digest){pp_copy(pool, pp_type_unit(profile, type)), pp_type_divisor(profile, type),
                    .heap_ticks = find_heap_ticks(pool, profile, type)};
    pp_report_names_init(pool, &frames->names, &digest->names);
    list_stacks(pool, frames, digest);
    return pp_ok(pool->ctx) ? digest : NULL;
}

pp_digest *pp_make_digest(pp_pool *pool, const pp_frames *frames, uint32_t type) {
    const pp_profile *profile = frames->profile;
    pp_digest *digest = digest_without_runs(pool, frames, type);
    if (digest && profile->members.len > 0) {
        list_members(pool, profile, type, digest);
    } else if (digest) {
        pp_stack_sums sums = pp_sum_by_stack(pool, profile, type);
        list_run(pool, &sums, profile->header.time_nanos, digest);
    }
    return pp_ok(pool->ctx) ? digest : NULL;
}

// One digest on its way into the history, as one run or several.
struct import {
    pp_history *history;
    const pp_digest *digest;
    uint32_t *names;  // These take the digest's numbers to the history's.
    pp_stack *stacks; // Each is PP_NONE until it is needed.
};

static bool begin_import(struct import *import) {
    pp_history *history = import->history;
    const pp_digest *digest = import->digest;
    pp_add_run_unit(history->pool, &history->unit, digest->unit, digest->tick);
    int64_t factor = history->unit.range.factors.first;
    for (size_t i = 0; factor > 1 && i < history->runs.len; i++)
        history->runs.at[i].factor *= (double)factor;
    import->names = pp_join_names(&history->names, &digest->names);
    import->stacks = pp_alloc_none(history->pool, digest->starts.len);
    return pp_ok(history->pool->ctx);
}

static void end_import(const struct import *import) {
    pp_release(import->history->pool, import->names);
    pp_release(import->history->pool, import->stacks);
}

static pp_stack import_stack(const struct import *import, uint32_t number) {
    pp_history *history = import->history;
    const pp_digest *digest = import->digest;
    pp_stack stack = PP_EMPTY_STACK;
    for (uint32_t i = digest->starts.at[number]; i < digest->starts.at[number + 1]; i++)
        stack = pp_push_frame(&history->stacks, stack, import->names[digest->frames.at[i]]);
    if (digest->heap_ticks && pp_extend_zeroed(history->pool, &history->heap_ticks, stack + 1))
        history->heap_ticks.at[stack] =
            fmax(history->heap_ticks.at[stack], digest->heap_ticks[number]);
    return stack;
}

// The search walks each run's stacks, so a small file with many labels could ask for hours of work.
// That is held to one frame for each byte of max_bytes.
static void import_run(const struct import *import, size_t number, pp_run_name name) {
    pp_history *history = import->history;
    pp_pool *pool = history->pool;
    const pp_digest *digest = import->digest;
    size_t first = number > 0 ? digest->runs.at[number - 1].end : 0;
    size_t count = digest->runs.at[number].end - first;
    name.source = pp_repair(pool, pp_copy(pool, name.source));
    pp_past_run run = {name, digest->runs.at[number].time_nanos, count,
                       .factor = (double)history->unit.range.factors.second};
    run.stacks = pp_alloc(pool, count, sizeof *run.stacks);
    run.values = pp_alloc(pool, count, sizeof *run.values);
    for (size_t i = 0; i < count && pp_proceed(pool->ctx, 1); i++) {
        struct entry entry = digest->entries.at[first + i];
        if (entry.value < 0)
            pp_fail(pool->ctx, PP_BAD_ARGUMENT,
                    "it has negative values, and only whole runs have shares; give the profiles "
                    "themselves, not their differences");
        if (import->stacks[entry.stack] == PP_NONE)
            import->stacks[entry.stack] = import_stack(import, entry.stack);
        run.stacks[i] = import->stacks[entry.stack];
        run.values[i] = (double)entry.value;
        history->frames += digest->starts.at[entry.stack + 1] - digest->starts.at[entry.stack];
    }
    if (history->frames > pool->ctx->max_bytes)
        pp_too_large(pool->ctx, "the stacks of the runs");
    pp_push(pool, &history->runs, run);
}

size_t pp_add_digest(pp_history *history, const pp_run_name *names, const pp_digest *digest) {
    struct import import = {history, .digest = digest};
    size_t last = 0;
    begin_import(&import);
    for (size_t i = 0; i < digest->runs.len && pp_ok(history->pool->ctx); last = i++)
        import_run(&import, i, names[i]);
    end_import(&import);
    return last;
}

static void import_groups(pp_pool *scratch, pp_history *history, const pp_frames *frames,
                          uint32_t type) {
    pp_labelled_runs runs;
    if (!pp_find_labelled_runs(scratch, frames->profile, type, &runs))
        return;
    pp_digest *digest = digest_without_runs(scratch, frames, type);
    struct import import = {history, .digest = digest};
    if (!digest || !begin_import(&import))
        return;
    pp_stack_sums sums = {0};
    for (size_t i = 0; i < runs.groups.len && pp_ok(scratch->ctx); i++) {
        const pp_group *group = &runs.groups.at[runs.order[i]];
        pp_sum_listed_by_stack(scratch, frames->profile, type, runs.samples + group->first,
                               group->count, &sums);
        digest->entries.len = digest->runs.len = 0;
        list_run(scratch, &sums, 0, digest);
        pp_str label = pp_run_label(scratch, group);
        if (pp_ok(scratch->ctx))
            import_run(&import, 0, (pp_run_name){label, i});
    }
    end_import(&import);
}

void pp_add_labelled_digests(pp_history *history, const pp_frames *frames, uint32_t type) {
    pp_pool scratch = pp_pool_for(history->pool->ctx, "the report");
    if (pp_has_labelled_runs(&scratch, frames->profile))
        import_groups(&scratch, history, frames, type);
    pp_pool_free(&scratch);
}

void pp_order_runs(pp_history *history, size_t first) {
    pp_past_run *runs = history->runs.at + first;
    size_t count = history->runs.len - first;
    pp_run_place *places = pp_alloc(history->pool, count, sizeof *places);
    for (size_t i = 0; places && i < count; i++)
        places[i] = (pp_run_place){runs[i].name.position, runs[i].time_nanos};
    const uint32_t *order = places ? pp_run_order(history->pool, places, count) : NULL;
    pp_past_run *given = pp_alloc(history->pool, count, sizeof *given);
    if (!order || !given)
        return;
    memcpy(given, runs, count * sizeof *given);
    for (size_t i = 0; i < count; i++)
        runs[i] = given[order[i]];
}
