// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for thread affinity
#define _GNU_SOURCE
#include "system/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// Enough for the demangler. The usual 8 MiB each would count against a limit on address space.
enum { STACK_BYTES = 1 << 20 };

_Static_assert(sizeof(pthread_t) <= sizeof(void *), "a pthread_t fits a handle");

size_t pp_system_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (size_t)cores;
}

static void *enter(void *argument) {
    const pp_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

// Linux often queues a new thread behind its busy parent, for longer than a small job takes. So it
// is started on any other core, and then set free. On two cores, that takes 10 to 25% off the
// median time of pprof_top on a glob of 200 small files, or on 11 MB of folded text.
static bool create(pthread_t *id, pthread_attr_t *attributes, pp_thread *thread) {
#ifdef __GLIBC__
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) > 1) {
        cpu_set_t others = allowed;
        CPU_CLR((size_t)here, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
        if (pthread_create(id, attributes, enter, thread) != 0)
            return false;
        pthread_setaffinity_np(*id, sizeof allowed, &allowed);
        return true;
    }
#endif
    return pthread_create(id, attributes, enter, thread) == 0;
}

bool pp_system_start(pp_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t id;
    bool started = create(&id, &attributes, thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (started)
        memcpy(&thread->handle, &id, sizeof id);
    return started;
}

void pp_system_join(pp_thread *thread) {
    pthread_t id;
    memcpy(&id, &thread->handle, sizeof id);
    pthread_join(id, NULL);
}
