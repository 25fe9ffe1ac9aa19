// between: the option that chooses samples by their time.
#include "ops/clock.h"
#include "ops/filter/step.h"
#include "parse/decimal.h"

static bool parse_seconds(pp_str text, pp_sum *nanos) {
    pp_decimal seconds;
    if (!pp_parse_decimal(text, &seconds))
        return text.len == 0;
    *nanos = pp_scaled_magnitude(&seconds, PP_MAX_PLACES) * (seconds.is_negative ? -1 : 1);
    return true;
}

// The times count from the original's first, so that a range means the same after any other option.
static pp_sum first_time(const pp_step *step) {
    pp_context *ctx = step->editor->builder.ctx;
    pp_labels labels;
    if (pp_labels_init(step->editor->pool, step->original, &labels) && !step->may_lack_labels)
        pp_label_key_named(ctx, &labels, PP_TIME_KEY);
    pp_sum first = pp_time_span_of(step->editor->pool, &labels).first;
    if (first == PP_NEVER && !step->may_lack_labels)
        pp_fail(ctx, PP_BAD_ARGUMENT, "between needs times, but the label 'timestamp' is text");
    return first;
}

void pp_filter_between(const pp_step *step) {
    pp_editor *editor = step->editor;
    pp_context *ctx = editor->builder.ctx;
    if (pp_equal(step->argument, PP_STR(","))) // With neither end, the option is off.
        return;
    pp_str end = step->argument;
    pp_str start = pp_split(&end, ',');
    pp_sum from = -PP_NEVER;
    pp_sum to = PP_NEVER;
    if (start.len == step->argument.len || !parse_seconds(start, &from) ||
        !parse_seconds(end, &to) || from > to)
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "write the option as 'between=FROM,TO', in seconds and the earlier first, such as "
                "'between=1.5,3'; not '%s'",
                pp_excerpt(step->argument).text);
    if (step->window)
        *step->window = pp_overlap(*step->window, (pp_time_span){from, to - 1});
    pp_sum first = first_time(step);
    pp_labels labels;
    pp_labels_init(editor->pool, editor->draft, &labels);
    pp_clock clock;
    if (!pp_clock_init(editor->pool, &labels, &clock))
        return;
    pp_time_span kept = {first + from, first + to - 1};
    pp_sum time;
    for (size_t i = 0; i < editor->draft->sample_count; i++)
        editor->is_removed[i] |= !pp_read_time(&clock, i, &time) || !pp_is_within(kept, time);
}
