// Java Flight Recorder: two real recordings, then synthetic files.
#include "support/binary.h"

#define SHOP "'testdata/jfr/shop.jfr.gz'"
#define WALL "'testdata/jfr/async-wall.jfr.gz'"

TEST(the_jdks_recording_agrees_with_jfr_print) {
    assert_rows("SELECT type, total FROM pprof_sample_types(" SHOP ") WHERE type != 'delay'",
                "samples|105\ncpu|1050000000\nalloc_objects|107\nalloc_space|3377214416\n"
                "contentions|41");
    assert_rows("SELECT name, flat FROM pprof_top(" SHOP ", 'samples') WHERE flat",
                "App.hash|61\njava.util.Arrays.copyOf|34\njava.util.ArrayList.grow|10");
    assert_rows("SELECT json_extract(labels, '$.class'), sum(value) FROM pprof_samples(" SHOP
                ", 'alloc_space') GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
                "int[]|3360395584\nbyte[]|16817400\njava.lang.String|1408");
}

TEST(async_profilers_recording_agrees_with_the_jdks_reader) {
    assert_rows("SELECT type, total FROM pprof_sample_types(" WALL ")",
                "wall_samples|218\nwall|8720000000");
    assert_rows("SELECT json_extract(labels, '$.thread') AS thread, sum(value) "
                "FROM pprof_samples(" WALL ") WHERE thread GLOB '[kt]*' GROUP BY 1",
                "kassé-1|440000000\ntill 😀|400000000\ntill-3|400000000");
}

// A line for each type: its name, and its fields as name=type. A field's name may start with * for
// a key and + for an array. Ids count from 2.
#define SAMPLE_FIELDS " startTime=long *stackTrace=Stack"
#define TYPES                                                                                      \
    "java.lang.String\n"                                                                           \
    "Symbol string=java.lang.String\n"                                                             \
    "Class *name=Symbol\n"                                                                         \
    "Method *type=Class *name=Symbol *descriptor=Symbol\n"                                         \
    "Stack truncated=boolean +frames=Frame\n"                                                      \
    "Thread osName=java.lang.String osThreadId=long javaName=java.lang.String\n"                   \
    "State name=java.lang.String\n"                                                                \
    "jdk.ExecutionSample" SAMPLE_FIELDS " *sampledThread=Thread *state=State\n"                    \
    "jdk.CPUTimeSample" SAMPLE_FIELDS " samplingPeriod=long\n"                                     \
    "jdk.NativeMethodSample" SAMPLE_FIELDS "\n"                                                    \
    "profiler.WallClockSample" SAMPLE_FIELDS " samples=int\n"                                      \
    "jdk.ObjectAllocationSample" SAMPLE_FIELDS " *objectClass=Class weight=long\n"                 \
    "jdk.ObjectAllocationInNewTLAB" SAMPLE_FIELDS " allocationSize=long tlabSize=long\n"           \
    "jdk.ObjectAllocationOutsideTLAB" SAMPLE_FIELDS " allocationSize=long\n"                       \
    "profiler.LiveObject" SAMPLE_FIELDS " allocationSize=long\n"                                   \
    "jdk.JavaMonitorEnter" SAMPLE_FIELDS " duration=long *monitorClass=Class\n"                    \
    "jdk.ThreadPark" SAMPLE_FIELDS " duration=long *parkedClass=Class *eventThread=Thread\n"       \
    "jdk.ActiveSetting startTime=long id=long name=java.lang.String value=java.lang.String\n"      \
    "jdk.ActiveRecording\n"                                                                        \
    "Frame *method=Method lineNumber=int\n"                                                        \
    "long\nint\nboolean\n"

enum {
    CHECKPOINT = 1,
    STRING,
    SYMBOL,
    CLASS,
    METHOD,
    STACK,
    THREAD,
    STATE,
    EXECUTION,
    CPU_TIME,
    NATIVE,
    WALL_CLOCK,
    ALLOCATION,
    IN_TLAB,
    OUTSIDE_TLAB,
    LIVE,
    MONITOR,
    PARK,
    SETTING,
    RECORDING,
    OWN = RECORDING + 5 // the first type that a test adds
};

// Offsets in the header.
enum { SIZE = 8, CONSTANTS = 16, METADATA = 24, START = 32, DURATION = 40, TICKS = 48, RATE = 56 };

#define NOTHING PP_STR("")
#define ALL(...) all((pp_str[]){__VA_ARGS__, {NULL, 0}})

static pp_str all(const pp_str *parts) {
    pp_buffer out = pp_buffer_in(test_pool());
    for (; parts->at; parts++)
        pp_put(&out, *parts);
    return pp_contents(&out);
}

// Its size is padded to 3 bytes.
static pp_str record_of(int type, pp_str content) {
    size_t size = content.len + 4;
    return joined(fields("b%zu b%zu b%zu u%d", size | 128, size >> 7 | 128, size >> 14, type),
                  content);
}

