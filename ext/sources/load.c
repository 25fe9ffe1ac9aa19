#include "sources/load.h"

#include "ops/merge_files.h"
#include "read/read.h"

// Of `file`, or of `bytes` if that is NULL.
static pp_profile *decode(pp_context *ctx, pp_file *file, pp_str bytes) {
    pp_pool input = pp_pool_for(ctx, "the input");
    pp_profile *profile = NULL;
    ctx->input_path = file ? file->path : NULL;
    if (!file || pp_read_file(&input, file, &bytes))
        profile = pp_read(&input, bytes);
    ctx->input_path = NULL;
    pp_pool_free(&input);
    return profile;
}

// Threads and libraries cannot reclaim memory as they go, so whatever can be read twice gets a
// second try.
static pp_profile *load(pp_context *ctx, pp_file *file, pp_str bytes) {
    pp_profile *profile = decode(ctx, file, bytes);
    if (ctx->status != PP_OUT_OF_MEMORY || !pp_reclaim(ctx) || (file && file->kind != PP_REGULAR))
        return profile;
    pp_recover(ctx);
    return decode(ctx, file, bytes);
}

static pp_profile *load_file(pp_context *ctx, pp_file *file) {
    pp_profile *profile = load(ctx, file, PP_STR(""));
    pp_blame(ctx, "%s", file->path);
    return profile;
}

pp_profile *pp_load_bytes(pp_context *ctx, pp_str bytes, pp_file_log *log) {
    pp_file_log *outer = ctx->file_log;
    ctx->file_log = log;
    pp_profile *profile = load(ctx, NULL, bytes);
    ctx->file_log = outer;
    return profile;
}

pp_profile *pp_load_listing(pp_context *ctx, const char *name, pp_listing *listing,
                            pp_file_log *log) {
    pp_file_log *outer = ctx->file_log;
    ctx->file_log = log;
    pp_profile *profile = listing->is_glob ? pp_merge_files(ctx, name, &listing->files, load_file)
                                           : load_file(ctx, listing->files.at);
    ctx->file_log = outer;
    return profile;
}
