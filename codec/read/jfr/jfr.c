// Which events count depends on the whole file, and an event may come before the constants and
// settings that it needs. So the file is surveyed first, and then each chunk is read in three
// passes: constants, settings, samples.
#include "read/jfr/jfr.h"

#include "read/jfr/naming.h"
#include "read/jfr/settings.h"

enum { NANOS_PER_SECOND = 1000000000 };

enum sample_type {
    SAMPLES,
    CPU,
    NATIVE_SAMPLES,
    WALL_SAMPLES,
    WALL,
    ALLOC_OBJECTS,
    ALLOC_SPACE,
    INUSE_OBJECTS,
    INUSE_SPACE,
    CONTENTIONS,
    DELAY,
    SAMPLE_TYPES
};

static const char *const sample_types[SAMPLE_TYPES][2] = {
    [SAMPLES] = {"samples", "count"},
    [CPU] = {"cpu", "nanoseconds"},
    [NATIVE_SAMPLES] = {"native_samples", "count"},
    [WALL_SAMPLES] = {"wall_samples", "count"},
    [WALL] = {"wall", "nanoseconds"},
    [ALLOC_OBJECTS] = {"alloc_objects", "count"},
    [ALLOC_SPACE] = {"alloc_space", "bytes"},
    [INUSE_OBJECTS] = {"inuse_objects", "count"},
    [INUSE_SPACE] = {"inuse_space", "bytes"},
    [CONTENTIONS] = {"contentions", "count"},
    [DELAY] = {"delay", "nanoseconds"},
};

// The kinds before SETTING are samples.
enum kind {
    EXECUTION,
    CPU_TIME,
    NATIVE_METHOD,
    WALL_CLOCK,
    ALLOCATION,
    IN_NEW_TLAB,
    OUTSIDE_TLAB,
    LIVE_OBJECT,
    MONITOR_ENTER,
    THREAD_PARK,
    SETTING,
    UNWANTED
};

static const struct {
    const char *name;
    pp_jfr_role class;
    const char *state;
} kinds[UNWANTED] = {
    [EXECUTION] = {.name = "jdk.ExecutionSample"},
    [CPU_TIME] = {.name = "jdk.CPUTimeSample"},
    [NATIVE_METHOD] = {.name = "jdk.NativeMethodSample"},
    [WALL_CLOCK] = {.name = "profiler.WallClockSample"},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", .class = PP_JFR_OBJECT_CLASS},
    [IN_NEW_TLAB] = {"jdk.ObjectAllocationInNewTLAB", .class = PP_JFR_OBJECT_CLASS},
    [OUTSIDE_TLAB] = {"jdk.ObjectAllocationOutsideTLAB", .class = PP_JFR_OBJECT_CLASS},
    [LIVE_OBJECT] = {"profiler.LiveObject", .class = PP_JFR_OBJECT_CLASS},
    [MONITOR_ENTER] = {"jdk.JavaMonitorEnter", PP_JFR_MONITOR_CLASS,
                       "STATE_BLOCKED_ON_MONITOR_ENTER"},
    [THREAD_PARK] = {"jdk.ThreadPark", PP_JFR_PARKED_CLASS, "STATE_PARKED"},
    [SETTING] = {.name = "jdk.ActiveSetting"},
};

struct reader {
    pp_builder *builder;
    pp_context *ctx;
    pp_recorder recorder;
    PP_VEC(pp_jfr_header) headers;
    bool occurs[UNWANTED + 1];
    size_t left_out[SETTING];
    bool lacks_cpu_interval;
    uint64_t allowance;
    pp_jfr_settings settings;
    // Of the chunk in hand.
    pp_pool pool;
    pp_jfr_chunk chunk;
    enum kind *kind_of; // by type
    pp_jfr_namer namer;
};

struct event {
    enum kind kind;
    uint32_t type;
    pp_jfr_record record;
    pp_jfr_object fields;
};

#define NO_EVENT ((struct event){.kind = UNWANTED, .record.type_id = PP_JFR_METADATA})

