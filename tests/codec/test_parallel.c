// Tasks on several threads have the outcome that they would have in order.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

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
        pp_fail(ctx, PP_MALFORMED, "task %zu", task);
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
        assert_int_equal(ctx.status, PP_MALFORMED);
        assert_string_equal(ctx.message, format("task %zu", first));
    }
}

TEST(nothing_runs_after_an_error) {
    pp_context ctx = {.threads = 4, .status = PP_TOO_LARGE};
    struct record record = {0};
    assert_false(pp_parallel(&ctx, TASKS, record_task, &record));
    assert_int_equal(record.runs[0], 0);
}

#ifdef PP_NO_THREADS
enum { AT_ONCE = 1 };
#else
enum { AT_ONCE = 4 };
#endif

struct meeting {
    pthread_t caller;
    atomic_int arrived, met, on_caller, open_to_signals, reclaiming;
};

// The deadline only keeps a failure from being a hang.
static void wait_for(atomic_int *count, int wanted) {
    for (time_t start = time(NULL); *count < wanted && time(NULL) - start < 10;)
        sched_yield();
}

static void meet(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)task, (void)worker;
    struct meeting *meeting = shared;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    bool is_caller = pthread_equal(meeting->caller, pthread_self());
    meeting->on_caller += is_caller;
    meeting->open_to_signals += !is_caller && !sigismember(&blocked, SIGINT);
    meeting->reclaiming += !is_caller && pp_reclaim(ctx);
    meeting->arrived++;
    wait_for(&meeting->arrived, AT_ONCE);
    meeting->met += meeting->arrived >= AT_ONCE;
}

static bool always(void *host) {
    (void)host;
    return true;
}

TEST(tasks_run_at_once_on_threads_that_leave_the_host_alone) {
    pp_context ctx = {.threads = 4, .reclaim = always};
    struct meeting meeting = {.caller = pthread_self()};
    assert_true(pp_parallel(&ctx, 4, meet, &meeting));
    assert_int_equal(meeting.met, 4);
    assert_int_equal(meeting.on_caller, 4 / AT_ONCE);
    assert_int_equal(meeting.open_to_signals, 0);
    assert_int_equal(meeting.reclaiming, 0);
}

static void wait_for_the_others(void *meeting) {
    wait_for(&((struct meeting *)meeting)->arrived, AT_ONCE - 1);
}

static bool is_on_thread(void *caller) {
    return pthread_equal(*(pthread_t *)caller, pthread_self());
}

static void run_until_stopped(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)task, (void)worker;
    ((struct meeting *)shared)->arrived++;
    while (pp_poll(ctx))
        sched_yield();
}

TEST(an_interrupt_on_the_calling_thread_stops_the_others) {
    struct meeting meeting = {.caller = pthread_self()};
    pp_context ctx = {.threads = 4, .cancelled = is_on_thread, .host = &meeting.caller};
    assert_false(pp_parallel_after(&ctx, wait_for_the_others, TASKS, run_until_stopped, &meeting));
    assert_int_equal(meeting.arrived, AT_ONCE - 1);
    assert_int_equal(ctx.status, PP_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_are_bounded_by_threads_and_tasks),
        cmocka_unit_test(each_task_runs_once),
        cmocka_unit_test(the_error_is_that_of_the_lowest_task),
        cmocka_unit_test(nothing_runs_after_an_error),
        cmocka_unit_test(tasks_run_at_once_on_threads_that_leave_the_host_alone),
        cmocka_unit_test(an_interrupt_on_the_calling_thread_stops_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
