// Unwinding `perf record --call-graph dwarf`. `make test-perf` has the harder programs.
#include "support/perf_data.h"

#define MISSING(why)                                                                               \
    "the callers in user code are missing, because " why "; `perf script` prints them"
#define DEPTHS "SELECT json_array_length(locations), count(*) FROM pprof_samples(:p) GROUP BY 1"

enum { BP_SP_IP = 0x1c0, DWARF = IP | TID | CALLCHAIN | REGS_USER | STACK_USER };

static const char *unwinding_warnings(pp_str file) {
    bind_blob(":p", file);
    return query("SELECT value FROM pprof_meta(:p) WHERE key = 'warning' "
                 "AND value NOT LIKE 'symbols of %' AND value NOT LIKE '%mangled%'");
}

static pp_str recording(void) {
    return read_file("testdata/perf/dwarf.data");
}

TEST(needs_the_right_to_open_files) {
    const char *off =
        MISSING("--call-graph dwarf is not unwound in the sandbox, or with 'symbolize' off");
    query("SELECT pprof_config('symbolize', 0)");
    assert_string_equal(unwinding_warnings(recording()), off);
    assert_rows(DEPTHS, "1|35");
    query("SELECT pprof_config('symbolize', 1), pprof_config('sandbox', 1)");
    assert_string_equal(unwinding_warnings(recording()), off);
    assert_rows(DEPTHS, "1|35");
}

TEST(needs_a_known_architecture) {
    const char *other = MISSING("--call-graph dwarf is unwound only for x86-64 and Arm64");
    assert_string_equal(unwinding_warnings(piped(event(1, 1, 0, DWARF, .registers = BP_SP_IP),
                                                 record(9, 2, "q1 q7 q0 q1 q0 q0 q1 q0"))),
                        other);
    assert_string_equal(unwinding_warnings(piped(event(1, 1, 0, DWARF, .registers = 0x1180),
                                                 record(9, 2, "q1 q7 q0 q2 q0 q0 q1 q0"))),
                        other);
    assert_string_equal(unwinding_warnings(piped(event(1, 1, 0, DWARF, .registers = BP_SP_IP),
                                                 record(9, 1, "q1 q0 q0 q0 q0"))),
                        "");
}

#ifdef PP_WITH_DW

// The program is mapped at 0x10000, and a JIT compiler's code at 0x90000.
static pp_str file_with(const char *program, perf_attr attr, pp_str sample) {
    return piped(record_of(64, 0, attr_bytes(attr)),
                 record(1, 2, "w7 w7 q0x10000 q0x1000 q0 '%s'", program),
                 record(1, 2, "w7 w7 q0x90000 q0x1000 q0 '//anon'"), sample);
}

// The stack pointer is 0x5000. `stack` is its size, the copy, and how much of that is used.
static pp_str stopped_in(const char *program, unsigned ip, unsigned bp, const char *stack) {
    return file_with(program, (perf_attr){1, 0, DWARF, .registers = BP_SP_IP},
                     record(9, 2, "q%u w7 w7 q0 q2 q%u q0x5000 q%u %s", ip, bp, ip, stack));
}

static pp_str stopped_at(unsigned ip, unsigned bp, const char *stack) {
    return stopped_in("testdata/perf/orders", ip, bp, stack);
}

TEST(agrees_with_perf_script_as_far_as_the_binaries_are_there) {
    assert_string_equal(
        unwinding_warnings(recording()),
        "the callers of code in /opt/demo/lib/libc.so.6 are missing: unwinding "
        "needs the build that was profiled; put it back at that path, add it to "
        "~/.debug with `perf buildid-cache --add FILE`, or give the output of `perf script`");
    assert_rows(
        "SELECT stack, count(*) FROM pprof_samples(pprof_filter(:p, 'noinlines')) GROUP BY 1",
        "[libc.so.6];main;shop::serve;shop::checksum|11\n"
        "[libc.so.6];main;shop::serve;shop::price|24");
}

// By objdump: price() starts at 0x7a0 and makes no frame, the call in main() returns to 0x68d, and
// there the return address is above the frame pointer. An entry of the PLT starts at 0x610.
#define IN_PRICE 0x107ed
#define IN_MAIN "q0x1068d"

TEST(follows_the_rules_of_each_address) {
    assert_string_equal(
        chains_of(stopped_at(IN_PRICE, 0x5010, "q32 " IN_MAIN " q0 q0 q0x90011 q32")),
        "107ed 1068c 90010");
}

TEST(evaluates_the_expression_of_the_plt) {
    const char *stack = "q16 q0x90011 q0x90021 q16";
    assert_string_equal(chains_of(stopped_at(0x10610, 0, stack)), "10610 90010");
    assert_string_equal(chains_of(stopped_at(0x1061b, 0, stack)), "1061b 90020");
}

TEST(code_without_tables_is_left_by_its_frame_pointer) {
    assert_string_equal(
        chains_of(stopped_at(0x90000, 0x5000, "q32 q0x5010 q0x90011 q0x5000 q0x90021 q32")),
        "90000 90010 90020");
    assert_string_equal(chains_of(stopped_at(0x90000, 0x5000, "q16 q0x5000 q0x777 q16")), "90000");
}

