#include "tables/options.h"

#include "parse/json.h"

const pp_argument pp_options_argument = {"options", .take = NULL};

pp_option_list pp_options_of(const pp_view *view, pp_pool *scratch) {
    pp_cell options = view->arguments[pp_argument_count(view->table) - 1];
    pp_option_list list = {0};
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
                "options must be a JSON array of text, such as json_array('focus=main')");
    }
    return list;
}

pp_sample_choice pp_chosen_samples(const pp_view *view, pp_pool *scratch) {
    pp_option_list list = pp_options_of(view, scratch);
    return pp_choose_samples(scratch, pp_shared_profile(view->source), list.at, list.len);
}
