// Failed allocations while names are found and demangled, and damaged ELF files.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr
#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hardening/faults/allocator.h"
#include "hardening/faults/failing.h"
#include "support/addresses.h"
#include "support/elf_image.h"
#include "support/perf_data.h"
#include "symbols/cxx_runtime.h"
#include "symbols/library.h"

#define SYMBOLIZE "SELECT pprof_folded(pprof_symbolize('addresses.pb', 'path=.'))"

TEST(maps_survive) {
    write_file("perf-99999999.map", PP_STR("7100 10 f\n7200 10 g\n"));
    write_file("kallsyms", PP_STR("ffffffff81000000 T _text\nffffffff81000100 T schedule\n"));
    uint64_t text = 0xffffffff81000000;
    write_file("addresses.pb",
               profile_of({"/tmp/perf-99999999.map", NULL, 0x7000, 0, {0x100, 0x200}},
                          {"[kernel.kallsyms]_text", NULL, text, text, {0x100}}));
    survives_running(SYMBOLIZE);
}

TEST(demangling_survives) {
    survives(
        "SELECT pprof_demangle('_Z1fIJiiEEvDpT_', 'full'), pprof_demangle('_RNvC1au8gdel_5qa')");
    write_file("mangled.folded", PP_STR("main;_ZN3geo4areaEd 1\n"));
    survives("SELECT pprof_folded(pprof_filter('mangled.folded', 'demangle'))");
}

// Whether the name comes out. If not, the error must be a want of memory.
static bool runtime_demangles(long successes) {
    pp_context ctx = test_context();
    pp_pool pool = pp_pool_for(&ctx, "the name");
    pp_buffer out = pp_buffer_in(&pool);
    fail_allocation(successes, true);
    bool is_done = pp_demangle_by_runtime(&out, (char[]){"_ZN1a1fEv"}, false);
    stop_failing();
    assert_int_equal(ctx.status, is_done ? PP_OK : PP_OUT_OF_MEMORY);
    pp_pool_free(&pool);
    return is_done;
}

TEST(a_want_of_memory_is_not_taken_for_a_missing_library_or_a_bad_name) {
    assert_true(runtime_demangles(LONG_MAX));
    long successes = 0;
    while (!runtime_demangles(successes))
        successes++;
    assert_true(successes > 1);

    pp_context ctx = test_context();
    fail_allocation(0, true);
    pp_loading outcome = pp_load_library(&ctx, "libabsent.so", (const char *[]){NULL}, NULL);
    stop_failing();
    assert_int_equal(outcome, PP_LIBRARY_FAILED);
    assert_int_equal(ctx.status, PP_OUT_OF_MEMORY);
}

#ifdef PP_WITH_DW
TEST(a_table_of_symbols_survives) {
    write_file("lib.so", symbols_file("libprice-split.so"));
    write_file("addresses.pb", profile_of({"lib.so", NULL, 0x7000, 0x1000, {0x197, 0x137}},
                                          {"gone.so", NULL, 0x9000, 0, {1}}));
    survives_running(SYMBOLIZE);
}

// A synthetic recording, whose binary has no build id.
TEST(naming_afresh_from_a_linked_debug_file_survives) {
    pp_str debug = elf_of(.symbols = {{"f", .address = 0x1100}});
    write_file("lib.so", elf_of(.sections = {link_to("lib.dbg", debug, false)}));
    write_file("perf.data",
               piped(event(1, 1, 0, IP | TID), record(1, 2, "w7 w7 q0x7000 q0x1000 q0 'lib.so'"),
                     record(9, 2, "q0x7100 w7 w7"), fields("w9 h2 h100"))); // cut off: a warning
    const char *sql = "SELECT name FROM pprof_functions(pprof_symbolize('perf.data'))";
    assert_rows(sql, "f");
    survives(sql);
}

TEST(stubs_and_embedded_symbols_survive) {
    write_file("stubs.so", symbols_file("stubs-ibt.so"));
    write_file("mini.so", symbols_file("libprice-mini.so"));
    write_file("addresses.pb", profile_of({"stubs.so", NULL, 0x7000, 0, {0x3a0, 0x3b0}},
                                          {"mini.so", NULL, 0x17000, 0x1000, {0x137}},
                                          {"[vdso]", "0a0b0c0d", 0x27000, 0, {0x800}}));
    survives_running(SYMBOLIZE);
}

