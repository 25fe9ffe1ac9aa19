// A program to record. Two callers share `checksum`, and `load` keeps memory that `scan` does not.
#include <stdlib.h>

#define FRAME __attribute__((noinline))
#ifndef ROUNDS
#define ROUNDS 2000000
#endif

static volatile unsigned sum;
static void *volatile block;

FRAME static void checksum(unsigned rounds) {
    for (unsigned i = 0; i < rounds; i++)
        sum = sum * 31 + i;
}

FRAME static void load(unsigned rounds) {
    block = malloc(1 << 20);
    checksum(3 * rounds);
    sum++;
}

FRAME static void scan(unsigned rounds) {
    block = malloc(1 << 19);
    checksum(rounds);
    free(block);
    sum++;
}

int main(void) {
    for (int i = 0; i < 20; i++) {
        load(ROUNDS);
        scan(ROUNDS);
    }
    return 0;
}
