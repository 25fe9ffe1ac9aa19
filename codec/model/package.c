#include "model/package.h"

pp_str pp_package(pp_str name) {
    size_t end = 0;
    bool found = false;
    size_t depth = 0;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.at[i];
        bool is_arrow = c == '>' && i > 0 && name.at[i - 1] == '-';
        if (c == '(' || c == '[' || c == '{' || c == '<') {
            depth++;
        } else if (depth > 0) {
            depth -= c == ')' || c == ']' || c == '}' || (c == '>' && !is_arrow);
        } else if (c == '/') {
            found = false;
        } else if (!found && (c == '.' || pp_starts_with(pp_skip(name, i), PP_STR("::")))) {
            found = true;
            end = i;
        }
    }
    return pp_slice(name, 0, found ? end : 0);
}
