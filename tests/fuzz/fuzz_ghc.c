// GHC's reports, as text and as JSON.
#include "fuzz/target.h"
#include "read/ghc/ghc.h"

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_ghc_format, input);
}
