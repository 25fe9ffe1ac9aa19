#include "read/perf/events.h"

#include <inttypes.h>

#include "base/buffer.h"

enum { WORD = 8, FIRST_ATTR_SIZE = 64, ABI_64_BIT = 2 };
enum { HARDWARE, SOFTWARE, DUMMY_CONFIG = 9 };
enum { INHERIT = 1 << 1, SAMPLE_ID_ALL = 1 << 18 };
enum { READ_TIMES = 1 << 0 | 1 << 1, READ_ID = 1 << 2, READ_GROUP = 1 << 3, READ_LOST = 1 << 4 };
enum { BRANCH_CALL_STACK = 1 << 11, BRANCH_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

// An attr has grown with Linux, and what an older one lacks is 0.
static uint64_t attr_field(pp_str attr, size_t offset, size_t size) {
    return offset + size <= attr.len ? pp_little_endian(attr.at + offset, size) : 0;
}

void pp_add_perf_event(pp_perf_events *events, pp_bytes attr, pp_bytes ids) {
    pp_pool *pool = events->ids.pool;
    pp_str bytes = pp_skip(attr.data, attr.at);
    if (bytes.len < FIRST_ATTR_SIZE)
        pp_reject(&attr, attr.at, "an attribute of %zu bytes is too short", bytes.len);
    uint64_t flags = attr_field(bytes, 40, WORD);
    pp_push(pool, events,
            (pp_perf_event){.name = PP_STR(""),
                            .kind = (uint32_t)attr_field(bytes, 0, 4),
                            .config = attr_field(bytes, 8, WORD),
                            .period = attr_field(bytes, 16, WORD),
                            .fields = attr_field(bytes, 24, WORD),
                            .read_format = attr_field(bytes, 32, WORD),
                            .branch_format = attr_field(bytes, 72, WORD),
                            .register_mask = attr_field(bytes, 80, WORD),
                            .is_inherited = flags & INHERIT,
                            .has_trailers = flags & SAMPLE_ID_ALL});
    while (pp_remaining(&ids) >= WORD && pp_proceed(pool->ctx, WORD))
        if (pp_keys_add(&events->ids, (uint64_t[]){pp_take_fixed(&ids, WORD)}) ==
            events->owners.len)
            pp_push(pool, &events->owners, (uint32_t)events->len - 1);
}

pp_str pp_perf_event_name(pp_pool *pool, const pp_perf_event *event) {
    static const char *const usual[][7] = {
        [HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses", "branches",
                      "branch-misses"},
        [SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                      "cpu-migrations", "minor-faults", "major-faults"}};
    if (event->name.len > 0)
        return event->name;
    if (event->kind < PP_COUNT(usual) && event->config < PP_COUNT(usual[0]) &&
        usual[event->kind][event->config])
        return pp_cstr(usual[event->kind][event->config]);
    pp_buffer name = pp_buffer_in(pool);
    pp_put_format(&name, "event-%" PRIu32 "-0x%" PRIx64, event->kind, event->config);
    return pp_contents(&name);
}

bool pp_is_dummy_event(const pp_perf_event *event) {
    return event->kind == SOFTWARE && event->config == DUMMY_CONFIG;
}

// `perf record -b` has branches too, of other kinds.
bool pp_has_branch_callers(const pp_perf_event *event) {
    return (event->fields & PP_PERF_BRANCHES) &&
           (!event->branch_format || (event->branch_format & BRANCH_CALL_STACK));
}

// The bytes that a word for each of `wanted` takes, as far as they are `present`.
static size_t size_of(uint64_t present, uint64_t wanted) {
    size_t size = 0;
    for (present &= wanted; present; present &= present - 1)
        size += WORD;
    return size;
}

// Id 0 is on the records that perf made up.
uint32_t pp_event_with_id(const pp_perf_events *events, uint64_t id) {
    uint32_t number = pp_keys_find(&events->ids, &id);
    if (number != PP_NONE)
        return events->owners.at[number];
    return id == 0 && events->len > 0 ? 0 : PP_NONE;
}

static uint64_t word_after(pp_bytes body, size_t skipped) {
    pp_take_bytes(&body, skipped);
    return pp_take_fixed(&body, WORD);
}

// The word that has `later` bytes after it.
static uint64_t word_before(pp_bytes body, size_t later) {
    if (pp_remaining(&body) < WORD + later)
        pp_run_out(&body);
    return pp_ok(body.ctx) ? word_after(body, pp_remaining(&body) - later - WORD) : 0;
}

// Where the id is, is the same for all events. With one event it need not be listed.
uint32_t pp_event_of_sample(const pp_perf_events *events, pp_bytes body) {
    uint64_t fields = events->at[0].fields;
    if (events->len == 1 || !(fields & (PP_PERF_IDENTIFIER | PP_PERF_ID)))
        return 0;
    size_t before = size_of(fields, PP_PERF_IP | PP_PERF_TID | PP_PERF_TIME | PP_PERF_ADDR);
    return pp_event_with_id(events, word_after(body, fields & PP_PERF_IDENTIFIER ? 0 : before));
}

static uint32_t event_of_trailer(const pp_perf_events *events, pp_bytes body) {
    uint64_t fields = events->at[0].fields;
    if (events->len == 1 || !(fields & (PP_PERF_IDENTIFIER | PP_PERF_ID)))
        return 0;
    size_t later = size_of(fields, PP_PERF_STREAM_ID | PP_PERF_CPU);
    return pp_event_with_id(events, word_before(body, fields & PP_PERF_IDENTIFIER ? 0 : later));
}

uint64_t pp_time_of_record(const pp_perf_events *events, pp_bytes body, bool is_sample) {
    uint32_t event = is_sample ? pp_event_of_sample(events, body) : event_of_trailer(events, body);
    uint64_t fields = events->at[event == PP_NONE ? 0 : event].fields;
    if (!(fields & PP_PERF_TIME) || (is_sample && event == PP_NONE))
        return 0;
    if (is_sample)
        return word_after(body, size_of(fields, PP_PERF_IDENTIFIER | PP_PERF_IP | PP_PERF_TID));
    return word_before(
        body, size_of(fields, PP_PERF_ID | PP_PERF_STREAM_ID | PP_PERF_CPU | PP_PERF_IDENTIFIER));
}

static uint64_t take_word_if(pp_bytes *body, uint64_t is_present) {
    return is_present ? pp_take_fixed(body, WORD) : 0;
}

static pp_str take_array(pp_bytes *body, uint64_t count, size_t size) {
    return pp_take_bytes(body, pp_check_count(body, count, size) * size);
}

// In a group the times come once, before the counters; else they follow the value.
static size_t size_before_id(uint64_t format) {
    return WORD + (format & READ_GROUP ? 0 : size_of(format, READ_TIMES));
}

static size_t counter_size(uint64_t format) {
    return size_before_id(format) + size_of(format, READ_ID | READ_LOST);
}

// Without ids they cannot be told apart, and the sample counts as an ordinary one.
static pp_str take_counters(pp_bytes *body, uint64_t format) {
    uint64_t count = 1;
    if (format & READ_GROUP) {
        count = pp_take_fixed(body, WORD);
        pp_take_bytes(body, size_of(format, READ_TIMES));
    }
    pp_str counters = take_array(body, count, counter_size(format));
    return format & READ_ID ? counters : PP_STR("");
}

bool pp_take_perf_counter(const pp_perf_event *event, pp_str *counters, uint64_t *id,
                          uint64_t *value) {
    if (counters->len == 0)
        return false;
    *value = pp_little_endian(counters->at, WORD);
    *id = pp_little_endian(counters->at + size_before_id(event->read_format), WORD);
    *counters = pp_skip(*counters, counter_size(event->read_format));
    return true;
}

static void take_user_state(pp_bytes *body, const pp_perf_event *event, pp_perf_sample *sample) {
    if (event->fields & PP_PERF_RAW)
        pp_take_bytes(body, pp_take_fixed(body, 4));
    if (event->fields & PP_PERF_BRANCHES) {
        uint64_t count = pp_take_fixed(body, WORD);
        take_word_if(body, event->branch_format & BRANCH_INDEX);
        take_array(body, count, 3 * WORD + size_of(event->branch_format, BRANCH_COUNTERS));
    }
    uint64_t abi = pp_take_fixed(body, WORD); // 0 in a thread of the kernel's own
    sample->is_64_bit = abi == ABI_64_BIT;
    sample->registers = pp_take_bytes(body, abi ? size_of(event->register_mask, UINT64_MAX) : 0);
    sample->stack = pp_take_bytes(body, pp_take_fixed(body, WORD));
    uint64_t used = take_word_if(body, sample->stack.len);
    sample->is_stack_cut = used >= sample->stack.len;
    if (!sample->is_stack_cut)
        sample->stack.len = (size_t)used;
}

void pp_take_perf_sample(pp_bytes *body, const pp_perf_event *event, pp_perf_sample *sample) {
    uint64_t fields = event->fields;
    sample->counters = sample->registers = sample->stack = PP_STR("");
    sample->is_64_bit = sample->is_stack_cut = false;
    take_word_if(body, fields & PP_PERF_IDENTIFIER);
    sample->ip = take_word_if(body, fields & PP_PERF_IP);
    uint64_t ids = take_word_if(body, fields & PP_PERF_TID);
    sample->pid = (int32_t)(uint32_t)ids;
    sample->tid = (int32_t)(ids >> 32);
    sample->time = take_word_if(body, fields & PP_PERF_TIME);
    if (sample->time > INT64_MAX)
        pp_reject(body, body->at - WORD, "the time of a sample record does not fit 63 bits");
    pp_take_bytes(body, size_of(fields, PP_PERF_ADDR | PP_PERF_ID | PP_PERF_STREAM_ID));
    sample->cpu = (uint32_t)take_word_if(body, fields & PP_PERF_CPU);
    sample->period = fields & PP_PERF_PERIOD ? pp_take_fixed(body, WORD) : event->period;
    if (fields & PP_PERF_READ)
        sample->counters = take_counters(body, event->read_format);
    sample->chain = take_array(body, take_word_if(body, fields & PP_PERF_CALLCHAIN), WORD);
    if ((fields & PP_PERF_REGISTERS) && (fields & PP_PERF_STACK))
        take_user_state(body, event, sample);
}
