// perf.data: real recordings, then synthetic files for each rule.
#include "support/perf_data.h"

#define UNFINISHED                                                                                 \
    "the recording is unfinished (perf was killed or still runs, or the file was cut short), so "  \
    "it may lack samples, the names of events and build ids"

#define assert_columns(file, columns, rows) assert_string_equal(sample_columns(file, columns), rows)
#define assert_stacks(file, rows) assert_columns(file, "stack", rows)

TEST(agrees_with_perf_script) {
    const char *facts =
        "json_remove(labels, '$.process'), sample_values, json_array_length(locations)";
    assert_string_equal(sample_columns(read_file("testdata/perf/fp.data"), facts),
                        sample_columns(read_file("testdata/perf/fp.txt"), facts));
    assert_rows("SELECT type, total FROM pprof_sample_types('testdata/perf/fp.data')",
                "samples|33\ncpu-clock:u|165829125");
    assert_rows("SELECT filename FROM pprof_mappings('testdata/perf/fp.data') LIMIT 1",
                "testdata/perf/orders");
}

TEST(is_symbolized_as_it_is_read) {
    const char *sql = "SELECT name, cum FROM pprof_top('testdata/perf/fp.data', 'samples') "
                      "WHERE name IN ('[orders]', 'shop::price', 'shop::checksum') ORDER BY 1";
    assert_rows(sql, "[orders]|33");
#ifdef PP_WITH_DW
    query("SELECT pprof_config('symbolize', 1)");
    assert_rows(sql, "shop::checksum|7\nshop::price|26");
#endif
}

// Event 1, whose samples are a pid, a tid and a chain. Records have no time.
static pp_str chains(void) {
    return event(1, 1, 0, IP | TID | CALLCHAIN);
}

static pp_str hit(int pid, int tid, unsigned address) {
    return record(9, 2, "q%u w%d w%d q0", address, pid, tid);
}

static pp_str map(int pid, unsigned start, unsigned length, const char *name) {
    return record(1, 2, "w%d w%d q%u q%u q0 '%s'", pid, pid, start, length, name);
}

static pp_str comm(int pid, int tid, const char *name) {
    return record(3, 0, "w%d w%d '%s'", pid, tid, name);
}

static pp_str forked(unsigned misc, int pid, int parent_pid, int tid, int parent_tid) {
    return record(7, misc, "w%d w%d w%d w%d q0", pid, parent_pid, tid, parent_tid);
}

TEST(a_sample_has_its_fields_in_the_kernels_order) {
    pp_str file = piped(
        event(1, 1, 0,
              IDENTIFIER | IP | TID | TIME | ADDR | ID | STREAM_ID | CPU | PERIOD | CALLCHAIN),
        comm(7, 7, "app"), comm(7, 8, "worker"),
        record(9, 2, "q1 q0x10 w7 w8 q500 q9 q1 q9 w0 w9 q42 q2 q0x10 q0x21 #ffffff"),
        record(9, 2, "q1 q0x10 w0 w0 q800 q9 q1 q9 w3 w9 q0 q0"));
    assert_columns(file, "sample_values, labels",
                   "[1,42]|{\"thread\":\"worker\",\"process\":\"app\",\"tid\":8,\"pid\":7,"
                   "\"cpu\":0,\"timestamp\":500}\n"
                   "[1,0]|{\"thread\":\"swapper\",\"process\":\"swapper\",\"tid\":0,\"pid\":0,"
                   "\"cpu\":3,\"timestamp\":800}");
    assert_string_equal(chains_of(file), "10 20\n10");
    assert_meta(file, "duration_nanos", "300");
    assert_columns(piped(event(1, 1, 0, IP), record(9, 2, "q1")), "sample_values, stack",
                   "[1,1000]|<unknown>");
}

