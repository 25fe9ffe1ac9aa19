#include "ops/select.h"

#include "ops/rewrite.h"

static bool accept(pp_str *json, char token) {
    *json = pp_skip_space(*json);
    if (json->len == 0 || json->at[0] != token)
        return false;
    *json = pp_skip_space(pp_skip(*json, 1));
    return true;
}

// Reads an integer and keeps its sample. False if there is no integer.
static bool keep_sample(pp_context *ctx, pp_str *json, size_t samples, bool *is_removed) {
    size_t sign = pp_starts_with(*json, PP_STR("-"));
    size_t length = sign;
    size_t id = 0;
    for (; length < json->len && pp_is_digit(json->at[length]); length++)
        id = pp_min(id * 10 + (size_t)(json->at[length] - '0'), samples + 1);
    if (length == sign)
        return false;
    if (sign || id == 0 || id > samples)
        return pp_fail(ctx, PP_BAD_ARGUMENT, "no sample has id %s; there are %zu, numbered from 1",
                       pp_excerpt(pp_slice(*json, 0, length)).text, samples);
    is_removed[id - 1] = false;
    *json = pp_skip(*json, length);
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
