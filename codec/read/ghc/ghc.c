#include "read/ghc/ghc.h"

#include "read/ghc/tree.h"
#include "read/scan.h"

// Both forms are told by a phrase, which a binary profile could hold in a string. It would also
// hold a NUL, and before that string.
static bool says(pp_str text, pp_str phrase) {
    return pp_contains(pp_split(&text, '\0'), phrase);
}

static pp_str first_line(pp_str data) {
    pp_str line;
    return pp_next_filled_line(&(pp_text_lines){.rest = data}, &line) ? line : PP_STR("");
}

static bool is_text_report(pp_str data) {
    return says(first_line(data), PP_STR("Time and Allocation Profiling Report"));
}

// Such a report need not be valid JSON.
static bool is_json_report(pp_str data) {
    return pp_starts_with(pp_trim_start(first_line(data)), PP_STR("{")) &&
           says(data, PP_STR("\"tick_interval\"")) && says(data, PP_STR("\"cost_centres\""));
}

static bool is_ghc(pp_str data) {
    return is_text_report(data) || is_json_report(data);
}

static void read_ghc(pp_builder *builder, pp_str data, const pp_origin *origin) {
    (void)origin;
    pp_ghc_tree tree = pp_ghc_start_tree(builder);
    if (is_json_report(data))
        pp_ghc_read_json(&tree, data);
    else
        pp_ghc_read_text(&tree, data);
}

const pp_format pp_ghc_format = {"ghc", is_ghc, read_ghc};
