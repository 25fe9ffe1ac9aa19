// The demangler, in each style, on each word of the input.
#include "fuzz/target.h"
#include "symbols/demangle.h"

static void demangle(pp_buffer *out, pp_str name) {
    for (pp_name_style style = PP_STYLE_SIMPLE; style <= PP_STYLE_NONE; style++) {
        if (pp_demangle(out, name, style) && (out->len == 0 || out->len > 64 << 10))
            report("a demangled name is empty or too long");
        out->len = 0;
        pp_put(out, name);
        pp_restyle_plain(out, style);
        pp_restyle_cxx(out, style);
        pp_restyle_rust_v0(out, style);
        if (out->len > name.len)
            report("a style has made a name longer");
    }
}

void fuzz(pp_context *ctx, pp_str input) {
    pp_pool pool = pp_pool_for(ctx, "the name");
    pp_buffer out = pp_buffer_in(&pool);
    while (input.len > 0)
        for (pp_str line = pp_split(&input, '\n'); line.len > 0;)
            demangle(&out, pp_split(&line, '\t'));
    if (!pp_ok(ctx))
        report(flaw_in_error(ctx));
    pp_pool_free(&pool);
}
