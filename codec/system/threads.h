// Threads, where the host has them. no_threads.c is for where it does not.
#ifndef PP_SYSTEM_THREADS_H
#define PP_SYSTEM_THREADS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void (*run)(void *argument);
    void *argument;
    void *handle;
} pp_thread;

// How many threads can run at once. At least 1.
size_t pp_system_cores(void);

// False if the system has no thread to give. Otherwise `thread` must stay where it is until it has
// been joined. It has 1 MiB of stack, and the host's signal handlers never run on it.
bool pp_system_start(pp_thread *thread);
void pp_system_join(pp_thread *thread);

#endif
