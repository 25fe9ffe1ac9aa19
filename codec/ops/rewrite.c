#include "ops/rewrite.h"

struct rewriter {
    const pp_edits *edits;
    pp_importer importer;
    pp_indexes kept, stack;
    PP_VEC(pp_label) kept_labels, labels;
    pp_label added_label;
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
    if (edits->is_key_removed) {
        rewriter->kept_labels.len = 0;
        for (size_t i = 0; i < sample.label_count; i++)
            if (!edits->is_key_removed[sample.labels[i].key])
                pp_push(&rewriter->importer.pool, &rewriter->kept_labels, pp_label_at(&sample, i));
        sample.labels = rewriter->kept_labels.at;
        sample.label_count = rewriter->kept_labels.len;
        sample.time = NULL;
    }
    return pp_import_sample(&rewriter->importer, sample);
}

static pp_label text_label(pp_builder *builder, pp_str key, pp_str value) {
    pp_label label = {.key = pp_add_string(builder, key)};
    label.str = value.len > 0 ? pp_add_string(builder, value) : pp_blank_string(builder);
    return label;
}

static void add_label(struct rewriter *rewriter, pp_sample *sample) {
    rewriter->labels.len = 0;
    for (size_t i = 0; i < sample->label_count; i++)
        pp_push(&rewriter->importer.pool, &rewriter->labels, sample->labels[i]);
    pp_push(&rewriter->importer.pool, &rewriter->labels, rewriter->added_label);
    sample->labels = rewriter->labels.at;
    sample->label_count = rewriter->labels.len;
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
        pp_push(&rewriter->importer.pool, &rewriter->stack,
                sample.stack[rewriter->edits->is_reversed ? sample.depth - 1 - i : i]);
    push_added(rewriter, index, rewriter->edits->added_at_root);
    sample.stack = rewriter->stack.at;
    sample.depth = rewriter->stack.len;
    if (rewriter->edits->added_key.len > 0)
        add_label(rewriter, &sample);
    pp_add_sample(rewriter->importer.builder, &sample);
}

pp_profile *pp_rewrite(pp_context *ctx, const pp_profile *profile, const pp_edits *edits) {
    pp_builder builder;
    if (!pp_builder_init(&builder, ctx))
        return NULL;
    struct rewriter rewriter = {.edits = edits};
    if (pp_importer_init(&rewriter.importer, &builder, profile)) {
        rewriter.importer.is_line_removed = edits->is_line_removed;
        rewriter.importer.renaming = &edits->renaming;
        rewriter.importer.reverses_lines = edits->is_reversed;
        pp_import_header(&rewriter.importer);
        if (edits->added_key.len > 0)
            rewriter.added_label = text_label(&builder, edits->added_key, edits->added_value);
        for (size_t i = 0; i < profile->types.len; i++)
            pp_add_type(&builder, pp_import_value_type(&rewriter.importer, profile->types.at[i]));
        for (size_t i = 0; i < profile->sample_count && pp_ok(ctx); i++)
            if (!edits->is_sample_removed || !edits->is_sample_removed[i])
                copy_sample(&rewriter, i);
        pp_importer_free(&rewriter.importer);
    }
    return pp_builder_finish(&builder);
}
