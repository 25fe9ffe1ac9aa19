#include "tables/runs.h"

#include "read/addends.h"
#include "sources/together.h"
#include "tables/options.h"

// One side's runs, on their way to the visitor.
struct side {
    pp_side which;
    pp_view *view;
    const pp_run_visitor *visitor;
    pp_filter_list options;
    pp_source *whole;
    pp_source *first;            // This is its first part, or the whole if it has no parts.
    pp_hold hold;                // It holds the first part.
    const pp_profile *filtered;  // This is what the options leave of the first part.
    pp_pool pool;                // It holds that, if it is a copy.
    const pp_profile *reference; // The view's type is a position in this profile.
};

static bool decode_first(struct side *side) {
    pp_connection *connection = side->view->connection;
    const pp_listing *listing = &side->whole->listing;
    if (pp_has_parts(listing) && !pp_hold_part(connection, &side->hold, listing->files.at[0]))
        return false;
    side->first = pp_has_parts(listing) ? side->hold.source : side->whole;
    if (!pp_decode_source(connection, side->first))
        return false;
    const pp_files *further = &side->first->further_files.files;
    for (size_t i = 0; i < further->len; i++)
        pp_log_file(connection->ctx.file_log, further->at[i]);
    side->pool = pp_pool_for(&connection->ctx, "the filtered profile");
    side->filtered = pp_filter_run(&side->pool, side->first->profile, side->options);
    pp_blame_source(side->first);
    return pp_ok(&connection->ctx);
}

// The first run of each side decides. `base` may be NULL.
static bool choose_type(pp_view *view, const struct side *base, const struct side *side) {
    pp_context *ctx = &view->connection->ctx;
    pp_cell *argument = &view->arguments[base ? 2 : 1];
    pp_type_pair pair;
    if (argument->type != PP_NULL || !base) {
        pair.type = pp_chosen_type(ctx, side->filtered, *argument);
    } else if (!pp_pair_types(ctx, base->filtered, side->filtered, PP_NONE, &pair)) {
        pp_blame_source(base->first);
        return false;
    }
    pp_cell chosen = pp_choose_type(view, side->filtered, pair.type, PP_STR(""));
    if (argument->type == PP_NULL)
        *argument = chosen;
    pp_blame_source(side->first);
    return pp_ok(ctx);
}

// Finds the view's type in one of the side's profiles.
static bool find_type(pp_context *ctx, const struct side *side, const pp_profile *profile,
                      uint32_t *type) {
    pp_type_pair pair = {0};
    pp_pair_types(ctx, profile, side->reference, side->view->type, &pair);
    *type = pair.base_type;
    return pp_ok(ctx);
}

static pp_origin origin_of_run(void *side, size_t number) {
    return (pp_origin){.file = ((struct side *)side)->whole->listing.files.at[number]};
}

static void summarize_run(const void *opaque, pp_part *part) {
    const struct side *side = opaque;
    pp_pool pool = pp_pool_for(part->pool.ctx, "the profile's frames");
    const pp_profile *filtered;
    pp_frames frames;
    uint32_t type;
    if (find_type(pool.ctx, side, part->profile, &type) &&
        (filtered = pp_filter_run(&pool, part->profile, side->options)) &&
        pp_frames_init(&pool, filtered, &frames))
        part->summary = side->visitor->summarize(&part->pool, &frames, type);
    if (pp_is_group(&part->origin))
        pp_blame(pool.ctx, "%s", part->origin.file.path);
    pp_pool_free(&pool);
}

