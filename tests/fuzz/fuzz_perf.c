// Linux perf's perf.data.
#include "fuzz/target.h"
#include "read/perf/perf.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_perf_format, input);
}
