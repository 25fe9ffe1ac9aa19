// ArkCompiler's .aspt. Whatever paths a trace names, only the project's .abc files are opened.
#include "fuzz/target.h"
#include "read/ark/aspt.h"

static bool is_ours(const char *path) {
    pp_str name = pp_cstr(path);
    return pp_take_prefix(&name, PP_STR("testdata/ark/")) && !pp_contains(name, PP_STR("/"));
}

void fuzz(pp_context *ctx, pp_str input) {
    ctx->input_path = "testdata/ark/trace.aspt";
    ctx->may_open = is_ours;
    fuzz_reader(ctx, &pp_aspt_format, input);
}
