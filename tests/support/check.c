#include "support/check.h"

#include <stdio.h>

pp_context test_context(void) {
    return (pp_context){.max_bytes = PP_DEFAULT_MAX_BYTES, .threads = 1, .seed = 1};
}

pp_pool *test_pool(void) {
    static pp_context ctx = {.max_bytes = SIZE_MAX / 2};
    static pp_pool pool = {.ctx = &ctx, .contents = "the test's data"};
    return &pool;
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = pp_alloc(test_pool(), size, 1);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

pp_str repeated(pp_str piece, size_t count) {
    char *text = pp_alloc_zeroed(test_pool(), piece.len * count + 1, 1);
    for (size_t i = 0; i < count; i++)
        memcpy(text + i * piece.len, piece.at, piece.len);
    return (pp_str){text, piece.len * count};
}

// SplitMix64.
uint64_t random_below(uint64_t *state, uint64_t bound) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) % bound;
}

// AddressSanitizer guesses where a loaded library's thread-local variables lie from their address.
// Now and then it is wrong, and its search for leaks crashes.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is its own
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
