#include "tables/options.h"

#include "model/types.h"
#include "parse/json.h"

// A plain `options` would make that name ambiguous in a join with a user's table that has it too.
const pp_argument pp_options_argument = {.name = "filter_options"};

pp_filter_list pp_options_of(const pp_view *view, pp_pool *scratch) {
    pp_cell options = view->arguments[pp_argument_count(view->table) - 1];
    PP_VEC(pp_str) list = {0};
    if (options.type != PP_NULL) {
        pp_json json = pp_json_of(scratch, options.type == PP_TEXT ? options.bytes : PP_STR(""));
        pp_json_open(&json, '[');
        while (pp_json_next_item(&json))
            pp_push(scratch, &list, pp_json_string(&json));
        pp_json_end(&json);
    }
    if (scratch->ctx->status == PP_MALFORMED) {
        pp_recover(scratch->ctx);
        pp_fail(scratch->ctx, PP_BAD_ARGUMENT,
                "filter_options must be a JSON array of text, such as json_array('focus=main')");
    }
    return (pp_filter_list){list.at, list.len};
}

bool pp_choose_by_options(pp_view *view, int type_position, pp_pool *scratch,
                          pp_sample_choice *choice) {
    pp_filter_list options = pp_options_of(view, scratch);
    if (!pp_choose_samples(scratch, pp_shared_profile(view->source), options, choice))
        return false;
    if (view->given[type_position].type == PP_NULL) {
        uint32_t type = pp_default_type(choice->profile);
        view->arguments[type_position] =
            pp_choose_type(view, choice->profile, type, pp_type_unit(choice->profile, type));
    }
    return pp_ok(scratch->ctx);
}
