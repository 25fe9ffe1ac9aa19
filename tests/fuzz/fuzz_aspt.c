// ArkCompiler's .aspt. Whatever paths a trace names, only the project's .abc files are opened.
#include <stdio.h>

#include "fuzz/target.h"
#include "read/ark/aspt.h"

enum { LARGEST_ABC = 4096 };

static bool read_abc(void *host, pp_pool *pool, const char *path, pp_str *contents) {
    (void)host;
    static const char *const known[] = {"testdata/ark/corelib.abc", "testdata/ark/plugin.abc",
                                        "testdata/ark/shop.abc"};
    for (size_t i = 0; i < PP_COUNT(known); i++) {
        if (!pp_equal(pp_base_name(pp_cstr(path)), pp_base_name(pp_cstr(known[i]))))
            continue;
        char *bytes = pp_alloc(pool, LARGEST_ABC, 1);
        FILE *file = bytes ? fopen(known[i], "rb") : NULL;
        if (!file)
            break;
        *contents = (pp_str){bytes, fread(bytes, 1, LARGEST_ABC, file)};
        return fclose(file) == 0;
    }
    return pp_fail(pool->ctx, PP_UNREADABLE, "no such file");
}

void fuzz(pp_context *ctx, pp_str input) {
    fuzz_reader(ctx, &pp_aspt_format, input, &(pp_origin){"trace.aspt", read_abc, NULL});
}