#define record(type, ...) record_of(type, fields(__VA_ARGS__))
#define pool(type, count, ...)                                                                     \
    record_of(CHECKPOINT,                                                                          \
              joined(fields("u0 u0 u0 b0 u1 u%d u%d", type, count), fields(__VA_ARGS__)))

static const char *text(const char *content) {
    return format("b3 u%zu <%s>", strlen(content), content);
}

struct tree {
    pp_buffer strings, elements;
    size_t count;
};

// Appends the index of a new string.
static void put_word(struct tree *tree, pp_str word) {
    put_fields(&tree->strings, "%s", text(pp_copy(test_pool(), word).at));
    put_fields(&tree->elements, "u%zu", tree->count++);
}

// `words` are its name, and then keys and values.
static void put_element(struct tree *tree, const char *words, size_t attributes, size_t children) {
    pp_str rest = pp_cstr(words);
    put_word(tree, pp_split(&rest, ' '));
    put_fields(&tree->elements, "u%zu", attributes);
    while (rest.len > 0)
        put_word(tree, pp_split(&rest, ' '));
    put_fields(&tree->elements, "u%zu", children);
}

static size_t count_of(pp_str list, char mark) {
    size_t count = 0;
    for (size_t i = 0; i < list.len; i++)
        count += list.at[i] == mark;
    return count;
}

static int id_of(pp_str types, pp_str name) {
    int id = 2;
    for (pp_str line; types.len > 0; id++) {
        line = pp_split(&types, '\n');
        if (pp_equal(pp_split(&line, ' '), name))
            break;
    }
    return id;
}

static pp_str metadata_of(pp_str types) {
    struct tree tree = {pp_buffer_in(test_pool()), pp_buffer_in(test_pool()), 0};
    put_element(&tree, "root", 0, 2);
    put_element(&tree, "region", 0, 1);
    put_element(&tree, "class name ignored id 2", 2, 0);
    put_element(&tree, "metadata", 0, count_of(types, '\n'));
    for (pp_str rest = types; rest.len > 0;) {
        pp_str line = pp_split(&rest, '\n');
        pp_str name = pp_split(&line, ' ');
        put_element(&tree,
                    format("class id %d name %.*s", id_of(types, name), (int)name.len, name.at), 2,
                    count_of(line, '=') + 1);
        put_element(&tree, "annotation", 0, 1);
        put_element(&tree, "field name ignored class 999", 2, 0);
        while (line.len > 0) {
            bool is_array = pp_take_prefix(&line, PP_STR("+"));
            bool is_key = pp_take_prefix(&line, PP_STR("*"));
            name = pp_split(&line, '=');
            put_element(&tree,
                        format("field name %.*s class %d constantPool %s dimension %d",
                               (int)name.len, name.at, id_of(types, pp_split(&line, ' ')),
                               is_key ? "true" : "false", is_array),
                        4, 0);
        }
    }
    return record_of(0, ALL(fields("u0 u0 u0 u%zu", tree.count), pp_contents(&tree.strings),
                            pp_contents(&tree.elements)));
}

static pp_str with(pp_str chunk, size_t offset, int64_t value) {
    return patched(chunk, offset,
                   fields("q%llu", (unsigned long long)__builtin_bswap64((uint64_t)value)));
}

// The records start at offset 68, and the metadata follows them. The clock counts nanoseconds from
// 0, so an event at that time has no timestamp.
static pp_str chunk_with(pp_str metadata, pp_str records) {
    pp_str chunk = ALL(fields("'FLR' #00020001 q0 q0 q0 q0 q0 q0 q0 #00000001"), records, metadata);
    chunk = with(with(chunk, SIZE, (int64_t)chunk.len), METADATA, 68 + (int64_t)records.len);
    return with(with(chunk, CONSTANTS, 68), RATE, 1000000000);
}

static pp_str chunk_of(const char *types, pp_str records) {
    return chunk_with(metadata_of(pp_cstr(types)), records);
}

#define chunk(...) chunk_of(TYPES, ALL(__VA_ARGS__))

// Of stack 1, thread 1 and state 1.
static pp_str sample(void) {
    return record(EXECUTION, "u0 u1 u1 u1");
}

static pp_str setting(int time, int about, const char *name, const char *value) {
    return record(SETTING, "u%d u%d %s %s", time, about, text(name), text(value));
}

static pp_str period(const char *value) {
    return setting(0, EXECUTION, "period", value);
}

static pp_str event(const char *value) {
    return setting(0, RECORDING, "event", value);
}

// Defines method 1 and its class.
static pp_str method(const char *class, const char *name, const char *descriptor) {
    return ALL(pool(SYMBOL, 3, "u1 %s u2 %s u3 %s", text(class), text(name), text(descriptor)),
               pool(CLASS, 1, "u1 u1"), pool(METHOD, 1, "u1 u1 u2 u3"));
}

static const char *column_of(pp_str file, const char *expression, const char *table) {
    bind_blob(":p", file);
    return query(format("SELECT group_concat(%s, ' ') FROM pprof_%s(:p)", expression, table));
}

#define assert_totals(file, expected)                                                              \
    assert_string_equal(column_of(file, "type || '=' || total", "sample_types"), expected)
