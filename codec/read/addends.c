#include "read/addends.h"

#include "base/ranking.h"
#include "ops/merge.h"

// Samples with times do not add up, so a group is bounded by the sizes of its profiles.
enum { GROUP_BYTES = 32 << 20, GROUP_FRACTION = 32 };

struct addend {
    pp_addend given;
    uint64_t bytes;
};

struct addends {
    pp_part_visitor visitor;
    pp_files *files;
    struct addend *at;
    size_t len, cap;
};

struct group {
    size_t files;
    uint32_t addend; // This one is being filled, or it is PP_NONE.
};

// Returns the number of each file's addend. Addends are in the order of their first files.
static const uint32_t *assign_files(pp_pool *pool, struct addends *addends) {
    const pp_files *files = addends->files;
    uint64_t limit = pp_min(GROUP_BYTES, pool->ctx->max_bytes / GROUP_FRACTION);
    uint32_t *numbers = pp_alloc(pool, files->len, sizeof *numbers);
    pp_map groups = pp_map_in(pool, sizeof(struct group));
    struct group *group;
    for (size_t i = 0; i < files->len && (group = pp_item_for(&groups, files->at[i].group)); i++)
        *group = (struct group){group->files + 1, PP_NONE};
    for (size_t i = 0; i < files->len && (group = pp_item_for(&groups, files->at[i].group)); i++) {
        const pp_file *file = &files->at[i];
        if (!file->group || group->files < file->least_group || group->addend >= addends->len ||
            addends->at[group->addend].bytes + (uint64_t)file->size > limit) {
            group->addend = (uint32_t)addends->len;
            if (!pp_push(pool, addends, (struct addend){.bytes = 0}))
                break;
        }
        addends->at[group->addend].given.count++;
        addends->at[group->addend].bytes += (uint64_t)file->size;
        numbers[i] = group->addend;
    }
    return numbers;
}

static bool list_addends(pp_pool *pool, struct addends *addends, bool keeps_apart) {
    size_t count = addends->files->len;
    const uint32_t *addend_of = assign_files(pool, addends);
    const uint32_t *order = pp_sorted_by_key(pool, NULL, count, addend_of, addends->len);
    pp_file *sorted = pp_alloc(pool, count, sizeof *sorted);
    if (!order || !sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = addends->files->at[order[i]];
    for (size_t i = 0, first = 0; i < addends->len; first += addends->at[i++].given.count) {
        pp_addend *given = &addends->at[i].given;
        *given = (pp_addend){sorted + first, order + first, given->count, keeps_apart};
    }
    return true;
}

static pp_origin origin_of_addend(void *state, size_t number) {
    const struct addend *addend = &((const struct addends *)state)->at[number];
    pp_origin origin = {.file = addend->given.files[0], .addend = &addend->given};
    origin.file.size = (int64_t)addend->bytes;
    return origin;
}

static void summarize_addend(const void *state, pp_part *part) {
    const pp_part_visitor *visitor = &((const struct addends *)state)->visitor;
    visitor->summarize(visitor->state, part);
}

static void take_addend(void *state, pp_part *part) {
    const struct addends *addends = state;
    if (!pp_is_group(&part->origin))
        addends->files->at[part->origin.addend->positions[0]] = part->origin.file;
    addends->visitor.take(addends->visitor.state, part);
}

static bool visit(pp_context *ctx, pp_files *files, pp_part_visitor visitor, bool keeps_apart) {
    pp_pool pool = pp_pool_for(ctx, "the list of files");
    struct addends addends = {visitor, files, .at = NULL};
    if (list_addends(&pool, &addends, keeps_apart))
        pp_visit_parts(ctx, 0, addends.len,
                       (pp_part_visitor){&addends, origin_of_addend,
                                         visitor.summarize ? summarize_addend : NULL, take_addend});
    pp_pool_free(&pool);
    return pp_ok(ctx);
}

bool pp_visit_addends(pp_context *ctx, pp_files *files, pp_part_visitor visitor) {
    return visit(ctx, files, visitor, false);
}

bool pp_visit_members(pp_context *ctx, pp_files *files, pp_part_visitor visitor) {
    return visit(ctx, files, visitor, true);
}

struct file_merge {
    pp_merge merge;
    bool has_begun;
};

static void merge_addend(void *state, pp_part *part) {
    struct file_merge *self = state;
    pp_context *ctx = self->merge.builder.ctx;
    const char *path = part->origin.file.path;
    self->has_begun = true;
    if (pp_ok(ctx) && !pp_merge_add(&self->merge, part->profile, pp_whole_weight(1), path))
        pp_blame(ctx, "%s", path);
}

pp_profile *pp_merge_files(pp_context *ctx, const char *name, pp_files *files) {
    struct file_merge self = {.has_begun = false};
    pp_profile *sum = NULL;
    bool names_a_file = false;
    if (pp_merge_init(&self.merge, ctx)) {
        pp_visit_addends(ctx, files, (pp_part_visitor){&self, .take = merge_addend});
        names_a_file = self.has_begun && !pp_check_common_types(&self.merge.types);
        sum = pp_merge_finish(&self.merge);
    }
    if (!names_a_file)
        pp_blame(ctx, "%s", name);
    return sum;
}
