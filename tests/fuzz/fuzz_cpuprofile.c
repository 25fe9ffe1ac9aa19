// V8's CPU profiles, in both layouts.
#include "fuzz/target.h"
#include "read/v8/v8.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_cpuprofile_format, input);
}
