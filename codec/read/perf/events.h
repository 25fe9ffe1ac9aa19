// The events of a perf.data, and the layout that each gives to its records.
#ifndef PP_READ_PERF_EVENTS_H
#define PP_READ_PERF_EVENTS_H

#include "base/index.h"
#include "parse/bytes.h"

// The bits of `sample_type`: which fields a sample has.
enum {
    PP_PERF_IP = 1 << 0,
    PP_PERF_TID = 1 << 1,
    PP_PERF_TIME = 1 << 2,
    PP_PERF_ADDR = 1 << 3,
    PP_PERF_READ = 1 << 4,
    PP_PERF_CALLCHAIN = 1 << 5,
    PP_PERF_ID = 1 << 6,
    PP_PERF_CPU = 1 << 7,
    PP_PERF_PERIOD = 1 << 8,
    PP_PERF_STREAM_ID = 1 << 9,
    PP_PERF_RAW = 1 << 10,
    PP_PERF_BRANCHES = 1 << 11,
    PP_PERF_REGISTERS = 1 << 12,
    PP_PERF_STACK = 1 << 13,
    PP_PERF_IDENTIFIER = 1 << 16,
};

// What matters of a perf_event_attr.
typedef struct {
    pp_str name; // empty if the file has none
    uint32_t kind;
    uint64_t config, period, fields, read_format, branch_format, register_mask;
    bool is_inherited; // by the threads that a thread starts
    bool has_trailers; // records other than samples end in some of a sample's fields
} pp_perf_event;

// Start with `ids` alone, whose keys are one word.
typedef struct {
    pp_perf_event *at;
    size_t len, cap;
    pp_keys ids;
    pp_indexes owners; // the event of each id
} pp_perf_events;

// The fields that a sample lacks are 0 or empty, except for the period.
typedef struct {
    uint64_t ip, time, period;
    int32_t pid, tid;
    uint32_t cpu;
    pp_str counters; // for pp_take_perf_counter()
    pp_str chain;    // 8 bytes for each address
    bool is_64_bit;
    pp_str registers; // 8 bytes for each bit of the event's mask
    pp_str stack;     // a copy, from the stack pointer up
    bool is_stack_cut;
} pp_perf_sample;

// Adds the event that `attr` describes, with all the ids in `ids`.
void pp_add_perf_event(pp_perf_events *events, pp_bytes attr, pp_bytes ids);

// The name in the file, or else one that is made in `pool`.
pp_str pp_perf_event_name(pp_pool *pool, const pp_perf_event *event);

// An event that only serves to record mappings and threads.
bool pp_is_dummy_event(const pp_perf_event *event);

// Whether the callers in user code are recorded as branches, by --call-graph lbr.
bool pp_has_branch_callers(const pp_perf_event *event);

// The event with this id, or PP_NONE.
uint32_t pp_event_with_id(const pp_perf_events *events, uint64_t id);

// The rest take what follows a record's header, and need at least one event.

// PP_NONE if the sample's id is unknown.
uint32_t pp_event_of_sample(const pp_perf_events *events, pp_bytes body);

// 0 if the record has none.
uint64_t pp_time_of_record(const pp_perf_events *events, pp_bytes body, bool is_sample);

void pp_take_perf_sample(pp_bytes *body, const pp_perf_event *event, pp_perf_sample *sample);

// Removes the first of a sample's counters. False if there is none.
bool pp_take_perf_counter(const pp_perf_event *event, pp_str *counters, uint64_t *id,
                          uint64_t *value);

#endif
