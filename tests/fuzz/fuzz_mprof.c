// Mono's .mprof.
#include "fuzz/target.h"
#include "read/mono/mono.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_mprof_format, input);
}
