// The functions that make a profile from a profile.
#include <limits.h>

#include "functions/list.h"
#include "ops/filter/filter.h"
#include "ops/select.h"

static pp_cell made_from(pp_call *call, const pp_source *source, pp_profile *profile) {
    pp_cell result = pp_profile_result(call, profile);
    pp_blame_source(source);
    return result;
}

// A NULL option is an error: it is most often an unset parameter, and leaving it out would mislead.
static pp_cell filter(pp_call *call) {
    const pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    if (!source)
        return pp_null_cell();
    PP_VEC(pp_str) options = {0};
    for (int i = 1; i < call->argc; i++) {
        pp_cell option = pp_argument_at(call, i);
        if (option.type == PP_TEXT)
            pp_push(&call->pool, &options, option.bytes);
        else
            return pp_misuse(call, "each option must be text, such as 'focus=PATTERN'");
    }
    return made_from(call, source, pp_filter(call->ctx, source->profile, options.at, options.len));
}

static pp_cell select_samples(pp_call *call) {
    const pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    pp_cell ids = pp_argument_at(call, 1);
    if (!source || ids.type == PP_NULL)
        return pp_null_cell();
    if (ids.type != PP_TEXT)
        return pp_misuse(call,
                         "sample_ids must be a JSON array, such as json_group_array(sample_id)");
    return made_from(call, source, pp_select(call->ctx, source->profile, ids.bytes));
}

const pp_sql_function pp_filter_function = {"pprof_filter", "source, option, ...", 1, INT_MAX,
                                            PP_DIRECT_ONLY, .scalar = filter};
const pp_sql_function pp_select_function = {"pprof_select", "source, sample_ids",    2, 2,
                                            PP_DIRECT_ONLY, .scalar = select_samples};
