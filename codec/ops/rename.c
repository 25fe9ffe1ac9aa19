#include "ops/rename.h"

#include "model/frames.h"
#include "ops/filter/filter.h"
#include "ops/rewrite.h"
#include "parse/json.h"

struct renamer {
    pp_pool *pool;
    pp_frames frames;
    uint32_t *new_names; // by the frames' name: a position in the renaming's names, or PP_NONE
    pp_renaming renaming;
};

static void add_pair(struct renamer *renamer, pp_str old_name, pp_str new_name) {
    uint32_t old = pp_names_find(&renamer->frames.names, old_name);
    if (old == PP_NONE || new_name.len == 0)
        return;
    uint32_t number = pp_names_add(&renamer->renaming.names, new_name);
    uint32_t before = renamer->new_names[old];
    if (before != PP_NONE && before != number)
        pp_fail(renamer->pool->ctx, PP_BAD_ARGUMENT, "'%s' is given two new names, '%s' and '%s'",
                pp_excerpt(old_name).text, pp_excerpt(renamer->renaming.names.at[before]).text,
                pp_excerpt(new_name).text);
    renamer->new_names[old] = number;
}

static bool read_pairs(struct renamer *renamer, pp_str text) {
    pp_context *ctx = renamer->pool->ctx;
    renamer->new_names = pp_alloc_none(renamer->pool, renamer->frames.names.len);
    pp_json json = pp_json_of(renamer->pool, text);
    pp_json_open(&json, '{');
    for (pp_str key; pp_json_next_key(&json, &key) && pp_proceed(ctx, key.len);)
        add_pair(renamer, key, pp_json_string(&json));
    pp_json_end(&json);
    if (ctx->status == PP_MALFORMED) {
        pp_recover(ctx);
        pp_fail(
            ctx, PP_BAD_ARGUMENT,
            "the names must be a JSON object of text, such as json_object('old', 'new'), not '%s'",
            pp_excerpt(text).text);
    }
    return pp_ok(ctx);
}

static void rename_frames(struct renamer *renamer) {
    const pp_frames *frames = &renamer->frames;
    pp_renaming *renaming = &renamer->renaming;
    size_t locations = frames->profile->locations.len;
    renaming->of_line = pp_alloc_none(renamer->pool, frames->profile->lines.len);
    renaming->of_location = pp_alloc_none(renamer->pool, locations);
    for (size_t i = 0; i < frames->starts[locations] && pp_proceed(renamer->pool->ctx, 1); i++) {
        pp_frame frame = frames->at[i];
        if (frame.line == PP_NONE)
            renaming->of_location[frame.location] = renamer->new_names[frame.name];
        else
            renaming->of_line[frame.line] = renamer->new_names[frame.name];
    }
}

pp_profile *pp_rename(pp_context *ctx, const pp_profile *profile, pp_str names) {
    pp_profile *pruned = pp_filter(ctx, profile, NULL, 0);
    if (!pruned)
        return NULL;
    pp_pool pool = pp_pool_for(ctx, "renaming");
    struct renamer renamer = {.pool = &pool, .renaming.names = pp_names_in(&pool)};
    if (pp_frames_init(&pool, pruned, &renamer.frames) && read_pairs(&renamer, names))
        rename_frames(&renamer);
    pp_profile *renamed = pp_rewrite(ctx, pruned, &(pp_edits){.renaming = renamer.renaming});
    pp_pool_free(&pool);
    pp_profile_free(pruned);
    return renamed;
}