enum { SURVIVED = 10, NOTHING_FAILED, KNOWN_CRASH, WRONG };

// In the known crash, dwarf_ranges() is the first to use the table of abbreviations, which is NULL.
// That function calls no code of ours.
// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): the process has one thread
static void judge_crash(int number, siginfo_t *facts, void *context) {
    (void)number;
    (void)context;
    stop_failing();
    void *calls[16];
    int depth = backtrace(calls, PP_COUNT(calls));
    for (int i = 0; i < depth && (uintptr_t)facts->si_addr < 4096; i++) {
        Dl_info it;
        if (dladdr(calls[i], &it) && it.dli_sname && strcmp(it.dli_sname, "dwarf_ranges") == 0)
            _exit(KNOWN_CRASH);
    }
    backtrace_symbols_fd(calls, depth, STDERR_FILENO);
    _exit(WRONG);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)

static int outcome_with_failure(long successes) {
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(db, SYMBOLIZE " = 'discount 1\nprice_item;tax 1\n'", -1, &statement, NULL);
    fail_allocation(successes, false);
    int code = sqlite3_step(statement);
    bool has_failed = stop_failing();
    if (code != SQLITE_NOMEM && (code != SQLITE_ROW || !sqlite3_column_int(statement, 0)))
        return WRONG;
    return has_failed ? SURVIVED : NOTHING_FAILED;
}

// libdw does not check one allocation here, for the table of abbreviations. It cannot fail for
// real, since far more was free just before; but here it does, so each try has a process of its
// own.
TEST(dwarf_survives_all_that_libdw_checks) {
    write_file("lib.so", symbols_file("libprice-lld.so"));
    write_file("addresses.pb", profile_of({"lib.so", NULL, 0x7000, 0, {0x8b4, 0x747}}));
    assert_rows("SELECT pprof_config('threads', 1)", "1");
    assert_rows(SYMBOLIZE, "discount 1\nprice_item;tax 1\n");
    int crashes = 0;
    int status = 0;
    for (long successes = 0; WEXITSTATUS(status) != NOTHING_FAILED; successes++) {
        pid_t child = fork();
        if (child == 0) {
            sigaction(SIGSEGV,
                      &(struct sigaction){.sa_sigaction = judge_crash, .sa_flags = SA_SIGINFO},
                      NULL);
            _exit(outcome_with_failure(successes));
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFEXITED(status));
        assert_in_range(WEXITSTATUS(status), SURVIVED, KNOWN_CRASH);
        crashes += WEXITSTATUS(status) == KNOWN_CRASH;
        assert_in_range(crashes, 0, 1);
    }
}

static void assert_tolerated(pp_str binary) {
    write_file("lib.so", binary);
    assert_rows("SELECT count(*) FROM pprof_samples(pprof_symbolize('addresses.pb'))", "3");
}

TEST(a_damaged_binary_is_at_worst_a_warning) {
    write_file("addresses.pb", profile_of({"lib.so", NULL, 0x7000, 0, {0x747, 0x8b4, 0x82b}}));
    pp_str sound = symbols_file("libprice-lld.so");
    for (size_t length = 0; length < sound.len; length += 61)
        assert_tolerated(pp_slice(sound, 0, length));
    char *bytes = (char *)pp_copy(test_pool(), sound).at;
    uint64_t random = 1;
    for (size_t at = 0; at < sound.len; at++) {
        bytes[at] = (char)(sound.at[at] ^ (char)(1 + random_below(&random, 255)));
        assert_tolerated((pp_str){bytes, sound.len});
        bytes[at] = sound.at[at];
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(maps_survive),
        SQL_TEST(demangling_survives),
        SQL_TEST(a_want_of_memory_is_not_taken_for_a_missing_library_or_a_bad_name),
#ifdef PP_WITH_DW
        SQL_TEST(a_table_of_symbols_survives),
        SQL_TEST(naming_afresh_from_a_linked_debug_file_survives),
        SQL_TEST(stubs_and_embedded_symbols_survive),
        SQL_TEST(a_damaged_binary_is_at_worst_a_warning),
        SQL_TEST(dwarf_survives_all_that_libdw_checks),
#endif
    };
    return cmocka_run_group_tests(tests, failing_setup, NULL);
}
