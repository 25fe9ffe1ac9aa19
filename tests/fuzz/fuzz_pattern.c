// The pattern compiler and the matcher. The first line is the pattern, and the others are texts.
#include "base/regex.h"
#include "fuzz/target.h"

static void match(const pp_context *ctx, pp_regex *anywhere, pp_regex *whole, pp_str text) {
    bool is_found = pp_regex_match(anywhere, text);
    bool is_whole = pp_regex_match(whole, text);
    bool is_found_again = pp_regex_match(anywhere, text);
    if (pp_ok(ctx) && is_whole && !is_found)
        report("a pattern matches all of a text, but is not found in it");
    if (pp_ok(ctx) && is_found != is_found_again)
        report("a second match differs from the first");
}

void fuzz(pp_context *ctx, pp_str input) {
    ctx->max_bytes *= 16; // room for the largest program
    pp_pool pool = pp_pool_for(ctx, "the pattern");
    pp_str pattern = pp_split(&input, '\n');
    pp_regex *anywhere = pp_regex_compile(&pool, pattern, PP_MATCH_ANYWHERE);
    pp_regex *whole = pp_regex_compile(&pool, pattern, PP_MATCH_WHOLE);
    if (anywhere && whole) {
        match(ctx, anywhere, whole, pattern);
        match(ctx, anywhere, whole, input);
        while (input.len > 0)
            match(ctx, anywhere, whole, pp_split(&input, '\n'));
    }
    if (!anywhere || !whole || !pp_ok(ctx))
        report(flaw_in_error(ctx));
    pp_pool_free(&pool);
}
