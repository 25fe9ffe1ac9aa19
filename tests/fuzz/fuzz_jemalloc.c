// jemalloc's heap profiles.
#include "fuzz/target.h"
#include "read/legacy/legacy.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_jemalloc_format, input);
}
