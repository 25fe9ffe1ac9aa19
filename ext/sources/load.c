#include "sources/load.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "ops/merge.h"
#include "read/read.h"

// A glob is decoded a batch at a time, on several threads, and merged in order. A batch has a file
// for each thread, and more while they are small.
enum { BATCH_FILES = PP_MAX_THREADS, BATCH_BYTES = 256 << 10 };

// The outcome for one file. It keeps its own error, which is only reported once the files before it
// have been merged; so the error does not depend on the batches.
struct slot {
    pp_file *file;
    pp_context ctx;
    pp_companions companions;
    pp_profile *profile;
};

static void note_companion(pp_companions *companions, pp_file file) {
    file.path = pp_copy(&companions->pool, pp_cstr(file.path)).at;
    pp_push(&companions->pool, &companions->files, file);
}

static bool read_companion(void *companions, pp_pool *pool, const char *path, pp_str *contents) {
    pp_file file = pp_look_at(path);
    note_companion(companions, file);
    return pp_ok(pool->ctx) && pp_read_regular_file(pool, &file, contents);
}

pp_profile *pp_load_bytes(pp_context *ctx, pp_str bytes, pp_companions *companions) {
    pp_pool input = pp_pool_for(ctx, "the input");
    return pp_read(&input, bytes,
                   &(pp_origin){NULL, companions ? read_companion : NULL, companions});
}

static pp_profile *load_file(pp_context *ctx, pp_file *file, pp_companions *companions) {
    pp_pool input = pp_pool_for(ctx, "the input");
    pp_str bytes;
    pp_profile *profile = NULL;
    if (pp_read_file(&input, file, &bytes))
        profile = pp_read(&input, bytes, &(pp_origin){file->path, read_companion, companions});
    pp_pool_free(&input);
    pp_blame(ctx, "%s", file->path);
    return profile;
}

static void load_slot(pp_context *ctx, void *slots, size_t task, size_t worker) {
    (void)worker;
    struct slot *slot = (struct slot *)slots + task;
    slot->ctx = *ctx;
    slot->companions.pool = pp_pool_for(&slot->ctx, "the list of files");
    slot->profile = load_file(&slot->ctx, slot->file, &slot->companions);
    if (pp_aborted(&slot->ctx))
        pp_fail(ctx, slot->ctx.status, "%s", slot->ctx.message);
}

static void merge_slot(pp_merge *merge, struct slot *slot, pp_companions *companions) {
    pp_context *ctx = merge->builder.ctx;
    if (!pp_ok(&slot->ctx))
        pp_fail(ctx, slot->ctx.status, "%s", slot->ctx.message);
    if (pp_ok(ctx) && !pp_merge_add(merge, slot->profile, pp_whole_weight(1), slot->file->path))
        pp_blame(ctx, "%s", slot->file->path);
    for (size_t i = 0; i < slot->companions.files.len; i++)
        note_companion(companions, slot->companions.files.at[i]);
    pp_pool_free(&slot->companions.pool);
    pp_profile_free(slot->profile);
}

// Returns how many of the files the batch took.
static size_t merge_batch(pp_merge *merge, struct slot *slots, pp_file *files, size_t left,
                          pp_companions *companions) {
    pp_context *ctx = merge->builder.ctx;
    size_t workers = pp_workers(ctx, left);
    size_t count = 0;
    for (int64_t bytes = 0;
         count < pp_min(left, BATCH_FILES) && (count % workers || bytes < BATCH_BYTES); count++) {
        slots[count] = (struct slot){.file = &files[count]};
        bytes += (int64_t)pp_min((size_t)files[count].size, BATCH_BYTES);
    }
    pp_parallel(ctx, count, load_slot, slots);
    for (size_t i = 0; i < count; i++)
        merge_slot(merge, &slots[i], companions);
    return count;
}

pp_profile *pp_load_listing(pp_context *ctx, pp_listing *listing, pp_companions *companions) {
    pp_files *files = &listing->files;
    if (!listing->is_glob)
        return load_file(ctx, files->at, companions);
    // Not from a pool: its size has nothing to do with the input, which is what max_bytes is for.
    struct slot *slots = malloc(BATCH_FILES * sizeof *slots);
    pp_merge merge;
    if (!slots || !pp_merge_init(&merge, ctx)) {
        free(slots);
        pp_out_of_memory(ctx);
        return NULL;
    }
    for (size_t done = 0; done < files->len && pp_poll(ctx);)
        done += merge_batch(&merge, slots, files->at + done, files->len - done, companions);
    free(slots);
    return pp_merge_finish(&merge);
}