TEST(an_id_tells_whose_sample_it_is) {
    pp_str file =
        piped(event(1, 1, 0, IDENTIFIER | PERIOD), event(2, 1, 2, IDENTIFIER | IP | PERIOD),
              event(3, 1, 9, IDENTIFIER), record(9, 2, "q2 q0x10 q5"), record(9, 2, "q0 q6"),
              record(9, 2, "q3"), record(9, 2, "q4 q7"));
    assert_columns(file, "sample_values", "[1,0,5]\n[1,6,0]");
    assert_meta(file, "warning", "1 samples have the id of no event, and were dropped");
    assert_columns(piped(event(1, 1, 0, IP | ADDR | ID), event(2, 1, 2, IP | ADDR | ID | PERIOD),
                         record(9, 2, "q1 q1 q2 q5"), record(9, 2, "q2 q2 q1")),
                   "sample_values", "[1,0,5]\n[1,1000,0]");
}

TEST(each_counter_that_rose_is_a_sample) {
    pp_str group = piped(event(1, 1, 0, ID | READ | CALLCHAIN, 31), event(2, 1, 2, ID, 31),
                         record(9, 2, "q1 q2 q9 q9 q100 q1 q0 q3 q2 q0 q1 q0x10"),
                         record(9, 2, "q1 q2 q9 q9 q250 q1 q0 q3 q2 q0 q1 q0x20"));
    assert_columns(group, "sample_values", "[1,100,0]\n[1,0,3]\n[1,150,0]");
    assert_string_equal(chains_of(group), "10\n10\n20");
    assert_columns(piped(event(1, 1, 0, READ, 21), record(9, 2, "q10 q9 q1 q0"),
                         record(9, 2, "q4 q9 q1 q0"), record(9, 2, "q9 q9 q1 q0")),
                   "value", "10\n5");
    assert_columns(piped(event(1, 1, 0, TID | READ, 4, INHERIT), record(9, 2, "w7 w7 q10 q1"),
                         record(9, 2, "w7 w8 q4 q1"), record(9, 2, "w7 w7 q11 q1")),
                   "value", "10\n4\n1");
}

TEST(records_are_replayed_in_order_of_time) {
    enum { FIELDS = IP | TID | TIME | ID | CPU };
    pp_str records =
        concat(record(9, 2, "q0x1000 w7 w7 q30 q1 q0"), record(9, 2, "q0x1000 w7 w7 q20 q1 q0"),
               record(1, 2, "w7 w7 q0x1000 q1 q0 'new' w7 w7 q20 q1 q0"),
               record(1, 2, "w7 w7 q0x1000 q1 q0 'old' w7 w7 q0 q0 q0"));
    assert_stacks(piped(event(1, 1, 0, FIELDS, 0, SAMPLE_ID_ALL),
                        event(2, 1, 2, FIELDS, 0, SAMPLE_ID_ALL), records),
                  "[old]\n[new]");
    assert_stacks(piped(event(1, 1, 0, FIELDS), records), "<unknown>\n<unknown>");
    assert_stacks(piped(event(1, 1, 0, IDENTIFIER | IP | TID | TIME, 0, SAMPLE_ID_ALL),
                        event(2, 1, 9, IDENTIFIER | TIME | CPU, 0, SAMPLE_ID_ALL),
                        record(9, 2, "q1 q0x1000 w7 w7 q30"),
                        record(1, 2, "w7 w7 q0x1000 q1 q0 'app' q20 q99 q2")),
                  "[app]");
}

TEST(the_newest_mapping_wins) {
    assert_stacks(
        piped(chains(), map(7, 0x1000, 0x3000, "wide"), hit(7, 7, 0x2001),
              map(7, 0x2001, 0xffe, "inner"), map(7, 0x2000, 0, "empty"), hit(7, 7, 0xfff),
              hit(7, 7, 0x2000), hit(7, 7, 0x2001), hit(7, 8, 0x2ffe), hit(7, 7, 0x2fff),
              hit(7, 7, 0x4000), hit(8, 8, 0x2001),
              record(1, 2, "w7 w7 q1 q0xffffffffffffffff q0 'all'"), hit(7, 7, 0x2001)),
        "[wide]\n<unknown>\n[wide]\n[inner]\n[inner]\n[wide]\n<unknown>\n<unknown>\n[all]");
}

