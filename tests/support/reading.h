// Reading bytes with the codec alone.
#ifndef TESTS_SUPPORT_READING_H
#define TESTS_SUPPORT_READING_H

#include "model/profile.h"
#include "support/fixture.h"

// The profile in `data`, which lasts until the suite ends. The test fails if there is none.
const pp_profile *decoded(pp_str data);

// The context after an attempt to read `data` under that limit.
const pp_context *outcome_of_reading(pp_str data, size_t max_bytes);

#define assert_unreadable(data, expected_status, expected_message)                                 \
    do {                                                                                           \
        const pp_context *outcome = outcome_of_reading(data, PP_DEFAULT_MAX_BYTES);                \
        assert_string_equal(outcome->message, expected_message);                                   \
        assert_int_equal(outcome->status, expected_status);                                        \
    } while (0)

#endif
