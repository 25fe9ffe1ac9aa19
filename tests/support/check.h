// cmocka, with the headers that it expects before it.
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"

// Defines a test that has no use for cmocka's state.
#ifdef PP_WITH_DW
#define IS_BUILT_WITH_DW 1
#else
#define IS_BUILT_WITH_DW 0
#endif

// The extension is built without the headers of the libraries that it loads, but its tests use
// them, and are left out where they are missing.
#if !__has_include(<elfutils/libdw.h>) || !__has_include(<lzma.h>)
#undef PP_WITH_DW
#undef PP_WITH_LZMA
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

// A context with the default limit, one thread and a fixed seed.
pp_context test_context(void);

// Memory that lasts until the suite ends, with no limit.
pp_pool *test_pool(void);

// Like sprintf(), into the test pool.
const char *format(const char *pattern, ...) PP_PRINTF(1, 2);

// `piece`, `count` times over, in the test pool and with a NUL after it.
pp_str repeated(pp_str piece, size_t count);

// The next of a seeded sequence of numbers below `bound`.
uint64_t random_below(uint64_t *state, uint64_t bound);

#define assert_str(actual, expected) assert_string_equal(pp_copy(test_pool(), actual).at, expected)

#endif
