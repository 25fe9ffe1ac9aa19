// Keeps two threads busy, each in a function of its own.
#include <pthread.h>

enum { ROUNDS = 100000000 };

static void *count_up(void *unused) {
    for (volatile int i = 0; i < ROUNDS; i++)
        continue;
    return unused;
}

static void count_down(void) {
    for (volatile int i = ROUNDS; i > 0; i--)
        continue;
}

int main(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, count_up, NULL) != 0)
        return 1;
    count_down();
    return pthread_join(thread, NULL);
}
