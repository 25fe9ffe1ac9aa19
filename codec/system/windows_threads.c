#include "system/threads.h"

#include <process.h>
#include <windows.h>

enum { STACK_BYTES = 1 << 20 };

size_t pp_system_cores(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static unsigned __stdcall enter(void *argument) {
    const pp_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool pp_system_start(pp_thread *thread) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as an integer
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void pp_system_join(pp_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}