#define assert_label(file, key, expected)                                                          \
    assert_string_equal(column_of(file, "json_extract(labels, '$." key "')", "samples"), expected)
#define assert_refusal_has(file, words) assert_non_null(strstr(error_of(file), words))

TEST(each_event_has_its_types_in_a_fixed_order) {
    pp_str file = chunk(
        record(PARK, "u0 u0 u5 u0 u0"), record(MONITOR, "u0 u0 u6 u0"), record(LIVE, "u0 u0 u7"),
        record(ALLOCATION, "u0 u0 u0 u8"), record(WALL_CLOCK, "u0 u0 u3"), record(NATIVE, "u0 u0"),
        sample(), period("20 ms"), record(RECORDING, "<unwanted>"), record(99, "<undeclared>"));
    assert_totals(file, "samples=1 cpu=20000000 native_samples=1 wall_samples=3 wall=150000000 "
                        "alloc_objects=1 alloc_space=8 inuse_objects=1 inuse_space=7 "
                        "contentions=2 delay=11");
    assert_string_equal(column_of(file, "unit", "sample_types"),
                        "count nanoseconds count count nanoseconds count bytes count bytes count "
                        "nanoseconds");
    assert_label(file, "state", "STATE_PARKED STATE_BLOCKED_ON_MONITOR_ENTER");
    assert_totals(chunk(record(IN_TLAB, "u0 u0 u1 u10"), record(IN_TLAB, "u0 u0 u200 u0"),
                        record(OUTSIDE_TLAB, "u0 u0 u3000")),
                  "alloc_objects=3 alloc_space=3210");
}

TEST(the_default_type_is_the_most_telling) {
    const char *types[] = {"native_samples", "delay",   "inuse_space", "alloc_space",
                           "wall",           "samples", "cpu"};
    pp_str added[] = {record(NATIVE, "u0 u0"),
                      record(MONITOR, "u0 u0 u1 u0"),
                      record(LIVE, "u0 u0 u1"),
                      record(OUTSIDE_TLAB, "u0 u0 u1"),
                      record(WALL_CLOCK, "u0 u0 u1"),
                      sample(),
                      period("1 s")};
    pp_str records = NOTHING;
    for (size_t i = 0; i < PP_COUNT(types); i++) {
        records = joined(records, added[i]);
        assert_meta(chunk(records), "default_sample_type", types[i]);
    }
}

TEST(nothing_is_counted_twice_in_the_whole_file) {
    pp_str cpu_time = chunk(record(CPU_TIME, "u0 u0 u7"));
    pp_str file = joined(chunk(sample(), sample()), cpu_time);
    assert_totals(file, "samples=1 cpu=7");
    assert_meta(file, "comment",
                "jdk.ExecutionSample was left out (2 in all), because jdk.CPUTimeSample measures "
                "the same");
    assert_meta(cpu_time, "comment", "");
    assert_totals(joined(chunk(sample(), event("wall")), cpu_time),
                  "samples=1 cpu=7 wall_samples=1 wall=50000000");
    pp_str sampled = chunk(record(ALLOCATION, "u0 u0 u0 u100"));
    assert_totals(joined(sampled, chunk(record(IN_TLAB, "u0 u0 u1 u2"))),
                  "alloc_objects=1 alloc_space=2");
    file = joined(sampled, chunk(record(OUTSIDE_TLAB, "u0 u0 u3")));
    assert_totals(file, "alloc_objects=1 alloc_space=3");
    assert_non_null(strstr(meta_of(file, "comment"), "jdk.ObjectAllocationSample was left out"));
}

TEST(the_cpu_interval_comes_from_the_settings) {
    assert_totals(chunk(sample(), period("7ns")), "samples=1 cpu=7");
    assert_totals(chunk(sample(), period("7 us")), "samples=1 cpu=7000");
    assert_totals(chunk(sample(), period("7 s")), "samples=1 cpu=7000000000");
    const char *ignored[] = {"everyChunk", "7", "7  ms", "7 m", "-7 ms", "99999999999 s"};
    for (size_t i = 0; i < PP_COUNT(ignored); i++)
        assert_totals(chunk(sample(), period("1 ns"), period(ignored[i])), "samples=1 cpu=1");
    assert_totals(chunk(sample(), setting(0, NATIVE, "period", "7 ms")), "samples=1");
    pp_str interval = setting(0, EXECUTION, "interval", "5");
    const char *clocks[] = {"cpu", "itimer", "ctimer", "cpu-clock"};
    for (size_t i = 0; i < PP_COUNT(clocks); i++)
        assert_totals(chunk(sample(), event(clocks[i]), interval), "samples=1 cpu=5");
    assert_totals(chunk(sample(), event("cache-misses"), interval), "samples=1");
    assert_totals(chunk(sample(), period("1 ns"), event("cpu"), interval), "samples=1 cpu=1");
    assert_totals(chunk(sample(), event("cpu")), "samples=1 cpu=10000000");
    assert_totals(chunk(sample(), event("cpu"), setting(0, EXECUTION, "interval", "0")),
                  "samples=1 cpu=10000000");
    const char *no_numbers[] = {"often", "5ms"};
    for (size_t i = 0; i < PP_COUNT(no_numbers); i++)
        assert_totals(
            chunk(sample(), event("cpu"), setting(0, EXECUTION, "interval", no_numbers[i])),
            "samples=1 cpu=10000000");
}

