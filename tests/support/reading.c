#include "support/reading.h"

#include "read/read.h"

// From a copy of the exact size, so that a sanitizer sees any read past its end.
static pp_profile *read_copy(pp_context *ctx, pp_str data) {
    char *copy = memcpy(pp_alloc(test_pool(), data.len, 1), data.at, data.len);
    pp_str exact = {copy, data.len};
    pp_pool input = pp_pool_for(ctx, "the input");
    pp_profile *profile = pp_read(&input, exact);
    pp_release(test_pool(), copy);
    return profile;
}

const pp_profile *decoded(pp_str data) {
    pp_context ctx = test_context();
    pp_profile *profile = read_copy(&ctx, data);
    assert_string_equal(ctx.message, "");
    pp_pool_move(test_pool(), &profile->pool);
    return profile;
}

const pp_context *outcome_of_reading(pp_str data, size_t max_bytes) {
    static pp_context ctx;
    ctx = test_context();
    ctx.max_bytes = max_bytes;
    pp_profile *profile = read_copy(&ctx, data);
    assert_int_equal(profile != NULL, pp_ok(&ctx));
    pp_profile_free(profile);
    return &ctx;
}
