// Chrome traces.
#include "fuzz/target.h"
#include "read/v8/v8.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_chrome_trace_format, input);
}