// Keeps the chunks that are whole.
static void find_chunks(struct reader *reader, pp_bytes file) {
    pp_header *profile = &reader->builder->profile->header;
    pp_sum duration = 0;
    size_t unfinished = 0;
    for (pp_jfr_header header; pp_starts_with(pp_skip(file.data, file.at), PP_JFR_MAGIC) &&
                               pp_proceed(reader->ctx, 64) && pp_jfr_take_header(&file, &header);) {
        if (reader->headers.len == 0 || header.start_nanos < profile->time_nanos)
            profile->time_nanos = header.start_nanos;
        duration += header.duration_nanos;
        if (!header.is_finished && unfinished++ == 0)
            pp_warn(
                reader->builder,
                "offset %zu: a chunk is unfinished, as when the JVM is killed or still runs; it "
                "was read up to its last flush",
                header.offset);
        pp_push(&reader->builder->scratch, &reader->headers, header);
    }
    profile->duration_nanos = (int64_t)duration;
    if (reader->headers.len == 0)
        pp_reject(&file, 0,
                  "the recording is incomplete: it was cut off, or the process was killed or still "
                  "runs");
    else if (duration != profile->duration_nanos)
        pp_reject(&file, 0, "the durations of the chunks do not fit 64 bits");
    else if (pp_remaining(&file) > 0)
        pp_warn(reader->builder, "offset %zu: the last %zu bytes are %s, and were ignored", file.at,
                pp_remaining(&file),
                pp_starts_with(pp_skip(file.data, file.at), PP_JFR_MAGIC) ? "an incomplete chunk"
                                                                          : "not a chunk");
}

static bool open_chunk(struct reader *reader, const pp_jfr_header *header) {
    const pp_jfr_types *types = &reader->chunk.types;
    pp_pool_free(&reader->pool);
    pp_jfr_open(&reader->chunk, &reader->pool, header);
    reader->chunk.allowance = &reader->allowance;
    reader->kind_of = pp_alloc(&reader->pool, types->ids.count, sizeof *reader->kind_of);
    for (size_t i = 0; i < types->ids.count && pp_proceed(reader->ctx, 16); i++) {
        enum kind kind = EXECUTION;
        while (kind < UNWANTED && !pp_equal(types->at[i].name, pp_cstr(kinds[kind].name)))
            kind++;
        reader->kind_of[i] = kind;
    }
    return pp_ok(reader->ctx);
}

// Any record, whose fields are not read yet. Events come in runs of one type, so `event` must be
// the previous one, or at first NO_EVENT.
static bool next_event(struct reader *reader, pp_bytes *records, struct event *event) {
    uint64_t previous_id = event->record.type_id;
    if (!pp_jfr_next_record(records, &event->record))
        return false;
    uint64_t id = event->record.type_id;
    if (id == previous_id)
        return true;
    event->type = id > PP_JFR_CHECKPOINT ? pp_jfr_find_type(&reader->chunk.types, id) : PP_NONE;
    event->kind = event->type == PP_NONE ? UNWANTED : reader->kind_of[event->type];
    return true;
}

static void read_fields(struct reader *reader, struct event *event) {
    pp_jfr_take_object(&reader->chunk, &event->record.content, event->type, &event->fields);
}

static void survey_chunk(struct reader *reader) {
    pp_bytes records = reader->chunk.header.records;
    for (struct event event = NO_EVENT; next_event(reader, &records, &event);)
        reader->occurs[event.kind] = true;
}

// A chunk without settings keeps the previous one's, since async-profiler writes them only once.
static void read_constants_and_settings(struct reader *reader) {
    pp_bytes records = reader->chunk.header.records;
    for (pp_jfr_record record; pp_jfr_next_record(&records, &record);)
        if (record.type_id == PP_JFR_CHECKPOINT)
            pp_jfr_read_checkpoint(&reader->chunk, &record.content);
    records = reader->chunk.header.records;
    size_t count = 0;
    for (struct event event = NO_EVENT; next_event(reader, &records, &event);) {
        if (event.kind != SETTING)
            continue;
        if (count++ == 0)
            reader->settings = (pp_jfr_settings){0};
        read_fields(reader, &event);
        pp_jfr_apply_setting(&reader->settings, &reader->chunk, &event.fields);
    }
}

