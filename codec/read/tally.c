#include "read/tally.h"

#include "model/types.h"
#include "read/scan.h"

void pp_tally_sample(pp_tally *tally, size_t line, const pp_indexes *stack,
                     const pp_sum values[PP_TALLY_TYPES]) {
    pp_builder *builder = tally->builder;
    int64_t narrowed[PP_TALLY_TYPES];
    bool has_value = false;
    for (uint32_t type = 0; type < builder->profile->types.len && pp_ok(builder->ctx); type++) {
        tally->totals[type] += values[type] < 0 ? -values[type] : values[type];
        if (tally->totals[type] > INT64_MAX)
            pp_fail_at(builder->ctx, PP_OVERFLOW, line,
                       "integer overflow: the total of '%s' does not fit 64 bits",
                       pp_excerpt(pp_type_name(builder->profile, type)).text);
        narrowed[type] = (int64_t)values[type];
        has_value |= values[type] != 0;
    }
    if (has_value)
        pp_add_sample(builder,
                      &(pp_sample){.stack = stack->at, .depth = stack->len, .values = narrowed});
}

int64_t pp_set_tick(pp_builder *builder, size_t line, int64_t count, int64_t unit_nanos) {
    int64_t nanos;
    if (__builtin_mul_overflow(count, unit_nanos, &nanos))
        pp_fail_at(builder->ctx, PP_OVERFLOW, line, "integer overflow: %s",
                   "the tick interval in nanoseconds does not fit 64 bits");
    pp_header *header = &builder->profile->header;
    if (!header->period_type.type) {
        header->period_type = pp_value_type_of(builder, "time", "nanoseconds");
        header->period = nanos;
    }
    return nanos;
}