TEST(a_new_process_starts_with_its_parents_mappings_and_name) {
    assert_columns(piped(chains(), comm(7, 7, "sh"), comm(7, 6, "helper"), map(7, 0x1000, 16, "a"),
                         forked(0, 8, 7, 8, 6), forked(0, 7, 7, 9, 7), forked(0x2000, 10, 7, 10, 7),
                         map(7, 0x1000, 4, "b"), hit(8, 8, 0x1000), record(3, 0x2000, "w8 w8 'cc'"),
                         map(8, 0x1004, 4, "c"), record(4, 0, "w8 w7 w8 w7 q0"), hit(8, 8, 0x1000),
                         hit(7, 9, 0x1000), hit(7, 6, 0x1004), hit(10, 10, 0x1004)),
                   "stack, json_extract(labels, '$.thread'), json_extract(labels, '$.process')",
                   "[a]|helper|helper\n[a]|cc|cc\n[b]|sh|sh\n[a]|helper|sh\n<unknown>|sh|sh");
}

TEST(a_fork_that_perf_made_up_takes_no_mapping_away) {
    assert_stacks(
        piped(chains(), map(8, 0x1000, 16, "a"), forked(0x2000, 8, 7, 8, 7), hit(8, 8, 0x1000)),
        "[a]");
}

TEST(anonymous_code_is_looked_up_in_the_jit_map) {
    const char *names[] = {"//anon",         "[heap]", "[stack:8]", "/dev/zero (deleted)",
                           "/anon_hugepage", "/SYSV00"};
    for (size_t i = 0; i < PP_COUNT(names); i++) {
        assert_stacks(piped(chains(), map(7, 4096, 16, names[i]), hit(7, 7, 4096)), "[perf-7.map]");
        assert_rows("SELECT filename, file_offset FROM pprof_mappings(:p)", "/tmp/perf-7.map|4096");
    }
    assert_stacks(piped(chains(), record(1, 0x2002, "w7 w7 q16 q16 q0 '[heap]'"), hit(7, 7, 16)),
                  "[[heap]]");
}

TEST(the_busiest_program_is_the_first_mapping) {
    bind_blob(":p", piped(chains(), map(7, 16, 16, "/bin/env"), hit(7, 7, 16),
                          record(3, 0x2000, "w7 w7 'app'"), map(7, 32, 16, "/lib/ld.so.2"),
                          map(7, 48, 16, "/bin/app"), hit(7, 7, 32), hit(7, 7, 32)));
    assert_rows("SELECT filename FROM pprof_mappings(:p)", "/bin/app\n/bin/env\n/lib/ld.so.2");
}

#define BUILD_ID "#000102030405060708090a0b0c0d0e0f10111213"

TEST(build_ids_come_from_the_list_or_the_mapping) {
    bind_blob(":p", piped(chains(), record(1, 1, "w0 w0 q1 q1 q0 '[kernel.kallsyms]_stext'"),
                          map(7, 16, 16, "short"),
                          record(10, 0x4002, "w7 w7 q32 q16 q0 w3" BUILD_ID " q0 'short'"),
                          record(10, 2, "w7 w7 q48 q16 q0 w3" BUILD_ID " q0 'none'"),
                          record(67, 1, "w0 " BUILD_ID " w2 '[kernel.kallsyms]'"),
                          record(67, 0x8002, "w0 " BUILD_ID " w2 'short'")));
    assert_rows("SELECT filename, build_id FROM pprof_mappings(:p)",
                "[kernel.kallsyms]_stext|000102030405060708090a0b0c0d0e0f10111213\n"
                "short|0001\nshort|000102\nnone|");
}