static int64_t needed(struct event *event, pp_jfr_role role) {
    if (!pp_jfr_is_integer(pp_jfr_get(&event->fields, role)))
        pp_reject(&event->record.content, event->record.offset, "%s has no integer field '%s'",
                  kinds[event->kind].name, pp_jfr_role_names[role].at);
    return pp_jfr_integer(&event->fields, role);
}

static pp_sum nanos_of(const struct reader *reader, pp_sum ticks) {
    int64_t rate = reader->chunk.header.ticks_per_second;
    return rate == NANOS_PER_SECOND ? ticks : ticks * NANOS_PER_SECOND / rate;
}

static pp_sum since_start(const struct reader *reader, pp_sum ticks) {
    return nanos_of(reader, ticks - reader->chunk.header.start_ticks);
}

static uint32_t new_sample(struct reader *reader, struct event *event) {
    const pp_jfr_object *fields = &event->fields;
    pp_stack stack = pp_jfr_stack(&reader->namer, fields);
    pp_label_set labels =
        pp_jfr_labels(&reader->namer, fields, kinds[event->kind].class, kinds[event->kind].state);
    pp_sum time = 0;
    if (pp_jfr_is_integer(pp_jfr_get(fields, PP_JFR_START_TIME)))
        time = reader->chunk.header.start_nanos +
               since_start(reader, pp_jfr_integer(fields, PP_JFR_START_TIME));
    if (time != (int64_t)time)
        pp_reject(&event->record.content, event->record.offset,
                  "the time of an event does not fit 64 bits");
    return time ? pp_record_event(&reader->recorder, stack, labels, (int64_t)time)
                : pp_record_sample(&reader->recorder, stack, labels);
}

static void add(struct reader *reader, uint32_t sample, enum sample_type type, pp_sum value) {
    reader->recorder.types.at[type].is_omitted = false;
    pp_count(&reader->recorder, sample, type, value);
}

// Each type of amount follows the type that counts its events.
static void record_pair(struct reader *reader, struct event *event, enum sample_type amount_type,
                        int64_t count, pp_sum amount) {
    uint32_t sample = new_sample(reader, event);
    add(reader, sample, amount_type - 1, count);
    add(reader, sample, amount_type, amount);
}

static void record_cpu(struct reader *reader, struct event *event, pp_sum interval) {
    pp_header *header = &reader->builder->profile->header;
    reader->lacks_cpu_interval |= interval < 0;
    record_pair(reader, event, CPU, 1, interval < 0 ? 0 : interval);
    if (interval > 0 && !header->period) {
        header->period = (int64_t)interval;
        header->period_type = reader->recorder.types.at[CPU].type;
    }
}

static void record_wall(struct reader *reader, struct event *event, int64_t count) {
    record_pair(reader, event, WALL, count,
                (pp_sum)count * pp_jfr_wall_interval(&reader->settings));
}

static void record_event(struct reader *reader, struct event *event) {
    switch (event->kind) {
    case EXECUTION:
        if (pp_jfr_is_wall_sample(&reader->settings, &reader->chunk, &event->fields))
            record_wall(reader, event, 1);
        else if (reader->occurs[CPU_TIME])
            reader->left_out[EXECUTION]++;
        else
            record_cpu(reader, event, pp_jfr_cpu_interval(&reader->settings));
        break;
    case CPU_TIME:
        record_cpu(reader, event, nanos_of(reader, needed(event, PP_JFR_SAMPLING_PERIOD)));
        break;
    case NATIVE_METHOD:
        add(reader, new_sample(reader, event), NATIVE_SAMPLES, 1);
        break;
    case WALL_CLOCK:
        record_wall(reader, event, needed(event, PP_JFR_SAMPLES));
        break;
    case ALLOCATION:
        if (reader->occurs[IN_NEW_TLAB] || reader->occurs[OUTSIDE_TLAB])
            reader->left_out[ALLOCATION]++;
        else
            record_pair(reader, event, ALLOC_SPACE, 1, needed(event, PP_JFR_WEIGHT));
        break;
    case IN_NEW_TLAB:
    case OUTSIDE_TLAB: {
        int64_t size = event->kind == IN_NEW_TLAB ? needed(event, PP_JFR_TLAB_SIZE) : 0;
        record_pair(reader, event, ALLOC_SPACE, 1,
                    size ? size : needed(event, PP_JFR_ALLOCATION_SIZE));
        break;
    }
    case LIVE_OBJECT:
        record_pair(reader, event, INUSE_SPACE, 1, needed(event, PP_JFR_ALLOCATION_SIZE));
        break;
    default: { // a wait
        pp_sum start = needed(event, PP_JFR_START_TIME);
        pp_sum end = start + needed(event, PP_JFR_DURATION);
        record_pair(reader, event, DELAY, 1, since_start(reader, end) - since_start(reader, start));
    }
    }
}

