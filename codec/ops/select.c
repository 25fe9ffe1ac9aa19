#include "ops/select.h"

#include "ops/rewrite.h"

static bool accept(pp_str *json, char token) {
    *json = pp_skip_space(*json);
    if (!pp_take_prefix(json, (pp_str){&token, 1}))
        return false;
    *json = pp_skip_space(*json);
    return true;
}

// Reads an integer and keeps its sample. False if there is no integer.
static bool keep_sample(pp_context *ctx, pp_str *json, size_t samples, bool *is_removed) {
    pp_str number = *json;
    bool is_negative = pp_take_prefix(json, PP_STR("-"));
    pp_str digits;
    if (!pp_take_digits(json, &digits))
        return false;
    number.len -= json->len;
    size_t id = 0;
    for (size_t i = 0; i < digits.len; i++)
        id = pp_min(id * 10 + (size_t)(digits.at[i] - '0'), samples + 1);
    if (is_negative || id == 0 || id > samples)
        return pp_fail(ctx, PP_BAD_ARGUMENT, "no sample has id %s; there are %zu, numbered from 1",
                       pp_excerpt(number).text, samples);
    is_removed[id - 1] = false;
    return true;
}

static bool keep_listed(pp_context *ctx, pp_str json, size_t samples, bool *is_removed) {
    if (!accept(&json, '['))
        return false;
    if (!accept(&json, ']')) {
        do {
            if (!keep_sample(ctx, &json, samples, is_removed))
                return false;
        } while (accept(&json, ','));
        if (!accept(&json, ']'))
            return false;
    }
    return json.len == 0;
}

pp_profile *pp_select(pp_context *ctx, const pp_profile *profile, pp_str sample_ids) {
    pp_pool scratch = pp_pool_for(ctx, "selecting samples");
    bool *is_removed = pp_alloc(&scratch, profile->sample_count, sizeof *is_removed);
    if (!is_removed)
        return NULL;
    memset(is_removed, true, profile->sample_count);
    if (!keep_listed(ctx, sample_ids, profile->sample_count, is_removed))
        pp_fail(ctx, PP_BAD_ARGUMENT,
                "the sample ids must be a JSON array of integers, such as "
                "json_group_array(sample_id), not '%s'",
                pp_excerpt(sample_ids).text);
    pp_profile *selected = pp_rewrite(ctx, profile, &(pp_edits){.is_sample_removed = is_removed});
    pp_pool_free(&scratch);
    return selected;
}
