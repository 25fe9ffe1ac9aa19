#include "fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "read/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz(&(pp_context){.max_bytes = 256 << 10, .seed = 1}, (pp_str){(const char *)data, size});
    return 0;
}

void report(const char *flaw) {
    if (!flaw)
        return;
    fprintf(stderr, "FLAW: %s\n", flaw);
    abort();
}

void fuzz_reader(pp_context *ctx, const pp_format *format, pp_str input) {
    pp_pool pool = pp_pool_for(ctx, "the input");
    const pp_format *const only[] = {format, NULL};
    report(flaw_in_outcome(ctx, pp_read_as(only, &pool, input)));
}