static void read_chunk(struct reader *reader) {
    read_constants_and_settings(reader);
    reader->namer = pp_jfr_namer_for(&reader->chunk, &reader->recorder);
    pp_bytes records = reader->chunk.header.records;
    for (struct event event = NO_EVENT; next_event(reader, &records, &event);) {
        if (event.kind < SETTING) {
            reader->recorder.position = event.record.offset;
            read_fields(reader, &event);
            record_event(reader, &event);
        }
    }
}

static void note_left_out(struct reader *reader, enum kind kind, const char *replacement) {
    pp_buffer comment = pp_buffer_in(&reader->builder->scratch);
    if (reader->left_out[kind] == 0)
        return;
    pp_put_format(&comment, "%s was left out (%zu in all), because %s measures the same",
                  kinds[kind].name, reader->left_out[kind], replacement);
    pp_add_comment(reader->builder, pp_contents(&comment));
}

static void finish(struct reader *reader) {
    static const enum sample_type defaults[] = {CPU,         SAMPLES, WALL,          ALLOC_SPACE,
                                                INUSE_SPACE, DELAY,   NATIVE_SAMPLES};
    pp_recorded_type *types = reader->recorder.types.at;
    types[CPU].is_omitted |= reader->lacks_cpu_interval;
    size_t first = 0;
    while (first < PP_COUNT(defaults) && types[defaults[first]].is_omitted)
        first++;
    if (first == PP_COUNT(defaults)) {
        pp_fail(reader->ctx, PP_MALFORMED,
                "the recording has no profiling events, such as jdk.ExecutionSample; record for "
                "longer, or with settings=profile");
        return;
    }
    reader->builder->profile->header.default_sample_type = types[defaults[first]].type.type;
    note_left_out(reader, EXECUTION, kinds[CPU_TIME].name);
    note_left_out(reader, ALLOCATION, "jdk.ObjectAllocationInNewTLAB or OutsideTLAB");
    pp_finish_recording(&reader->recorder, NULL);
}

static void read_jfr(pp_builder *builder, const pp_input *input) {
    pp_context *ctx = builder->ctx;
    struct reader reader = {builder, ctx, pp_recorder_for(builder, "offset"),
                            .allowance = ctx->max_bytes / 2 + (uint64_t)input->data.len * 8,
                            .pool = pp_pool_for(ctx, "the types and constants of a chunk")};
    for (size_t i = 0; i < SAMPLE_TYPES; i++) {
        pp_record_type(&reader.recorder, pp_cstr(sample_types[i][0]), pp_cstr(sample_types[i][1]));
        if (pp_ok(ctx))
            reader.recorder.types.at[i].is_omitted = true;
    }
    find_chunks(&reader, pp_bytes_of(ctx, input->data));
    for (size_t i = 0; i < reader.headers.len && open_chunk(&reader, &reader.headers.at[i]); i++)
        survey_chunk(&reader);
    for (size_t i = 0; i < reader.headers.len && open_chunk(&reader, &reader.headers.at[i]); i++)
        read_chunk(&reader);
    pp_pool_free(&reader.pool);
    if (pp_ok(ctx))
        finish(&reader);
}

static pp_verdict detect_jfr(const pp_input *input) {
    return pp_starts_with(input->data, PP_JFR_MAGIC) ? PP_SURE : PP_NO;
}

const pp_format pp_jfr_format = {"jfr", .detect = detect_jfr, .read = read_jfr};
