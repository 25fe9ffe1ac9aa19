#include "ops/clock.h"

#include "model/units.h"

// Finds the first label of a set that is a time, or returns NULL.
static const pp_label *time_label(const pp_labels *labels, uint32_t key, pp_label_list set) {
    for (const pp_label *label = set.at; label < set.at + set.len; label++)
        if (pp_label_key(labels, label) == key && pp_label_is_number(labels, label))
            return label;
    return NULL;
}

bool pp_clock_init(pp_pool *pool, const pp_labels *labels, pp_clock *clock) {
    const pp_profile *profile = labels->profile;
    size_t sets = profile->label_starts.len - 1;
    uint32_t key = pp_names_find(&labels->keys, PP_TIME_KEY);
    *clock = (pp_clock){profile, pp_alloc_zeroed(pool, sets, sizeof *clock->dials)};
    pp_string unit = 0;
    int64_t unit_nanos = 0;
    for (uint32_t set = 0; set < sets && key != PP_NONE && pp_proceed(pool->ctx, 8); set++) {
        const pp_label *label = time_label(labels, key, pp_label_set_at(profile, set, 0));
        if (!label)
            continue;
        if (label->num_unit != unit) {
            unit = label->num_unit;
            unit_nanos = (int64_t)pp_unit_nanoseconds(pp_string_at(profile, unit));
        }
        clock->dials[set] = (struct pp_dial){label, unit_nanos > 0 ? unit_nanos : 1};
    }
    return pp_ok(pool->ctx);
}

pp_time_span pp_time_span_of(pp_pool *pool, const pp_labels *labels) {
    pp_time_span span = {PP_NEVER, -PP_NEVER};
    pp_clock clock;
    if (!pp_clock_init(pool, labels, &clock))
        return span;
    pp_sum time;
    for (size_t i = 0; i < clock.profile->labels_of.len; i++) {
        if (pp_read_time(&clock, i, &time)) {
            span.first = time < span.first ? time : span.first;
            span.last = time > span.last ? time : span.last;
        }
    }
    pp_release(pool, clock.dials);
    return span;
}
