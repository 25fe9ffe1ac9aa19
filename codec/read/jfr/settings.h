// How much time a sample stands for. The samples do not say; jdk.ActiveSetting events do.
#ifndef PP_READ_JFR_SETTINGS_H
#define PP_READ_JFR_SETTINGS_H

#include "read/jfr/chunk.h"

// The JDK writes only the first, and async-profiler the others.
enum { PP_JFR_PERIOD, PP_JFR_EVENT, PP_JFR_INTERVAL, PP_JFR_WALL, PP_JFR_SETTINGS };

// Empty when zeroed.
typedef struct {
    struct pp_jfr_setting {
        bool is_set;
        int64_t since, value;
    } of[PP_JFR_SETTINGS];
} pp_jfr_settings;

// Takes in one jdk.ActiveSetting event, unless a later one has been.
void pp_jfr_apply_setting(pp_jfr_settings *settings, const pp_jfr_chunk *chunk,
                          const pp_jfr_object *event);

// In nanoseconds. The first is negative if it is unknown, as when cache misses were sampled.
int64_t pp_jfr_cpu_interval(const pp_jfr_settings *settings);
int64_t pp_jfr_wall_interval(const pp_jfr_settings *settings);

// Whether a jdk.ExecutionSample was taken by the wall clock.
bool pp_jfr_is_wall_sample(const pp_jfr_settings *settings, const pp_jfr_chunk *chunk,
                           const pp_jfr_object *event);

#endif
