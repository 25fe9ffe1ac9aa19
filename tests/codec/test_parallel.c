// Tasks on several threads have the outcome that they would have in order.
#include <pthread.h>

#include "base/parallel.h"
#include "support/check.h"

enum { TASKS = 500 };

struct record {
    size_t first_failure;
    int runs[TASKS];
    size_t workers[TASKS];
    pthread_t threads[TASKS];
};

static void record_task(pp_context *ctx, void *shared, size_t task, size_t worker) {
    struct record *record = shared;
    record->runs[task]++;
    record->workers[task] = worker;
    record->threads[task] = pthread_self();
    if (task >= record->first_failure)
        pp_fail(ctx, PP_WIRE, "task %zu", task);
}

TEST(workers_are_bounded_by_threads_and_tasks) {
    assert_int_equal(pp_workers(&(pp_context){.threads = 0}, 9), 1);
    assert_int_equal(pp_workers(&(pp_context){.threads = 4}, 0), 1);
    assert_int_equal(pp_workers(&(pp_context){.threads = 4}, 3), 3);
    assert_int_equal(pp_workers(&(pp_context){.threads = 4}, 9), 4);
    assert_int_equal(pp_workers(&(pp_context){.threads = 1000}, 1000), PP_MAX_THREADS);
}

TEST(each_task_runs_once) {
    for (size_t threads = 1; threads <= 8; threads++) {
        pp_context ctx = {.threads = threads};
        struct record record = {.first_failure = TASKS};
        assert_true(pp_parallel(&ctx, 0, record_task, &record));
        assert_true(pp_parallel(&ctx, TASKS, record_task, &record));
        for (size_t i = 0; i < TASKS; i++) {
            assert_int_equal(record.runs[i], 1);
            assert_in_range(record.workers[i], 0, threads - 1);
            assert_true(threads > 1 || pthread_equal(record.threads[i], pthread_self()));
        }
    }
}

TEST(the_error_is_that_of_the_lowest_task) {
    for (size_t first = 0; first < TASKS; first += 7) {
        pp_context ctx = {.threads = 1 + first % 8};
        struct record record = {.first_failure = first};
        assert_false(pp_parallel(&ctx, TASKS, record_task, &record));
        assert_int_equal(ctx.status, PP_WIRE);
        assert_string_equal(ctx.message, format("task %zu", first));
    }
}

TEST(nothing_runs_after_an_error) {
    pp_context ctx = {.threads = 4, .status = PP_TOO_LARGE};
    struct record record = {0};
    assert_false(pp_parallel(&ctx, TASKS, record_task, &record));
    assert_int_equal(record.runs[0], 0);
}

static bool is_on_thread(void *caller) {
    return pthread_equal(*(pthread_t *)caller, pthread_self());
}

static void run_until_stopped(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)shared, (void)task, (void)worker;
    while (pp_poll(ctx))
        sched_yield();
}

TEST(an_interrupt_on_the_calling_thread_stops_the_others) {
    pthread_t caller = pthread_self();
    pp_context ctx = {.threads = 4, .cancelled = is_on_thread, .host = &caller};
    assert_false(pp_parallel(&ctx, TASKS, run_until_stopped, NULL));
    assert_int_equal(ctx.status, PP_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_are_bounded_by_threads_and_tasks),
        cmocka_unit_test(each_task_runs_once),
        cmocka_unit_test(the_error_is_that_of_the_lowest_task),
        cmocka_unit_test(nothing_runs_after_an_error),
        cmocka_unit_test(an_interrupt_on_the_calling_thread_stops_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