TEST(the_kernels_build_id_may_be_listed_under_a_vmlinux) {
    pp_str file = piped(chains(), record(1, 1, "w0 w0 q1 q1 q0 '[kernel.kallsyms]_text'"),
                        map(7, 16, 16, "app"), record(67, 0x8002, "w0 q1 q0 w0 w1 '/bin/sh'"),
                        record(67, 0x8001, "w0 q2 q0 w0 w1 '[xfs]'"),
                        record(67, 0x8001, "w0 q3 q0 w0 w1 '/lib/xfs.ko'"),
                        record(67, 0x8001, "w0 q4 q0 w0 w1 '/lib/nfs.ko.zst'"),
                        record(67, 0x8001, "w0 q5 q0 w0 w1 'bpf_prog_1'"),
                        record(67, 0x8001, "w0 q6 q0 w0 w1 '/home/a.ko.b/linux'"),
                        record(67, 0x8001, "w0 q7 q0 w0 w1 '/boot/other'"));
    bind_blob(":p", file);
    assert_rows("SELECT build_id FROM pprof_mappings(:p)", "06\n");
    bind_blob(":p", joined(file, record(67, 0x8001, "w0 q8 q0 w0 w1 '[kernel.kallsyms]'")));
    assert_rows("SELECT build_id FROM pprof_mappings(:p)", "08\n");
}

TEST(the_kernel_names_the_code_that_it_makes) {
    pp_str sample = record(9, 1, "q0x1008 w7 w7 q0");
    assert_stacks(piped(chains(), record(1, 1, "w0 w0 q0 q0x9000 q0 '[kernel.kallsyms]'"), sample,
                        record(17, 0, "q0x1000 w16 h1 h0 'bpf_prog_a'"), sample,
                        record(17, 0, "q0x1000 w16 h1 h1 'bpf_prog_b'"), sample,
                        record(9, 1, "q0x1010 w7 w7 q0"), hit(7, 7, 0x1008)),
                  "[[kernel.kallsyms]]\nbpf_prog_a\nbpf_prog_a\n[[kernel.kallsyms]]\n<unknown>");
    assert_rows("SELECT filename, memory_limit FROM pprof_mappings(:p) WHERE has_functions",
                "bpf_prog_a|4112");
}

TEST(steps_over_what_it_does_not_need) {
    pp_str decoy = hit(7, 7, 1);
    assert_string_equal(
        chains_of(piped(chains(), record(99, 0, "#010203"), record(66, 0, "w32 w0"), decoy,
                        record(71, 0, "q32 q0"), decoy, record(78, 0, "q0 q1 'ms'"), hit(7, 7, 2))),
        "2");
    assert_rows("SELECT key FROM pprof_meta(:p) WHERE key = 'warning' OR value = 'ms'", "");
}

TEST(warns_of_lost_records) {
    const char *lost = "perf lost 5 records; record with a lower -F or a larger -m";
    assert_meta(piped(chains(), record(2, 0, "q1 q2"), record(2, 0, "q1 q3")), "warning", lost);
    assert_meta(piped(chains(), record(13, 0, "q5")), "warning", lost);
    assert_meta(piped(chains(), record(13, 0, "q0")), "warning", "");
}

// 104 bytes of header, the id, an attribute at 112, two samples from 224, and the event's name.
static pp_str whole_file(void) {
    return concat(fields("<PERFILE2> q104 q112 q112 q112 q224 q32 q0 q0 q0x1008 q0 q0 q0 q1"),
                  attr_bytes((perf_attr){1, 0, .sample_type = IP}), fields("q104 q8"),
                  record(9, 2, "q1"), record(9, 2, "q2"), fields("q288 q0 q288 q40"),
                  fields("w1 w4 w0 w1 w12 'cpu-clock:u' q1"));
}

