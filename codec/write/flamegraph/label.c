#include "write/flamegraph/label.h"

static bool is_letter(char c) {
    return pp_lower(c) >= 'a' && pp_lower(c) <= 'z';
}

// Whether a part of a name says nothing without the one before it: a number, a compiler's clone, a
// closure, a module's version, a file's extension.
static bool is_suffix(pp_str part) {
    static const char words[] = "isra constprop part cold lto_priv llvm localalias func gowrap "
                                "deferwrap v php py rb js mjs ts jl lua so dll dylib exe";
    enum { RUST_HASH = 17 };
    if (part.len == 0 || pp_is_digit(part.at[0]) || part.at[0] == '{' ||
        pp_equal(part, PP_STR("(anonymous namespace)")))
        return true;
    if (pp_take_prefix(&part, PP_STR("operator")))
        return part.len == 0 || !(is_letter(part.at[0]) || part.at[0] == '_');
    if (part.len == RUST_HASH && part.at[0] == 'h') {
        size_t end = 1;
        while (end < part.len && pp_digit_value(part.at[end]) != PP_NONE)
            end++;
        return end == part.len;
    }
    size_t letters = 0;
    while (letters < part.len && (is_letter(part.at[letters]) || part.at[letters] == '_'))
        letters++;
    for (pp_str rest = pp_cstr(words); rest.len > 0;)
        if (pp_equal(pp_split(&rest, ' '), pp_slice(part, 0, letters)))
            return true;
    return false;
}

// The length of the separator that `rest` starts with, or 0. After a space, "." and "/" belong to a
// remark, such as a file; but "::" still counts, for a C++ name may follow its return type.
static size_t separator_at(pp_str rest, bool is_after_space) {
    if (pp_starts_with(rest, PP_STR("::")))
        return strlen("::");
    return !is_after_space && (rest.at[0] == '.' || rest.at[0] == '/' || rest.at[0] == ':');
}

static void add_part(pp_label_forms *forms, pp_str name, size_t start, size_t end) {
    enum { PACKAGE = 1, SCOPE, OWN };
    if (is_suffix(pp_slice(name, start, end)))
        return;
    forms->starts[SCOPE] = forms->starts[OWN];
    forms->starts[OWN] = start;
    if (start > 0 && name.at[start - 1] == '/')
        forms->starts[PACKAGE] = forms->starts[SCOPE] = start;
}

pp_label_forms pp_label_forms_of(pp_str name) {
    enum { LONGEST_SCAN = 16384 };
    name.len = pp_min(name.len, LONGEST_SCAN);
    pp_label_forms forms = {0};
    size_t start = 0;
    size_t depth = 0; // of brackets
    bool is_after_space = false;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.at[i];
        size_t separator = separator_at(pp_skip(name, i), is_after_space);
        if (c == '(' || c == '[' || c == '{' || c == '<') {
            depth++;
        } else if (depth > 0) {
            depth -= c == ')' || c == ']' || c == '}' || (c == '>' && name.at[i - 1] != '-');
        } else if (separator > 0) {
            add_part(&forms, name, start, i);
            start = i + separator;
            i = start - 1;
        } else {
            is_after_space |= c == ' ' || c == '@';
        }
    }
    add_part(&forms, name, start, name.len);
    return forms;
}

// In tenths of a pixel. Fonts that stand in for Helvetica may be wider than it.
static int width_of(char c) {
    if ((uint8_t)c >= 0x80)
        return (uint8_t)c >= 0xe0 ? 130 : (uint8_t)c >= 0xc0 ? 85 : 0;
    if (c < ' ' || c == 0x7f)
        return 260; // it is spelled out
    if (strchr("ijl.,:;!|'/ I", c))
        return 36;
    if (strchr("frt()[]-", c))
        return 45;
    if (strchr("mwMW@%", c))
        return 112;
    return c >= 'A' && c <= 'Z' ? 88 : 73;
}

size_t pp_fitting_bytes(pp_str text, int pixels) {
    size_t count = 0;
    for (int room = 10 * pixels; count < text.len && (room -= width_of(text.at[count])) >= 0;)
        count++;
    return count;
}