TEST(the_latest_setting_holds_until_a_chunk_has_others) {
    pp_str first = chunk(setting(9, EXECUTION, "period", "3 ns"), sample(),
                         setting(8, EXECUTION, "period", "4 ns"));
    assert_totals(joined(first, chunk(sample())), "samples=2 cpu=6");
    pp_str file = joined(first, chunk(sample(), period("10 ns")));
    assert_totals(file, "samples=2 cpu=13");
    assert_rows("SELECT period, period_type, period_unit FROM pprof_info(:p)", "3|cpu|nanoseconds");
    assert_totals(joined(first, chunk(sample(), setting(0, NATIVE, "enabled", "true"))),
                  "samples=2");
    assert_totals(chunk(sample(), setting(8, EXECUTION, "period", "4 ns"),
                        setting(9, EXECUTION, "period", "3 ns")),
                  "samples=1 cpu=3");
}

TEST(an_execution_sample_may_be_a_wall_sample) {
    pp_str interval = setting(0, EXECUTION, "interval", "5");
    pp_str wall = setting(0, EXECUTION, "wall", "7");
    assert_totals(chunk(sample(), event("wall"), interval), "wall_samples=1 wall=5");
    assert_totals(chunk(sample(), event("wall"), interval, wall), "wall_samples=1 wall=7");
    pp_str both = ALL(pool(STATE, 2, "u0 %s u1 %s", text("STATE_DEFAULT"), text("STATE_SLEEPING")),
                      record(EXECUTION, "u0 u0 u0 u0"), sample(), event("cpu"), interval);
    assert_totals(chunk(both), "samples=2 cpu=10");
    assert_totals(chunk(both, wall), "samples=1 cpu=5 wall_samples=1 wall=7");
    assert_totals(chunk(both, setting(0, EXECUTION, "wall", "0")),
                  "samples=1 cpu=5 wall_samples=1 wall=50000000");
    assert_label(chunk(both), "state", "STATE_DEFAULT STATE_SLEEPING");
}

static pp_str at_3_ghz(pp_str records) {
    return with(with(with(chunk(records), START, 1000), TICKS, 30), RATE, 3000000000);
}

TEST(ticks_become_nanoseconds_rounded_toward_zero) {
    assert_label(at_3_ghz(ALL(record(NATIVE, "u35 u0"), record(NATIVE, "u25 u0"),
                              record(NATIVE, "u3000000000000030 u0"))),
                 "timestamp", "1001 999 1000000000001000");
    assert_totals(at_3_ghz(record(MONITOR, "u32 u0 u2 u0")), "contentions=1 delay=1");
    assert_totals(at_3_ghz(record(CPU_TIME, "u0 u0 u8")), "samples=1 cpu=2");
    assert_refused(with(chunk(record(NATIVE, "u10000000000 u0")), RATE, 1),
                   "offset 68: the time of an event does not fit 64 bits");
}

TEST(chunks_stand_alone) {
    pp_str stack = pool(STACK, 1, "u1 b0 u1 u1 u0");
    pp_str first =
        with(with(chunk(sample(), stack, method("A", "f", "()V")), START, 9), DURATION, 2);
    pp_str second =
        chunk_of("jdk.NativeMethodSample other=long *stackTrace=long\nlong\n", record(2, "u5 u1"));
    pp_str file = ALL(first, with(with(second, START, 4), DURATION, 3),
                      with(chunk(sample(), stack, method("B", "g", "()V")), START, 7));
    assert_samples(file, "A.f|[1,0]|{\"timestamp\":9}\nB.g|[1,0]|{\"timestamp\":7}\n"
                         "[no stack]|[0,1]|{}");
    assert_rows("SELECT format, time_nanos, duration_nanos FROM pprof_info(:p)", "jfr|4|5");
    assert_refused(joined(first, with(first, DURATION, INT64_MAX)),
                   "offset 0: the durations of the chunks do not fit 64 bits");
}

static const char *function_of(const char *class, const char *name, const char *descriptor) {
    bind_blob(":p",
              chunk(sample(), pool(STACK, 1, "u1 b0 u1 u1 u0"), method(class, name, descriptor)));
    return query("SELECT name, system_name, ifnull(filename, '') FROM pprof_functions(:p)");
}

