#include "model/prune.h"

enum { UNSEEN, KEPT, DROPPED };

struct pruner {
    const pp_profile *profile;
    pp_pool *pool;
    pp_regex *drop, *keep;
    uint8_t *verdicts; // by string, since many functions may share one long name
};

pp_str pp_simplified_name(pp_str name) {
    const pp_str anonymous = PP_STR("(anonymous namespace)");
    const pp_str call = PP_STR("operator()");
    if (pp_starts_with(name, PP_STR(".")))
        name = pp_skip(name, 1);
    for (size_t at = 0; at < name.len;) {
        if (name.at[at] == '(' && !pp_starts_with(pp_skip(name, at), anonymous))
            return pp_slice(name, 0, at);
        at += name.at[at] == 'o' && pp_starts_with(pp_skip(name, at), call) ? call.len : 1;
    }
    return name;
}

pp_regex *pp_compile_frames_pattern(pp_pool *pool, pp_str pattern, char *why) {
    why[0] = '\0';
    if (pattern.len == 0 || !pp_ok(pool->ctx))
        return NULL;
    pp_regex *regex = pp_regex_compile(pool, pp_repair(pool, pattern), PP_MATCH_WHOLE);
    if (pool->ctx->status == PP_BAD_PATTERN) {
        memcpy(why, pool->ctx->message, sizeof pool->ctx->message);
        pp_recover(pool->ctx);
    }
    return regex;
}

static bool is_dropped(struct pruner *pruner, const pp_line *line) {
    pp_string name = pruner->profile->functions.at[line->function].name;
    if (pruner->verdicts[name] == UNSEEN) {
        pp_str text = pp_repair(pruner->pool, pp_string_at(pruner->profile, name));
        pp_str simplified = pp_simplified_name(text);
        bool dropped = text.len > 0 && pp_regex_match(pruner->drop, simplified) &&
                       !(pruner->keep && pp_regex_match(pruner->keep, simplified));
        pruner->verdicts[name] = dropped ? DROPPED : KEPT;
    }
    return pruner->verdicts[name] == DROPPED;
}

// How many lines there are from the innermost to the outermost dropped one.
static uint32_t dropped_lines(struct pruner *pruner, const pp_location *location) {
    const pp_line *lines = pruner->profile->lines.at + location->first_line;
    uint32_t count = location->line_count;
    while (count > 0 && !is_dropped(pruner, &lines[count - 1]))
        count--;
    return count;
}

static uint32_t dropped_locations(const pp_profile *profile, const uint32_t *lines,
                                  pp_sample sample) {
    size_t at = sample.depth;
    while (at > 0 && lines[sample.stack[at - 1]] > 0)
        at--;
    while (at > 0 && lines[sample.stack[at - 1]] == 0)
        at--;
    if (at == 0)
        return 0;
    uint32_t location = sample.stack[at - 1];
    return (uint32_t)at - (lines[location] < profile->locations.at[location].line_count);
}

static void find_dropped(struct pruner *pruner, const pp_pruning *pruning) {
    const pp_profile *profile = pruner->profile;
    pp_context *ctx = pruner->pool->ctx;
    for (size_t i = 0; i < profile->locations.len && pp_proceed(ctx, 1); i++)
        pruning->lines[i] = dropped_lines(pruner, &profile->locations.at[i]);
    for (size_t i = 0; i < profile->sample_count && pp_proceed(ctx, 16); i++)
        pruning->locations[i] =
            dropped_locations(profile, pruning->lines, pp_sample_at(profile, i));
    // A location that is dropped whole keeps its lines for the stacks that it leads.
    for (size_t i = 0; i < profile->locations.len && pp_ok(ctx); i++)
        if (pruning->lines[i] == profile->locations.at[i].line_count)
            pruning->lines[i] = 0;
}

bool pp_prune(pp_pool *pool, const pp_profile *profile, pp_pruning *pruning) {
    *pruning = (pp_pruning){0};
    pp_pool scratch = pp_pool_for(pool->ctx, "applying drop_frames");
    struct pruner pruner = {.profile = profile, .pool = &scratch};
    char why[sizeof pool->ctx->message]; // already a warning of the profile
    const pp_header *header = &profile->header;
    pruner.drop =
        pp_compile_frames_pattern(&scratch, pp_string_at(profile, header->drop_frames), why);
    if (pruner.drop) {
        pruner.keep =
            pp_compile_frames_pattern(&scratch, pp_string_at(profile, header->keep_frames), why);
        pruner.verdicts = pp_alloc_zeroed(&scratch, pp_string_count(profile), 1);
        pruning->lines = pp_alloc(pool, profile->locations.len, sizeof *pruning->lines);
        pruning->locations = pp_alloc(pool, profile->sample_count, sizeof *pruning->locations);
        if (pp_ok(pool->ctx))
            find_dropped(&pruner, pruning);
    }
    pp_pool_free(&scratch);
    return pp_ok(pool->ctx);
}
