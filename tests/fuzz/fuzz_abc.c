// ArkCompiler's .abc. The reader must be safe whatever the checksum, so that field serves to say
// which methods are looked up.
#include "fuzz/target.h"

enum { FILE_SIZE_AT = 16, LOOKUPS = 32 };

// A copy whose header has the right size, which a mutation would seldom get right.
static pp_str with_true_size(pp_pool *pool, pp_str input) {
    char *copy = memcpy(pp_alloc(pool, input.len, 1), input.at, input.len);
    for (size_t i = 0; i < 4 && FILE_SIZE_AT + i < input.len; i++)
        copy[FILE_SIZE_AT + i] = (char)(input.len >> 8 * i);
    return (pp_str){copy, input.len};
}

void fuzz(pp_context *ctx, pp_str input) {
    pp_pool pool = pp_pool_for(ctx, "the methods");
    pp_abc abc;
    if (!pp_abc_open(with_true_size(&pool, input), &abc)) {
        pp_abc_is_intact(&abc);
        pp_abc_method method = pp_abc_method_in(&pool);
        for (uint32_t i = 0; i < LOOKUPS; i++)
            report(flaw_in_method(&abc, (uint32_t)(abc.checksum % input.len) + i, &method));
    }
    pp_pool_free(&pool);
}