TEST(a_frame_is_named_by_class_and_method) {
    assert_string_equal(function_of("a/B$C", "put", "(I)V"), "a.B$C.put|a/B$C.put(I)V|");
    assert_string_equal(function_of("a/L$7+0x7f.21", "f", "()V"), "a.L$7.f|a/L$7+0x7f.21.f()V|");
    assert_string_equal(function_of("a/L.0x7f", "f", "()V"), "a.L.f|a/L.0x7f.f()V|");
    assert_string_equal(function_of("a2/L/123", "f", "()V"), "a2.L.f|a2/L/123.f()V|");
    assert_string_equal(function_of("libc.so.6", "read", "()L;"), "read|read|libc.so.6");
    assert_string_equal(function_of("kernel", "idle", "(Lk;)L;"), "idle|idle|kernel");
    assert_string_equal(function_of("", "stub", "()V"), "stub|stub|");
    assert_string_equal(function_of("a/B", "", "()V"), "[unknown]|[unknown]|");
}

TEST(a_stack_is_leaf_first_and_may_lack_its_root) {
    pp_str names =
        ALL(sample(), method("A", "f", "()V"), pool(METHOD, 2, "u2 u1 u2 u1 u3 u9 u2 u3"));
    assert_samples(chunk(names, pool(STACK, 1, "u1 b1 u4 u1 u7 u2 #ffffffff0f u3 u0 u9 u0")),
                   "[truncated];[unknown];f;A.f;A.f|[1]|{}");
    assert_rows("SELECT ifnull(line, 0) FROM pprof_frames(:p) LIMIT 2", "7\n0");
    assert_rows("SELECT system_name FROM pprof_functions(:p) WHERE name = 'A.f'", "A.f()V\nA.fA");
    assert_samples(chunk(names, pool(STACK, 1, "u1 b1 u0")), "[no stack]|[1]|{}");
    assert_samples(chunk(names), "[no stack]|[1]|{}");
}

static pp_str of_class(const char *class) {
    return chunk(record(ALLOCATION, "u0 u0 u1 u1"), method(class, "", ""));
}

TEST(a_class_is_spelled_as_in_source) {
    const char *spellings[][2] = {
        {"a/B", "a.B"},           {"I", "I"},
        {"[B", "byte[]"},         {"[C", "char[]"},
        {"[D", "double[]"},       {"[F", "float[]"},
        {"[I", "int[]"},          {"[J", "long[]"},
        {"[S", "short[]"},        {"[Z", "boolean[]"},
        {"[La/L+0x7f;", "a.L[]"}, {"[[Ljava/lang/String;", "java.lang.String[][]"}};
    for (size_t i = 0; i < PP_COUNT(spellings); i++)
        assert_label(of_class(spellings[i][0]), "class", spellings[i][1]);
    assert_label(chunk(record(MONITOR, "u0 u0 u1 u1"), record(PARK, "u0 u0 u1 u1 u0"),
                       method("Lock", "", "")),
                 "class", "Lock Lock");
    assert_label(of_class("[Q"), "class", "Q[]");
}

static pp_str of_thread(const char *thread) {
    return chunk(sample(), pool(THREAD, 1, "u1 %s", thread),
                 pool(STRING, 3, "u1 %s u2 b2 u1 u3 b2 u3", text("pooled")));
}

TEST(a_thread_has_its_java_name_or_else_the_systems) {
    assert_samples(of_thread("b3 u2 <os> u7 b3 u1 <j>"),
                   "[no stack]|[1]|{\"thread\":\"j\",\"tid\":7}");
    assert_samples(of_thread("b3 u2 <os> u0 b0"), "[no stack]|[1]|{\"thread\":\"os\"}");
    assert_samples(of_thread("b0 u0 b1"), "[no stack]|[1]|{}");
    assert_label(chunk(record(PARK, "u0 u0 u1 u0 u1"), pool(THREAD, 1, "u1 b0 u7 b0")), "tid", "7");
}

TEST(strings_have_six_encodings) {
    assert_label(of_thread("b0 u0 b5 u2 #61e9"), "thread", "aé");
    assert_label(of_thread("b0 u0 b4 u6 u0xe9 u0xd83d u0xde00 u0xdc00 u0x61 u0xd83d"), "thread",
                 "é😀\uFFFDa\uFFFD");
    assert_label(of_thread("b0 u0 b3 u8 #c3a9eda0bdedb880"), "thread", "é😀");
    assert_string_equal(column_of(of_thread("b0 u0 b3 u3 #c080ff"), "str", "labels"), "\\x00\\xff");
    assert_label(of_thread("b0 u0 b2 u1"), "thread", "pooled");
    assert_label(of_thread("b0 u0 b2 u2"), "thread", "pooled");
    assert_label(of_thread("b0 u0 b2 u3"), "thread", "NULL");
    assert_label(of_thread("b0 u0 b2 u4"), "thread", "NULL");
}

TEST(keys_have_64_bits_and_the_first_definition_holds) {
    pp_str file =
        chunk(record(EXECUTION, "u0 u0 #ffffffffffffffffff u0"),
              record(EXECUTION, "u0 u0 #ffffffffffffffff7f u0"), pool(THREAD, 0, " "),
              pool(THREAD, 1, "#ffffffffffffffffff b0 #85808000 b0"),
              pool(THREAD, 2, "#ffffffffffffffffff b0 u6 b0 #ffffffffffffffff7f b0 u7 b0"));
    assert_label(file, "tid", "5 7");
    const char *frame = "#ffffffffffffffffff u300 ";
    assert_samples(
        chunk(sample(), pool(METHOD, 1, "#ffffffffffffffffff u0 u1 u0"),
              pool(SYMBOL, 1, "u1 %s", text("f")),
              pool(STACK, 2, "u2 b0 u9 %s u1 b0 u1 %s", repeated(pp_cstr(frame), 9).at, frame)),
        "f|[1]|{}");
}

