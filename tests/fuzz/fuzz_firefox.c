// The Firefox Profiler's JSON.
#include "fuzz/target.h"
#include "read/firefox/firefox.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_firefox_format, input);
}
