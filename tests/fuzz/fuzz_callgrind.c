// Callgrind and Cachegrind.
#include "fuzz/target.h"
#include "read/callgrind/callgrind.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_callgrind_format, input);
}