static void take_run(void *opaque, pp_part *part) {
    const struct side *side = opaque;
    pp_connection *connection = side->view->connection;
    if (!pp_ok(&connection->ctx))
        return;
    const pp_origin *origin = &part->origin;
    size_t count = origin->addend ? origin->addend->count : 1;
    const pp_file *files = origin->addend ? origin->addend->files : &origin->file;
    pp_note_warnings(connection,
                     pp_is_group(origin) ? side->whole->key : pp_text_cell(pp_cstr(files->path)),
                     part->profile);
    pp_pool pool = pp_pool_for(&connection->ctx, "the list of files");
    pp_run_name *names = pp_alloc(&pool, count, sizeof *names);
    for (size_t i = 0; names && i < count; i++)
        names[i] = (pp_run_name){pp_cstr(files[i].path),
                                 origin->addend ? origin->addend->positions[i] + 1 : part->number};
    size_t at_fault =
        names ? side->visitor->take(side->visitor->state, side->which, names, part->summary) : 0;
    pp_blame(&connection->ctx, "%s", files[at_fault].path);
    pp_pool_free(&pool);
}

static void visit_first(const struct side *side) {
    const pp_run_visitor *visitor = side->visitor;
    pp_pool scratch = pp_pool_for(&side->view->connection->ctx, "the report");
    pp_frames own;
    const pp_frames *frames = NULL;
    if (side->filtered == side->first->profile)
        frames = pp_source_frames(side->first);
    else if (pp_frames_init(&scratch, side->filtered, &own))
        frames = &own;
    uint32_t type;
    if (frames && find_type(scratch.ctx, side, frames->profile, &type)) {
        const void *summary;
        if (side->first == side->whole)
            visitor->take_labelled(visitor->state, side->which, frames, type);
        else if ((summary = visitor->summarize(&scratch, frames, type)))
            visitor->take(visitor->state, side->which, &(pp_run_name){side->first->key.bytes, 0},
                          summary);
    }
    pp_blame_source(side->first);
    pp_pool_free(&scratch);
}

static bool visit_others(struct side *side) {
    pp_context *ctx = &side->view->connection->ctx;
    const pp_listing *listing = &side->whole->listing;
    pp_part_visitor visitor = {side, origin_of_run, summarize_run, take_run};
    if (!listing->is_stored || !pp_can_filter_members(side->options))
        return pp_visit_parts(ctx, 1, listing->files.len, visitor);
    pp_files others = {listing->files.at + 1, .len = listing->files.len - 1};
    return pp_visit_members(ctx, &others, visitor);
}

static bool visit_side(struct side *side, const pp_profile *reference) {
    pp_context *ctx = &side->view->connection->ctx;
    side->reference = reference;
    visit_first(side);
    if (visit_others(side)) {
        side->visitor->check(side->visitor->state, side->which);
        pp_blame_source(side->whole);
    }
    return pp_ok(ctx);
}

static void end_side(struct side *side) {
    pp_pool_free(&side->pool);
    pp_let_go(side->view->connection, &side->hold);
}

bool pp_visit_runs(pp_view *view, pp_run_visitor visitor) {
    pp_pool scratch = pp_pool_for(&view->connection->ctx, "the report");
    pp_filter_list options = pp_options_of(view, &scratch);
    pp_blame_source(view->source);
    struct side base = {PP_BASE_SIDE, view, &visitor, options, .whole = view->base};
    struct side other = {PP_PROFILE_SIDE, view, &visitor, options, .whole = view->source};
    bool ok = pp_ok(scratch.ctx) && (!base.whole || decode_first(&base)) && decode_first(&other) &&
              choose_type(view, base.whole ? &base : NULL, &other) &&
              (!base.whole || visit_side(&base, other.first->profile)) &&
              visit_side(&other, other.first->profile);
    end_side(&base);
    end_side(&other);
    pp_pool_free(&scratch);
    return ok;
}

const pp_argument pp_base_runs_argument = {"base", "'old/*.pb.gz'", .role = PP_BASE_SOURCE};
const pp_argument pp_runs_argument = {"profile", "'new/*.pb.gz'", .role = PP_MAIN_SOURCE};
const pp_argument pp_type_of_runs_argument = {.name = "sample_type"};
