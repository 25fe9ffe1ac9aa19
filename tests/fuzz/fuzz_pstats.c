// Python's cProfile.
#include "fuzz/target.h"
#include "read/pstats/pstats.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_pstats_format, input);
}
