// The functions that make a profile from a profile.
#include <limits.h>

#include "functions/list.h"
#include "functions/memo.h"
#include "ops/filter/filter.h"
#include "ops/rename.h"
#include "ops/select.h"

static pp_cell made_from(pp_call *call, const pp_source *source, pp_profile *profile) {
    pp_cell result = pp_profile_result(call, profile);
    pp_blame_source(source);
    return result;
}

// A NULL option is an error: it is most often an unset parameter, and leaving it out would mislead.
static void apply_options(pp_call *call, pp_source *source) {
    PP_VEC(pp_str) options = {0};
    for (int i = 1; i < call->argc; i++) {
        pp_cell option = pp_argument_at(call, i);
        if (option.type != PP_TEXT) {
            pp_misuse(call, "each option must be text, such as 'focus=PATTERN'");
            return;
        }
        pp_push(&call->pool, &options, option.bytes);
    }
    made_from(call, source,
              pp_filter(call->ctx, pp_shared_profile(source), options.at, options.len));
}

static pp_cell filter(pp_call *call) {
    return pp_remembered(call, apply_options);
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

static pp_cell rename_functions(pp_call *call) {
    const pp_source *source = pp_source_at(call, 0, PP_TO_QUERY);
    pp_cell names = pp_argument_at(call, 1);
    if (!source || names.type == PP_NULL)
        return pp_null_cell();
    if (names.type != PP_TEXT)
        return pp_misuse(call, "names must be a JSON object, such as json_object('old', 'new')");
    return made_from(call, source, pp_rename(call->ctx, source->profile, names.bytes));
}

const pp_sql_function pp_filter_function = {
    .name = "pprof_filter",
    .parameters = "source, option, ...",
    .min_arguments = 1,
    .max_arguments = INT_MAX,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile after options such as pprof's flags, applied from left to right.",
    .example = "SELECT * FROM pprof_top(pprof_filter('cpu.pb.gz', 'focus=main', 'hide=^runtime'))",
    .scalar = filter,
};

const pp_sql_function pp_select_function = {
    .name = "pprof_select",
    .parameters = "source, sample_ids",
    .min_arguments = 2,
    .max_arguments = 2,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile with only the samples whose ids are in a JSON array.",
    .example = "SELECT pprof_folded(pprof_select('cpu.pb.gz', json_group_array(sample_id))) FROM "
               "pprof_samples('cpu.pb.gz') WHERE leaf LIKE 'main.%'",
    .scalar = select_samples,
};

const pp_sql_function pp_rename_function = {
    .name = "pprof_rename",
    .parameters = "source, names",
    .min_arguments = 2,
    .max_arguments = 2,
    .kind = PP_DIRECT_ONLY,
    .summary = "The profile with functions renamed by a JSON object of old names to new.",
    .example = "SELECT * FROM pprof_top(pprof_rename('cpu.pb.gz', json_object('main.search.func1', "
               "'main.search')))",
    .scalar = rename_functions,
};
