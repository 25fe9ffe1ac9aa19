// profile.proto, by way of all that comes before a reader: decompression, UTF-16 and detection.
#include "fuzz/target.h"
#include "read/read.h"

void fuzz(pp_context *ctx, pp_str input) {
    pp_pool pool = pp_pool_for(ctx, "the input");
    report(flaw_in_outcome(ctx, pp_read(&pool, input)));
}
