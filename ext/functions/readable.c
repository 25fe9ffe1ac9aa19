// pprof_readable: the one place that decides whether what is shown to people gets demangled.
#include "functions/list.h"
#include "functions/memo.h"
#include "ops/filter/filter.h"
#include "symbols/demangle.h"

static bool has_mangled_name(pp_call *call, const pp_profile *profile) {
    pp_buffer readable = pp_buffer_in(&call->pool);
    for (size_t i = 0; i < profile->functions.len && pp_proceed(call->ctx, 64); i++)
        if (pp_demangle(&readable, pp_string_at(profile, profile->functions.at[i].name),
                        PP_STYLE_SIMPLE))
            return true;
    return false;
}

// A source with nothing to demangle is passed on, which saves a copy and keeps its name in errors.
static void make_readable(pp_call *call, pp_source *source) {
    if (has_mangled_name(call, source->profile))
        pp_profile_result(call,
                          pp_filter(call->ctx, pp_shared_profile(source), &PP_STR("demangle"), 1));
    else
        pp_source_result(call, source);
}

static pp_cell readable_source(pp_call *call) {
    return pp_remembered(call, make_readable);
}

const pp_sql_function pp_readable_function = {
    .name = "pprof_readable",
    .parameters = "source",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_DIRECT_ONLY,
    .scalar = readable_source,
    .summary = "The profile demangled, or the source itself if none of its names is mangled.",
    .example = "SELECT name, flat FROM pprof_top(pprof_readable('cpu.pb.gz'))",
};
