#include "read/ghc/ghc.h"

#include "parse/lines.h"
#include "read/ghc/tree.h"

// Both forms are told by a phrase, which a binary profile could hold in a string. It would also
// hold a NUL, and before that string.
static bool says(pp_str text, pp_str phrase) {
    return pp_contains(pp_split(&text, '\0'), phrase);
}

static pp_str first_line(pp_str data) {
    pp_str line;
    return pp_next_filled_line(&(pp_text_lines){.rest = data}, &line) ? line : PP_STR("");
}

// With +RTS -hr, three lines for each census of retainers come first.
static bool is_text_report(pp_str data) {
    bool has_retainers = pp_starts_with(first_line(data), PP_STR("Retainer Profiling:"));
    return says(has_retainers ? data : first_line(data),
                PP_STR("Time and Allocation Profiling Report"));
}

// Such a report need not be valid JSON.
static bool is_json_report(const pp_input *input) {
    pp_str data = input->data;
    if (input->is_sound_json)
        return pp_json_find(&input->members, "tick_interval", NULL) ||
               pp_json_find(&input->members, "cost_centres", NULL);
    return pp_starts_with(pp_skip_space(data), PP_STR("{")) &&
           says(data, PP_STR("\"tick_interval\"")) && says(data, PP_STR("\"cost_centres\""));
}

static pp_verdict detect_ghc(const pp_input *input) {
    return is_text_report(input->data) || is_json_report(input) ? PP_SURE : PP_NO;
}

static void read_ghc(pp_builder *builder, const pp_input *input) {
    pp_ghc_tree tree = pp_ghc_start_tree(builder);
    if (is_json_report(input))
        pp_ghc_read_json(&tree, input->data);
    else
        pp_ghc_read_text(&tree, input->data);
}

const pp_format pp_ghc_format = {.name = "ghc", .detect = detect_ghc, .read = read_ghc};
