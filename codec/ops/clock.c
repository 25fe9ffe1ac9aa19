#include "ops/clock.h"

#include "model/units.h"

bool pp_read_time(pp_clock *clock, size_t sample, pp_sum *nanos) {
    const pp_profile *profile = clock->labels->profile;
    pp_label_list labels = pp_labels_of(profile, sample);
    for (size_t i = 0; i < labels.len; i++) {
        if (pp_label_key(clock->labels, &labels.at[i]) != clock->key ||
            !pp_label_is_number(clock->labels, &labels.at[i]))
            continue;
        pp_label label = pp_label_at(labels, i);
        if (label.num_unit != clock->unit) {
            int64_t size = (int64_t)pp_unit_nanoseconds(pp_string_at(profile, label.num_unit));
            clock->unit = label.num_unit;
            clock->unit_nanos = size > 0 ? size : 1;
        }
        *nanos = (pp_sum)label.num * clock->unit_nanos;
        return true;
    }
    return false;
}

pp_time_span pp_time_span_of(pp_context *ctx, pp_clock *clock) {
    pp_time_span span = {PP_NEVER, -PP_NEVER};
    size_t samples = clock->key == PP_NONE ? 0 : clock->labels->profile->sample_count;
    pp_sum time;
    for (size_t i = 0; i < samples && pp_proceed(ctx, 8); i++) {
        if (pp_read_time(clock, i, &time)) {
            span.first = time < span.first ? time : span.first;
            span.last = time > span.last ? time : span.last;
        }
    }
    return span;
}
