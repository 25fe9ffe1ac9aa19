// R's Rprof.
#include "fuzz/target.h"
#include "read/rprof.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_rprof_format, input);
}
