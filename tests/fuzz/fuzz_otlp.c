// OpenTelemetry's profiles.
#include "fuzz/target.h"
#include "read/otlp/otlp.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_otlp_format, input);
}
