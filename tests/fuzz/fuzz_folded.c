// Folded stacks.
#include "fuzz/target.h"
#include "read/folded.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_folded_format, input);
}