static pp_str weighed_as(const char *type, const char *value) {
    return chunk_of(format("jdk.ObjectAllocationSample weight=%s\n%s\n", type, type),
                    record(2, "%s", value));
}

TEST(an_integer_keeps_the_bits_of_its_type) {
    assert_totals(weighed_as("long", "#feffffffffffffffff"), "alloc_objects=1 alloc_space=-2");
    assert_totals(weighed_as("int", "#feffffff1f"), "alloc_objects=1 alloc_space=-2");
    assert_totals(weighed_as("short", "u0x1fffe"), "alloc_objects=1 alloc_space=-2");
    assert_totals(weighed_as("char", "u0x1fffe"), "alloc_objects=1 alloc_space=65534");
    assert_totals(weighed_as("byte", "#fe"), "alloc_objects=1 alloc_space=-2");
    assert_refused(weighed_as("float", "w0"),
                   "offset 68: jdk.ObjectAllocationSample has no integer field 'weight'");
}

TEST(any_value_is_stepped_over) {
    const char *types =
        TYPES "Odd f=float d=double none=Empty +nones=Empty +inner=Inner +*keys=Odd\n"
              "Inner +names=java.lang.String frame=Frame\nEmpty\nfloat\ndouble\n";
    const char *odd = "w0 q0 u100000 u2 u0 u1 u2 u2 b1 b4 u1 u300 u3 u4 u2 u5 u6";
    pp_str pools =
        record(CHECKPOINT, "u0 u0 u0 b0 u2 u%d u1 u1 %s u%d u1 u1 b0 u7 b0", OWN, odd, THREAD);
    assert_label(chunk_of(types, ALL(sample(), pools)), "tid", "7");
    assert_refused(chunk_of(types, pool(OWN, 1, "u1 w0 q0 u2147483648")),
                   "offset 97: a count of 2147483648 is more than its record can hold");
}

TEST(a_key_and_its_value_may_stand_for_each_other) {
    const char *types = "jdk.NativeMethodSample stackTrace=Stack eventThread=Thread\n"
                        "Stack +*frames=Frame\nFrame method=Method\nMethod name=java.lang.String\n"
                        "Thread *javaName=java.lang.String\njava.lang.String\n";
    assert_samples(chunk_of(types, ALL(record(2, "u2 u1 u2 u1"), pool(4, 1, "u1 %s", text("f")),
                                       pool(7, 1, "u1 %s", text("main")))),
                   "[unknown];f|[1]|{\"thread\":\"main\"}");
}

TEST(an_unfinished_file_gives_what_is_whole) {
    pp_str whole = chunk(sample());
    assert_totals(patched(whole, 64, fields("b3")), "samples=1");
    assert_meta(patched(whole, 64, fields("b3")), "warning",
                "offset 0: a chunk is unfinished, as when the JVM is killed or still runs; it was "
                "read up to its last flush");
    pp_str incomplete[] = {pp_slice(whole, 0, 67), pp_slice(whole, 0, whole.len - 1),
                           with(whole, CONSTANTS, 0), with(whole, METADATA, 0)};
    for (size_t i = 0; i < PP_COUNT(incomplete); i++) {
        assert_refusal_has(incomplete[i], "offset 0: the recording is incomplete");
        assert_totals(joined(whole, incomplete[i]), "samples=1");
        assert_meta(
            joined(whole, incomplete[i]), "warning",
            format("offset %zu: the last %zu bytes are an incomplete chunk, and were ignored",
                   whole.len, incomplete[i].len));
    }
    assert_meta(
        joined(whole, PP_STR("junk")), "warning",
        format("offset %zu: the last 4 bytes are not a chunk, and were ignored", whole.len));
    pp_str unfinished = patched(whole, 64, fields("b3"));
    assert_totals(joined(unfinished, unfinished), "samples=2");
    assert_rows("SELECT count(*) FROM pprof_meta(:p) WHERE key = 'warning'", "1");
}

TEST(refuses_broken_headers) {
    pp_str whole = chunk(sample());
    assert_refused(patched(whole, 4, fields("#00010000")),
                   "offset 0: JFR version 1.0 is not supported; JDK 11 and later write 2");
    assert_refused(patched(whole, 67, fields("b2")),
                   "offset 0: uncompressed integers are not supported");
    assert_refused(joined(whole, with(whole, RATE, 0)),
                   format("offset %zu: the clock has 0 ticks per second", whole.len));
    assert_refused(with(whole, SIZE, 67),
                   "offset 0: a chunk of 67 bytes is smaller than its header");
    assert_refused(with(whole, CONSTANTS, (int64_t)whole.len),
                   "offset 0: the header puts the constants outside the chunk");
    assert_refused(with(whole, METADATA, -1),
                   "offset 0: the header puts the metadata outside the chunk");
    assert_refused(with(whole, METADATA, 68), "offset 68: the header points to no metadata record");
    assert_refusal_has(chunk(period("1 s")), "no profiling events");
}

