// Go's text profiles and goroutine dumps.
#include "fuzz/target.h"
#include "read/legacy/legacy.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_go_text_format, input);
}