TEST(stops_at_the_end_of_the_copy) {
    assert_string_equal(unwinding_warnings(stopped_at(IN_PRICE, 0x5010, "q8 " IN_MAIN " q8")),
                        "1 stacks lack their outermost callers, because perf copied too little; "
                        "record with a larger size, up to --call-graph dwarf,65528");
    pp_str unused = stopped_at(IN_PRICE, 0x5010, "q8 " IN_MAIN " q0");
    assert_string_equal(chains_of(unused), "107ed");
    assert_string_equal(unwinding_warnings(unused), "");
    assert_string_equal(chains_of(stopped_at(IN_PRICE, 0, "q0")), "107ed");
}

TEST(the_kernels_frames_come_first_and_raw_data_and_branches_are_passed_over) {
    perf_attr attr = {1, 0, DWARF | RAW | BRANCH_STACK, .branch_sample_type = 0xa0008,
                      .registers = BP_SP_IP};
    pp_str sample = record(9, 1,
                           "q5 w7 w7 q3 q0xffffffffffffff80 q5 q9  w4 w1  q1 q1 q1 q1 q1 q1 "
                           "q2 q0 q0x5000 q0x107ed q8 " IN_MAIN " q8");
    assert_string_equal(chains_of(file_with("testdata/perf/orders", attr, sample)),
                        "5 8 107ed 1068c");
}

TEST(another_build_is_not_used) {
    pp_str file = joined(stopped_at(IN_PRICE, 0x5010, "q8 " IN_MAIN " q8"),
                         record(67, 0, "w0 q1 q2 q3 'testdata/perf/orders'"));
    assert_string_equal(chains_of(file), "107ed");
    assert_non_null(strstr(unwinding_warnings(file), "code in testdata/perf/orders are missing"));
}

TEST(a_binary_that_appears_is_noticed) {
    write_file("perf.data", stopped_in("late", IN_PRICE, 0x5010, "q8 " IN_MAIN " q8"));
    const char *depth = "SELECT json_array_length(locations) FROM pprof_samples('perf.data')";
    assert_rows(depth, "1");
    write_file("late", read_file("testdata/perf/orders"));
    assert_rows(depth, "2");
}

// The registers and stack are real, from within leaf(), but for the program counter.
static pp_str on_arm64_at(unsigned pc) {
    pp_str snapshot = read_file("testdata/symbols/snapshot-arm64.out");
    pp_str registers = joined(pp_slice(snapshot, 0, 32 * sizeof(uint64_t)), fields("q%u", pc));
    pp_str stack = pp_skip(snapshot, registers.len);
    pp_str size = fields("q%zu", stack.len);
    return piped(
        event(1, 1, 0, DWARF, .registers = 0x1ffffffff),
        record(1, 2, "w7 w7 q0x201000 q0x1000 q0 'testdata/symbols/snapshot-arm64'"),
        record(1, 2, "w7 w7 q0x301000 q0x1000 q0 'testdata/symbols/stubs-arm64.so'"),
        record(1, 2, "w7 w7 q0x90000 q0x1000 q0 '//anon'"),
        record_of(9, 2, concat(fields("q%u w7 w7 q0 q2", pc), registers, size, stack, size)));
}

// The callers are those in snapshot.c, and the addresses are within its calls by objdump.
TEST(arm64_is_unwound_through_signed_return_addresses) {
    assert_string_equal(chains_of(on_arm64_at(0x201448)), "201448 20139f 20136f 201323 201303");
    assert_rows("SELECT stack FROM pprof_samples(:p)",
                "_start;run;variable_frame;fixed_frame;leaf");
    assert_string_equal(unwinding_warnings(on_arm64_at(0x201448)), "");
}

TEST(a_stub_of_arm64_returns_to_the_link_register) {
    assert_string_equal(chains_of(on_arm64_at(0x301618)), "301618 20139f 20136f 201323 201303");
}

// Only variable_frame() keeps a frame pointer.
TEST(after_a_frame_pointer_on_arm64_only_frame_pointers_lead_on) {
    assert_string_equal(chains_of(on_arm64_at(0x90000)), "90000 201323");
}

// By readelf, .eh_frame_hdr and .eh_frame are within these offsets.
TEST(damaged_tables_do_no_harm) {
    pp_str binary = read_file("testdata/perf/orders");
    for (size_t at = 0x8d4; at < 0xa10; at++) {
        const char *name = format("damaged-%zu", at);
        write_file(name, patched(binary, at, fields("b%d", at % 2 ? 0x0f : 0x90)));
        const char *addresses =
            chains_of(stopped_in(name, IN_PRICE, 0x5010, "q32 " IN_MAIN " q0 q0 q0x90011 q32"));
        assert_true(pp_starts_with(pp_cstr(addresses), PP_STR("107ed")));
    }
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(needs_the_right_to_open_files),
        SQL_TEST(needs_a_known_architecture),
#ifdef PP_WITH_DW
        SQL_TEST(agrees_with_perf_script_as_far_as_the_binaries_are_there),
        SQL_TEST(follows_the_rules_of_each_address),
        SQL_TEST(evaluates_the_expression_of_the_plt),
        SQL_TEST(code_without_tables_is_left_by_its_frame_pointer),
        SQL_TEST(stops_at_the_end_of_the_copy),
        SQL_TEST(the_kernels_frames_come_first_and_raw_data_and_branches_are_passed_over),
        SQL_TEST(another_build_is_not_used),
        SQL_TEST(a_binary_that_appears_is_noticed),
        SQL_TEST(arm64_is_unwound_through_signed_return_addresses),
        SQL_TEST(a_stub_of_arm64_returns_to_the_link_register),
        SQL_TEST(after_a_frame_pointer_on_arm64_only_frame_pointers_lead_on),
        SQL_TEST(damaged_tables_do_no_harm),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