TEST(refuses_broken_records) {
    assert_refused(chunk(fields("u1 u9")),
                   "offset 68: a record of 1 bytes is too small for its own size and type");
    assert_refused(chunk(fields("u999999 u9")),
                   "offset 68: a record of 999999 bytes runs past the end of its chunk");
    assert_refused(chunk(record(NATIVE, "u0 #80")),
                   "offset 73: a field runs past the end of its record");
    assert_refused(chunk(pool(STACK, 1, "u1 b0 u2 u1 u1")),
                   "offset 84: a field runs past the end of its record");
    assert_refused(chunk(pool(SYMBOL, 1, "u1 b6")),
                   "offset 80: a string has the unknown encoding 6");
    assert_refused(chunk(pool(99, 0, " ")),
                   "offset 77: a pool of constants is of the undeclared type 99");
    assert_refused(chunk_of("jdk.ThreadPark startTime=long\nlong\n", record(2, "u0")),
                   "offset 68: jdk.ThreadPark has no integer field 'duration'");
    pp_str heavy = record(LIVE, "u0 u0 #ffffffffffffffff7f");
    assert_refused(chunk(heavy, heavy),
                   "offset 83: integer overflow: the total of 'inuse_space' does not fit 64 bits");
    assert_refused(chunk(pool(STACK, 1, "u1 b0 u4 u1 u1 u1 u1")),
                   "offset 86: a field runs past the end of its record");
}

static pp_str nested(int depth) {
    const char *types = "";
    for (int i = 2; i <= depth; i++)
        types = format("%sT%d inner=T%d\n", types, i, i - 1);
    return chunk_of(format(TYPES "%sT1 flag=boolean\n", types),
                    ALL(sample(), pool(OWN + depth - 2, 1, "u1 b0")));
}

TEST(refuses_broken_types) {
    assert_refused(chunk_with(record(0, "u0 u0 u0 u1 b1 u1 u0 u0"), NOTHING),
                   "offset 77: the metadata refers to string 1 but has only 1");
    assert_refusal_has(chunk_of("A b=B\n", NOTHING), "the field 'b' is of an undeclared type");
    assert_refusal_has(chunk_of("A\nA\n", NOTHING), "the type 'A' has no id of its own");
    assert_refusal_has(chunk_of("A a=A\n", NOTHING), "the type 'A' contains itself");
    assert_refusal_has(chunk_of("A b=B\nB +a=A\n", NOTHING), "the type 'B' contains itself");
    assert_totals(nested(32), "samples=1");
    assert_refusal_has(nested(33), "types are nested more than 32 deep");
}

static pp_str deep_stack(size_t depth) {
    return record_of(CHECKPOINT, joined(fields("u0 u0 u0 b0 u1 u%d u1 u1 b0 u%zu", STACK, depth),
                                        repeated(PP_STR("\1\1"), depth)));
}

TEST(meets_the_memory_budget) {
    const char *too_large = limit_to_a_megabyte("the call stacks");
    assert_refused(chunk(repeated(sample(), 1000), deep_stack(1000)), too_large);
}

TEST(can_be_interrupted) {
    define_interrupt();
    bind_blob(":p", chunk(repeated(sample(), 100000)));
    assert_error("SELECT pprof_error(interrupt(:p))", "interrupted");
}

TEST(fields_of_any_type_may_precede_those_in_use) {
    const char *types = "jdk.ObjectAllocationSample f=float d=double +s=short +c=char weight=long\n"
                        "float\ndouble\nshort\nchar\nlong\n";
    assert_totals(chunk_of(types, record(2, "w0 q0 u2 u300 u1 u1 u0x20ac u7")),
                  "alloc_objects=1 alloc_space=7");
}

TEST(an_array_or_a_key_is_no_integer) {
    const char *weights[] = {"+weight", "*weight"};
    for (size_t i = 0; i < PP_COUNT(weights); i++) {
        const char *types = format("jdk.ObjectAllocationSample %s=long\nlong\n", weights[i]);
        assert_refused(chunk_of(types, record(2, "u0")),
                       "offset 68: jdk.ObjectAllocationSample has no integer field 'weight'");
        types =
            format("jdk.NativeMethodSample eventThread=Thread\nThread %cosThreadId=long\nlong\n",
                   weights[i][0]);
        assert_samples(chunk_of(types, record(2, "u1 u7")), "[no stack]|[1]|{}");
    }
}

TEST(a_stack_of_another_shape_is_null) {
    assert_samples(chunk_of("jdk.NativeMethodSample +stackTrace=Stack\nStack +frames=Frame\n"
                            "Frame lineNumber=int\nint\n",
                            record(2, "u1 u1 u7")),
                   "[no stack]|[1]|{}");
    assert_samples(chunk_of("jdk.NativeMethodSample stackTrace=Stack\nStack +frames=int\nint\n",
                            record(2, "u1 u7")),
                   "[no stack]|[1]|{}");
}

