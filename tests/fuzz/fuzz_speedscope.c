// speedscope's JSON.
#include "fuzz/target.h"
#include "read/speedscope.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_speedscope_format, input);
}
