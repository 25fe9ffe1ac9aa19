#include "ops/rewrite.h"

#include "ops/import.h"

struct rewriter {
    const pp_edits *edits;
    pp_importer importer;
    pp_indexes kept, stack;
};

static pp_sample import_kept(struct rewriter *rewriter, size_t index) {
    const pp_edits *edits = rewriter->edits;
    pp_sample sample = pp_sample_at(rewriter->importer.from, index);
    pp_stack_range range =
        edits->kept_range ? edits->kept_range[index] : (pp_stack_range){0, (uint32_t)sample.depth};
    rewriter->kept.len = 0;
    for (size_t i = range.from; i < range.to; i++)
        if (!edits->is_location_removed || !edits->is_location_removed[sample.stack[i]])
            pp_push(&rewriter->importer.pool, &rewriter->kept, sample.stack[i]);
    sample.stack = rewriter->kept.at;
    sample.depth = rewriter->kept.len;
    return pp_import_sample(&rewriter->importer, sample);
}

static void push_added(struct rewriter *rewriter, size_t sample, size_t count) {
    const pp_edits *edits = rewriter->edits;
    for (size_t position = count; position-- > 0;) {
        uint32_t location =
            edits->frame(edits->state, rewriter->importer.builder, sample, position);
        pp_push(&rewriter->importer.pool, &rewriter->stack, location);
    }
}

static void copy_sample(struct rewriter *rewriter, size_t index) {
    pp_sample sample = import_kept(rewriter, index);
    rewriter->stack.len = 0;
    push_added(rewriter, index, rewriter->edits->added_at_leaf);
    for (size_t i = 0; i < sample.depth; i++)
        pp_push(&rewriter->importer.pool, &rewriter->stack, sample.stack[i]);
    push_added(rewriter, index, rewriter->edits->added_at_root);
    sample.stack = rewriter->stack.at;
    sample.depth = rewriter->stack.len;
    pp_add_sample(rewriter->importer.builder, &sample);
}

pp_profile *pp_rewrite(pp_context *ctx, const pp_profile *profile, const pp_edits *edits) {
    pp_builder builder;
    if (!pp_builder_init(&builder, ctx))
        return NULL;
    struct rewriter rewriter = {.edits = edits};
    if (pp_importer_init(&rewriter.importer, &builder, profile)) {
        rewriter.importer.is_line_removed = edits->is_line_removed;
        pp_import_header(&rewriter.importer);
        for (size_t i = 0; i < profile->types.len; i++)
            pp_add_type(&builder, pp_import_value_type(&rewriter.importer, profile->types.at[i]));
        for (size_t i = 0; i < profile->sample_count && pp_ok(ctx); i++)
            if (!edits->is_sample_removed || !edits->is_sample_removed[i])
                copy_sample(&rewriter, i);
        pp_importer_free(&rewriter.importer);
    }
    return pp_builder_finish(&builder);
}
