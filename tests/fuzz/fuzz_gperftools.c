// gperftools' CPU, heap, contention and thread profiles.
#include "fuzz/target.h"
#include "read/legacy/legacy.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_gperftools_format, input);
}
