// Life under the limits that a host may be started with: `ulimit -v` and `taskset`.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for thread affinity
#define _GNU_SOURCE

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/parallel.h"
#include "support/check.h"
#include "symbols/library.h"
#include "system/system.h"

// The sanitizers stop the process when they cannot map memory of their own.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif

static struct rlimit usual;

static int note_limit(void **state) {
    (void)state;
    return getrlimit(RLIMIT_AS, &usual);
}

static int restore_limit(void **state) {
    (void)state;
    return setrlimit(RLIMIT_AS, &usual);
}

// Leaves half a megabyte of address space, which is less than a thread's stack. Returns the limit.
static uint64_t limit_address_space(void) {
    char pages[32] = "";
#ifndef IS_SANITIZED
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (sizes) {
        assert_non_null(fgets(pages, sizeof pages, sizes));
        fclose(sizes);
    }
#endif
    if (!pages[0])
        skip();
    rlim_t bytes = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + (512 << 10);
    struct rlimit limit = {bytes, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &limit) | getrlimit(RLIMIT_AS, &limit), 0);
    if (limit.rlim_cur != bytes) // an emulator ignores it
        skip();
    return bytes;
}

TEST(a_library_is_not_entered_without_room_for_it) {
    pp_context ctx = test_context();
    assert_true(pp_has_room_for_library(&ctx));
    limit_address_space();
    assert_false(pp_has_room_for_library(&ctx));
    assert_int_equal(ctx.status, PP_OUT_OF_MEMORY);
}

TEST(running_out_of_address_space_names_the_limit) {
    assert_true(pp_system_has_room(64 << 20));
    uint64_t limit = limit_address_space();
    assert_false(pp_system_has_room(64 << 20));
    pp_context ctx = test_context();
    pp_pool pool = pp_pool_for(&ctx, "the test");
    assert_null(pp_alloc(&pool, 64 << 20, 1));
    assert_int_equal(ctx.status, PP_OUT_OF_MEMORY);
    assert_string_equal(ctx.message,
                        format("out of memory: the work does not fit the process's limit of %ju "
                               "bytes of address space (ulimit -v), which came before max_bytes",
                               (uintmax_t)limit));
}

enum { TASKS = 100 };

struct outcome {
    int runs;
    size_t worker;
};

static void note_task(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)ctx;
    struct outcome *outcome = (struct outcome *)shared + task;
    *outcome = (struct outcome){outcome->runs + 1, worker};
}

static void assert_each_task_runs_once(size_t last_worker) {
    struct outcome outcomes[TASKS] = {{0}};
    assert_true(pp_parallel(&(pp_context){.threads = 4}, TASKS, note_task, outcomes));
    for (size_t i = 0; i < TASKS; i++) {
        assert_int_equal(outcomes[i].runs, 1);
        assert_in_range(outcomes[i].worker, 0, last_worker);
    }
}

// No thread may have run before this, as the C library keeps their stacks for the next.
TEST(the_caller_does_all_tasks_if_no_thread_can_start) {
    limit_address_space();
    assert_each_task_runs_once(0);
}

TEST(tasks_run_if_only_one_core_is_allowed) {
#ifdef __linux__
    cpu_set_t allowed;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_each_task_runs_once(3);
    assert_int_equal(sched_setaffinity(0, sizeof allowed, &allowed), 0);
#else
    skip();
#endif
}

TEST(discarding_less_than_a_page_loses_no_byte) {
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    pp_str bytes = repeated(PP_STR("x"), 3 * size);
    pp_system_discard_pages(bytes.at + size, size - 1);
    assert_int_equal(strspn(bytes.at, "x"), 3 * size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_library_is_not_entered_without_room_for_it, restore_limit),
        cmocka_unit_test_teardown(running_out_of_address_space_names_the_limit, restore_limit),
        cmocka_unit_test_teardown(the_caller_does_all_tasks_if_no_thread_can_start, restore_limit),
        cmocka_unit_test(tasks_run_if_only_one_core_is_allowed),
        cmocka_unit_test(discarding_less_than_a_page_loses_no_byte),
    };
    return cmocka_run_group_tests(tests, note_limit, NULL);
}
