#include "read/jfr/settings.h"

#include "parse/decimal.h"

enum { MILLISECOND = 1000000 };

// The values of PP_JFR_EVENT.
enum { OTHER_EVENT, CPU_CLOCK, WALL_CLOCK };

static int64_t clock_named(pp_str event) {
    static const char *const cpu_clocks[] = {"cpu", "itimer", "ctimer", "cpu-clock"};
    for (size_t i = 0; i < PP_COUNT(cpu_clocks); i++)
        if (pp_equal(event, pp_cstr(cpu_clocks[i])))
            return CPU_CLOCK;
    return pp_equal(event, PP_STR("wall")) ? WALL_CLOCK : OTHER_EVENT;
}

// Such as "20 ms".
static bool parse_period(pp_str text, int64_t *nanos) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t count;
    if (!pp_take_unsigned(&text, 10, &count))
        return false;
    pp_take_prefix(&text, PP_STR(" "));
    uint64_t unit = 1;
    for (size_t i = 0; i < PP_COUNT(units); i++, unit *= 1000)
        if (pp_equal(text, pp_cstr(units[i])))
            return !__builtin_mul_overflow(count, unit, nanos);
    return false;
}

// 0 stands for the default.
static int64_t parse_interval(pp_str text) {
    int64_t nanos;
    return pp_take_integer(&text, &nanos) && text.len == 0 && nanos > 0 ? nanos : 0;
}

static void set(struct pp_jfr_setting *setting, int64_t time, int64_t value) {
    if (!setting->is_set || time >= setting->since)
        *setting = (struct pp_jfr_setting){true, time, value};
}

void pp_jfr_apply_setting(pp_jfr_settings *settings, const pp_jfr_chunk *chunk,
                          const pp_jfr_object *event) {
    uint32_t type = pp_jfr_find_type(&chunk->types, (uint64_t)pp_jfr_integer(event, PP_JFR_ID));
    pp_str about = type == PP_NONE ? PP_STR("") : chunk->types.at[type].name;
    bool is_about_samples = pp_equal(about, PP_STR("jdk.ExecutionSample"));
    if (!is_about_samples && !pp_equal(about, PP_STR("jdk.ActiveRecording")))
        return;
    pp_str name = pp_jfr_text(chunk, event, PP_JFR_NAME);
    pp_str value = pp_jfr_text(chunk, event, PP_JFR_VALUE);
    int64_t time = pp_jfr_integer(event, PP_JFR_START_TIME);
    int64_t period;
    if (!is_about_samples && pp_equal(name, PP_STR("event")))
        set(&settings->of[PP_JFR_EVENT], time, clock_named(value));
    else if (is_about_samples && pp_equal(name, PP_STR("period")) && parse_period(value, &period))
        set(&settings->of[PP_JFR_PERIOD], time, period);
    else if (is_about_samples && pp_equal(name, PP_STR("interval")))
        set(&settings->of[PP_JFR_INTERVAL], time, parse_interval(value));
    else if (is_about_samples && pp_equal(name, PP_STR("wall")))
        set(&settings->of[PP_JFR_WALL], time, parse_interval(value));
}

int64_t pp_jfr_cpu_interval(const pp_jfr_settings *settings) {
    int64_t interval = settings->of[PP_JFR_INTERVAL].value;
    if (settings->of[PP_JFR_PERIOD].is_set)
        return settings->of[PP_JFR_PERIOD].value;
    if (settings->of[PP_JFR_EVENT].value != CPU_CLOCK)
        return -1;
    return interval ? interval : INT64_C(10) * MILLISECOND;
}

int64_t pp_jfr_wall_interval(const pp_jfr_settings *settings) {
    int64_t interval = settings->of[PP_JFR_WALL].value;
    if (!interval && settings->of[PP_JFR_EVENT].value == WALL_CLOCK)
        interval = settings->of[PP_JFR_INTERVAL].value;
    return interval ? interval : INT64_C(50) * MILLISECOND;
}

// Where both clocks run, only the wall clock notes what state a thread is in.
bool pp_jfr_is_wall_sample(const pp_jfr_settings *settings, const pp_jfr_chunk *chunk,
                           const pp_jfr_object *event) {
    return settings->of[PP_JFR_EVENT].value == WALL_CLOCK ||
           (settings->of[PP_JFR_WALL].is_set &&
            !pp_equal(pp_jfr_name(chunk, pp_jfr_get(event, PP_JFR_STATE)),
                      PP_STR("STATE_DEFAULT")));
}
