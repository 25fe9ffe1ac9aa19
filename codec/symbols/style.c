#include "symbols/style.h"

pp_name_style pp_name_style_called(pp_context *ctx, pp_str name) {
    static const struct {
        const char *name;
        pp_name_style style;
    } styles[] = {
        {"simple", PP_STYLE_SIMPLE},       {"default", PP_STYLE_SIMPLE},
        {"templates", PP_STYLE_TEMPLATES}, {"full", PP_STYLE_FULL},
        {"none", PP_STYLE_NONE},
    };
    for (size_t i = 0; i < PP_COUNT(styles); i++)
        if (pp_equal(name, pp_cstr(styles[i].name)))
            return styles[i].style;
    pp_fail(ctx, PP_BAD_ARGUMENT,
            "no demangling style '%s'; there are simple, templates, full and none",
            pp_excerpt(name).text);
    return PP_STYLE_NONE;
}

// One pass over a name: what is kept of `rest` moves to the end of the buffer, which never passes
// it.
struct edit {
    pp_buffer *name;
    pp_str rest;
};

static struct edit begin_edit(pp_buffer *name) {
    struct edit edit = {name, pp_contents(name)};
    name->len = 0;
    return edit;
}

static void drop(struct edit *edit, size_t count) {
    edit->rest = pp_skip(edit->rest, count);
}

static void keep(struct edit *edit, size_t count) {
    memmove(edit->name->at + edit->name->len, edit->rest.at, count);
    edit->name->len += count;
    drop(edit, count);
}

// Of a group of `length` bytes, keeps the two brackets.
static void keep_brackets(struct edit *edit, size_t length) {
    keep(edit, 1);
    drop(edit, length - 2);
    keep(edit, 1);
}

static bool ends_in_a_word(pp_str s) {
    char last = pp_lower((char)(s.len > 0 ? s.at[s.len - 1] : ' '));
    return (last >= 'a' && last <= 'z') || pp_is_digit(last) || last == '_' || (last & 0x80);
}

// The length of the group that `s` starts with, to its `close`; 0 if it is not closed.
static size_t group_length(pp_str s, char close) {
    size_t depth = 0;
    for (size_t i = 0; i < s.len; i++) {
        depth += s.at[i] == s.at[0];
        if (s.at[i] == close && --depth == 0)
            return i + 1;
    }
    return 0;
}

// The length of the `operator<<` or the like that `s` starts with; 0 if it has no angle bracket.
static size_t angled_operator_length(pp_str before, pp_str s) {
    static const char *const signs[] = {"<<=", ">>=", "<=>", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "<",   ">"};
    if (s.at[0] != 'o' || ends_in_a_word(before) || !pp_take_prefix(&s, PP_STR("operator")))
        return 0;
    for (size_t i = 0; i < PP_COUNT(signs); i++)
        if (pp_starts_with(s, pp_cstr(signs[i])))
            return strlen("operator") + strlen(signs[i]);
    return 0;
}

// As group_length(), for template arguments, which may hold operators and comparisons.
static size_t template_arguments_length(pp_str s) {
    size_t depth = 0;
    for (size_t i = 0; i < s.len;) {
        size_t opaque = s.at[i] == '(' ? group_length(pp_skip(s, i), ')')
                                       : angled_operator_length(pp_slice(s, 0, i), pp_skip(s, i));
        if (s.at[i] == '(' && opaque == 0)
            return 0;
        depth += s.at[i] == '<';
        if (s.at[i] == '>' && --depth == 0)
            return i + 1;
        i += pp_max(opaque, 1);
    }
    return 0;
}

static void remove_template_arguments(pp_buffer *name) {
    for (struct edit edit = begin_edit(name); edit.rest.len > 0;) {
        size_t length = angled_operator_length(pp_contents(name), edit.rest);
        if (length > 0) {
            keep(&edit, length);
            drop(&edit, pp_starts_with(edit.rest, PP_STR(" <")));
        } else if (edit.rest.at[0] != '<') {
            keep(&edit, 1);
        } else if ((length = template_arguments_length(edit.rest)) > 0) {
            drop(&edit, length);
        } else {
            keep(&edit, edit.rest.len);
        }
    }
}

static bool continues_a_scope(pp_str after_parameters) {
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < PP_COUNT(qualifiers); i++)
        pp_take_prefix(&after_parameters, pp_cstr(qualifiers[i]));
    return pp_starts_with(after_parameters, PP_STR("::"));
}

// f(int)::x becomes f()::x.
static void empty_enclosing_parameters(pp_buffer *name) {
    for (struct edit edit = begin_edit(name); edit.rest.len > 0;) {
        size_t length = edit.rest.at[0] == '(' ? group_length(edit.rest, ')') : 0;
        if (length > 0 && continues_a_scope(pp_skip(edit.rest, length)) &&
            !pp_starts_with(edit.rest, PP_STR("(anonymous namespace)")))
            keep_brackets(&edit, length);
        else
            keep(&edit, edit.rest.at[0] == '(' && length == 0 ? edit.rest.len : 1);
    }
}

void pp_restyle_cxx(pp_buffer *name, pp_name_style style) {
    if (style == PP_STYLE_SIMPLE)
        remove_template_arguments(name);
    if (style != PP_STYLE_FULL)
        empty_enclosing_parameters(name);
}

// As group_length(), where the end of `->` closes nothing.
static size_t generic_arguments_length(pp_str s) {
    size_t depth = 1;
    for (size_t i = 1; i < s.len; i++) {
        depth += s.at[i] == '<';
        if (s.at[i] == '>' && s.at[i - 1] != '-' && --depth == 0)
            return i + 1;
    }
    return 0;
}

void pp_restyle_rust_v0(pp_buffer *name, pp_name_style style) {
    if (style != PP_STYLE_SIMPLE)
        return;
    for (struct edit edit = begin_edit(name); edit.rest.len > 0;) {
        pp_str kept = pp_contents(name);
        bool opens_arguments =
            edit.rest.at[0] == '<' && (ends_in_a_word(kept) || pp_ends_with(kept, PP_STR("}")) ||
                                       pp_ends_with(kept, PP_STR("::")));
        size_t length = opens_arguments ? generic_arguments_length(edit.rest) : 0;
        if (length > 0)
            keep_brackets(&edit, length);
        else
            keep(&edit, opens_arguments ? edit.rest.len : 1);
    }
}

// Stops at the first bracket that has no partner.
static void remove_groups(pp_buffer *name, char open, char close) {
    for (struct edit edit = begin_edit(name); edit.rest.len > 0;) {
        char next = edit.rest.at[0];
        size_t length = next == open ? group_length(edit.rest, close) : 0;
        if (length > 0)
            drop(&edit, length);
        else
            keep(&edit, next == open || next == close ? edit.rest.len : 1);
    }
}

static bool looks_like_cxx(pp_str name) {
    static const char *const signs[] = {"<", ">", "[", "]", "::"};
    // Java's constructors, and the methods of Go's generic types.
    if (pp_contains(name, PP_STR(".<")) || pp_contains(name, PP_STR("]).")))
        return false;
    for (size_t i = 0; i < PP_COUNT(signs); i++)
        if (pp_contains(name, pp_cstr(signs[i])))
            return true;
    return false;
}

void pp_restyle_plain(pp_buffer *name, pp_name_style style) {
    if (style == PP_STYLE_FULL || style == PP_STYLE_NONE || !looks_like_cxx(pp_contents(name)))
        return;
    remove_groups(name, '(', ')');
    if (style == PP_STYLE_SIMPLE)
        remove_groups(name, '<', '>');
}