// The ninth byte of a varint has no mark, so it ends one even if its top bit is set.
TEST(any_key_may_have_nine_bytes) {
    const char *key = "#ffffffffffffffffff";
    assert_label(chunk(sample(), pool(THREAD, 1, "u1 b0 u0 b2 %s", key),
                       pool(STRING, 1, "%s %s", key, text("pooled"))),
                 "thread", "pooled");
    const char *types = "jdk.NativeMethodSample stackTrace=Stack\nStack +*frames=Frame\n"
                        "Frame name=long method=Method\nMethod name=java.lang.String\n"
                        "java.lang.String\nlong\n";
    assert_samples(
        chunk_of(types, ALL(record(2, "u1 %s", key), pool(4, 1, "%s u0 %s", key, text("f")))),
        "f|[1]|{}");
}

TEST(a_huge_length_is_refused) {
    const char *huge = "#ffffffffffffffffff";
    assert_refused(chunk(pool(STACK, 1, "u1 b0 %s", huge)),
                   "offset 90: a count of 18446744073709551615 is more than its record can hold");
    assert_refused(chunk(pool(SYMBOL, 1, "u1 b3 %s", huge)),
                   "offset 90: a field runs past the end of its record");
    assert_refused(chunk(fields("%s u9", huge)),
                   "offset 68: a record of 18446744073709551615 bytes runs past the end of its "
                   "chunk");
    assert_refused(chunk(record(CHECKPOINT, "u0 u0 u0 b0 u1 %s u0", huge)),
                   "offset 77: a pool of constants is of the undeclared type 18446744073709551615");
}

// Each method takes a few bytes of the file, but its name is read anew.
TEST(a_long_name_that_many_methods_share_is_charged_each_time) {
    pp_buffer methods = pp_buffer_in(test_pool());
    pp_buffer frames = pp_buffer_in(test_pool());
    put_fields(&methods, "u0 u0 u0 b0 u1 u%d u500", METHOD);
    put_fields(&frames, "u0 u0 u0 b0 u1 u%d u1 u1 b0 u500", STACK);
    for (int i = 1; i <= 500; i++) {
        put_fields(&methods, "u%d u0 u1 u0", i);
        put_fields(&frames, "u%d u0", i);
    }
    pp_str symbol =
        joined(fields("u0 u0 u0 b0 u1 u%d u1 u1 b3 u20000", SYMBOL), repeated(PP_STR("f"), 20000));
    pp_str file =
        chunk(sample(), record_of(CHECKPOINT, symbol), record_of(CHECKPOINT, pp_contents(&methods)),
              record_of(CHECKPOINT, pp_contents(&frames)));
    const char *too_large = limit_to_a_megabyte("the names of the methods, classes and threads");
    assert_refused(file, too_large);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(the_jdks_recording_agrees_with_jfr_print),
        SQL_TEST(async_profilers_recording_agrees_with_the_jdks_reader),
        SQL_TEST(each_event_has_its_types_in_a_fixed_order),
        SQL_TEST(the_default_type_is_the_most_telling),
        SQL_TEST(nothing_is_counted_twice_in_the_whole_file),
        SQL_TEST(the_cpu_interval_comes_from_the_settings),
        SQL_TEST(the_latest_setting_holds_until_a_chunk_has_others),
        SQL_TEST(an_execution_sample_may_be_a_wall_sample),
        SQL_TEST(ticks_become_nanoseconds_rounded_toward_zero),
        SQL_TEST(chunks_stand_alone),
        SQL_TEST(a_frame_is_named_by_class_and_method),
        SQL_TEST(a_stack_is_leaf_first_and_may_lack_its_root),
        SQL_TEST(a_class_is_spelled_as_in_source),
        SQL_TEST(a_thread_has_its_java_name_or_else_the_systems),
        SQL_TEST(strings_have_six_encodings),
        SQL_TEST(keys_have_64_bits_and_the_first_definition_holds),
        SQL_TEST(an_integer_keeps_the_bits_of_its_type),
        SQL_TEST(any_value_is_stepped_over),
        SQL_TEST(a_key_and_its_value_may_stand_for_each_other),
        SQL_TEST(an_unfinished_file_gives_what_is_whole),
        SQL_TEST(refuses_broken_headers),
        SQL_TEST(refuses_broken_records),
        SQL_TEST(refuses_broken_types),
        SQL_TEST(meets_the_memory_budget),
        SQL_TEST(can_be_interrupted),
        SQL_TEST(fields_of_any_type_may_precede_those_in_use),
        SQL_TEST(an_array_or_a_key_is_no_integer),
        SQL_TEST(a_stack_of_another_shape_is_null),
        SQL_TEST(any_key_may_have_nine_bytes),
        SQL_TEST(a_huge_length_is_refused),
        SQL_TEST(a_long_name_that_many_methods_share_is_charged_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