TEST(an_unfinished_recording_gives_what_is_whole) {
    pp_str file = whole_file();
    assert_string_equal(types_of(file), "samples count\ncpu-clock:u nanoseconds *");
    assert_meta(file, "warning", "");
    pp_str killed = patched(pp_slice(file, 0, 256), 48, fields("q0"));
    pp_str zeros = fields("q0 q0 q0");
    pp_str files[] = {killed, concat(killed, zeros, record(9, 2, "q3")), pp_slice(file, 0, 256),
                      pp_slice(file, 0, 300), patched(joined(killed, zeros), 48, fields("q999"))};
    for (size_t i = 0; i < PP_COUNT(files); i++) {
        assert_string_equal(chains_of(files[i]), "1\n2");
        assert_meta(files[i], "warning", UNFINISHED);
        assert_meta(files[i], "default_sample_type", "cpu-clock");
    }
    assert_string_equal(chains_of(pp_slice(file, 0, 255)), "1");
    assert_meta(pp_slice(killed, 0, 243), "warning",
                UNFINISHED "\noffset 240: the last record is cut off, and was dropped");
    assert_meta(piped(chains(), record(66, 0, "w8 w0")), "warning",
                "offset 128: the last record is cut off, and was dropped");
}

TEST(refuses_broken_headers) {
    pp_str file = whole_file();
    assert_refused(fields("<2ELIFREP> q0"), "this is a perf.data from a big-endian machine, which "
                                            "is not read; give the output of `perf script`");
    assert_refused(fields("<PERFFILE> q0"),
                   "this is a perf.data of the first version (PERFFILE), which is not read; give "
                   "the output of `perf script`");
    assert_refused(pp_slice(file, 0, 12), "offset 8: a field runs past the end of the file");
    assert_refused(pp_slice(file, 0, 60), "offset 60: the file ends before the end of the header");
    assert_refused(pp_slice(file, 0, 200),
                   "offset 200: the file ends before the end of the attributes");
    assert_refused(patched(file, 16, fields("q16")),
                   "offset 16: an entry of 16 bytes holds no attribute");
    assert_refused(piped(record(64, 0, "w1 w8")),
                   "offset 24: an attribute of 8 bytes is too short");
    const char *none = "offset 16: there is no attribute, so no event was recorded";
    assert_refused(patched(file, 32, fields("q0")), none);
    assert_refused(piped(hit(7, 7, 1)), none);
    const char *threads = "this was recorded with --threads, so its samples are in "
                          "other files; give the output of `perf script` instead";
    assert_refused(patched(file, 75, fields("b1")), format("offset 75: %s", threads));
    assert_refused(piped(record(80, 0, "q24 q1")), format("offset 32: %s", threads));
}

TEST(refuses_broken_records) {
    assert_refused(piped(chains(), fields("w9 h0 h7")),
                   "offset 128: a record of 7 bytes is shorter than its header");
    assert_refused(piped(chains(), record(9, 2, "q1 w7")),
                   "offset 144: a field runs past the end of its record");
    assert_refused(piped(chains(), record(9, 2, "q1 q7 q0x2000000000000001 q1")),
                   "offset 160: a count of 2305843009213693953 is more than its record can hold");
    assert_refused(piped(chains(), record(1, 2, "w7 w7 q1")),
                   "offset 152: a field runs past the end of its record");
    assert_refused(patched(whole_file(), 240, fields("q0")),
                   "offset 240: a record of 0 bytes is shorter than its header");
    assert_refused(piped(chains(), record(22, 2, "q1 q2 q1")),
                   "offset 152: a count of 2 is more than its record can hold");
    assert_refused(piped(event(1, 1, 0, PERIOD), record(9, 2, "q0x8000000000000000")),
                   "offset 128: integer overflow: the total of 'cpu-clock' does not fit 64 bits");
}

// A frame that is never ended, with one block that is stored as it is.
static pp_str zstd_stream(pp_str contents) {
    return joined(fields("#28b52ffd0000 h%zu b0", contents.len << 3), contents);
}

