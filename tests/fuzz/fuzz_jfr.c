// Java Flight Recorder.
#include "fuzz/target.h"
#include "read/jfr/jfr.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_jfr_format, input);
}
