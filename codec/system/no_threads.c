#include "system/threads.h"

size_t pp_system_cores(void) {
    return 1;
}

bool pp_system_start(pp_thread *thread) {
    (void)thread;
    return false;
}

void pp_system_join(pp_thread *thread) {
    (void)thread;
}
