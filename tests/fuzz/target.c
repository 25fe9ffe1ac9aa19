#include "fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>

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

void fuzz_reader(pp_context *ctx, const pp_format *format, pp_str input, const pp_origin *origin) {
    pp_builder builder;
    if (!format->detect(input) || !pp_builder_init(&builder, ctx))
        return;
    format->read(&builder, input, origin);
    report(flaw_in_outcome(ctx, pp_builder_finish(&builder)));
}