TEST(compressed_records_are_one_stream) {
    pp_str stream = zstd_stream(concat(hit(7, 7, 1), hit(7, 7, 2)));
    pp_str rest = pp_skip(stream, 20);
    pp_str file =
        piped(chains(), record_of(81, 0, pp_slice(stream, 0, 20)), record(68, 0, " "),
              record_of(83, 0, concat(fields("q%zu", rest.len), rest, fields("#ffffff"))));
#ifdef PP_WITH_ZSTD
    assert_string_equal(chains_of(file), "1\n2");
    assert_rows("SELECT count(*), sum(stack = '[libc.so.6];[orders];[orders]') "
                "FROM pprof_samples('testdata/perf/zstd.data')",
                "33|33");
    assert_meta(
        piped(chains(), record_of(81, 0, zstd_stream(pp_slice(hit(7, 7, 1), 0, 20)))), "warning",
        "offset 0 of the decompressed records: the last record is cut off, and was dropped");
    assert_refused(piped(chains(), record_of(81, 0, zstd_stream(record(9, 2, "q1")))),
                   "the decompressed records: offset 16: a field runs past the end of its record");
    assert_refused(piped(chains(), record_of(81, 0, zstd_stream(record(81, 0, "q1")))),
                   "the decompressed records: offset 0: a compressed record is inside another");
    assert_non_null(strstr(error_of(piped(chains(), record(81, 0, "#28b52ffd0000ffffff"))),
                           "offset 128: zstd data is corrupt"));
#else
    assert_non_null(strstr(error_of(file), "this build lacks libzstd"));
#endif
    assert_refused(piped(chains(), record(81, 0, "q1")),
                   "offset 128: a compressed record holds no zstd data");
}

// Each process has all the mappings before it, and one more.
static pp_str family(int processes) {
    pp_buffer file = pp_buffer_in(test_pool());
    pp_put(&file, piped(chains()));
    for (int pid = 2; pid <= processes; pid++)
        put_fields(&file, "w7 h0 h32 w%d w%d q%d q0 w1 h2 h42 q%d q%d q4096 q0 'a'", pid, pid - 1,
                   pid, pid, pid * 4096);
    pp_put(&file, hit(processes, processes, 2 * 4096));
    return pp_contents(&file);
}

TEST(forks_share_their_mappings_within_the_budget) {
    assert_stacks(family(20000), "[a]");
    const char *message = limit_to_a_megabyte("the parsed input");
    assert_refused(family(5000), message);
}

TEST(can_be_interrupted) {
    define_interrupt();
    bind_blob(":p", family(20000));
    assert_error("SELECT length(pprof_folded(interrupt(:p)))", "interrupted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PERF_TEST(agrees_with_perf_script),
        PERF_TEST(is_symbolized_as_it_is_read),
        PERF_TEST(a_sample_has_its_fields_in_the_kernels_order),
        PERF_TEST(an_id_tells_whose_sample_it_is),
        PERF_TEST(each_counter_that_rose_is_a_sample),
        PERF_TEST(records_are_replayed_in_order_of_time),
        PERF_TEST(the_newest_mapping_wins),
        PERF_TEST(a_new_process_starts_with_its_parents_mappings_and_name),
        PERF_TEST(a_fork_that_perf_made_up_takes_no_mapping_away),
        PERF_TEST(anonymous_code_is_looked_up_in_the_jit_map),
        PERF_TEST(the_busiest_program_is_the_first_mapping),
        PERF_TEST(build_ids_come_from_the_list_or_the_mapping),
        PERF_TEST(the_kernels_build_id_may_be_listed_under_a_vmlinux),
        PERF_TEST(the_kernel_names_the_code_that_it_makes),
        PERF_TEST(steps_over_what_it_does_not_need),
        PERF_TEST(warns_of_lost_records),
        PERF_TEST(an_unfinished_recording_gives_what_is_whole),
        PERF_TEST(refuses_broken_headers),
        PERF_TEST(refuses_broken_records),
        PERF_TEST(compressed_records_are_one_stream),
        PERF_TEST(forks_share_their_mappings_within_the_budget),
        PERF_TEST(can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
