#include "model/matcher.h"

enum { UNSEEN, MATCH, MISMATCH };

static pp_str simplified(pp_str name) {
    const pp_str anonymous = PP_STR("(anonymous namespace)");
    const pp_str call = PP_STR("operator()");
    pp_take_prefix(&name, PP_STR("."));
    for (size_t at = 0; at < name.len;) {
        if (name.at[at] == '(' && !pp_starts_with(pp_skip(name, at), anonymous))
            return pp_slice(name, 0, at);
        at += name.at[at] == 'o' && pp_starts_with(pp_skip(name, at), call) ? call.len : 1;
    }
    return name;
}

bool pp_matcher_init(pp_pool *pool, const pp_profile *profile, pp_regex *regex,
                     pp_matcher *matcher) {
    *matcher = (pp_matcher){.pool = pool,
                            .profile = profile,
                            .regex = regex,
                            .verdicts = pp_alloc_zeroed(pool, pp_string_count(profile), 1)};
    return matcher->verdicts != NULL;
}

bool pp_matches(pp_matcher *matcher, pp_string string) {
    if (matcher->verdicts[string] == UNSEEN) {
        pp_str text = pp_repair(matcher->pool, pp_string_at(matcher->profile, string));
        bool matches = matcher->simplifies_names
                           ? text.len > 0 && pp_regex_match(matcher->regex, simplified(text))
                           : pp_regex_match(matcher->regex, text);
        matcher->verdicts[string] = matches ? MATCH : MISMATCH;
    }
    return matcher->verdicts[string] == MATCH;
}
