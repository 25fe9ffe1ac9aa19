// inflate FILE...: reads and decompresses each file as the extension does, and nothing else. It is
// the floor under any query.
#include <stdio.h>

#include "files/file.h"
#include "read/decompress.h"

int main(int argc, char **argv) {
    pp_context ctx = {.max_bytes = SIZE_MAX / 2};
    for (int i = 1; i < argc && pp_ok(&ctx); i++) {
        pp_pool pool = pp_pool_for(&ctx, "the input");
        pp_buffer out = pp_buffer_in(&pool);
        pp_str bytes;
        pp_file file = pp_look_at(argv[i]);
        if (pp_read_file(&pool, &file, &bytes) && pp_compression_of(bytes))
            pp_decompress(&out, pp_compression_of(bytes), bytes);
        pp_pool_free(&pool);
    }
    fputs(ctx.message, stderr);
    return !pp_ok(&ctx);
}
