#include "engine/arguments.h"

static const struct {
    const char *name, *example;
} about[] = {
    [PP_PATTERN] = {"pattern", "'profiles/*.pb.gz'"}, [PP_BASE] = {"base", "'old.pb.gz', "},
    [PP_PROFILE] = {"profile", "'cpu.pb.gz'"},        [PP_SAMPLE_TYPE] = {"sample_type", ""},
    [PP_GRANULARITY] = {"granularity", ""},
};

int pp_column_count(const pp_table *table) {
    int count = 0;
    while (count < PP_MAX_COLUMNS && table->columns[count].name)
        count++;
    return count;
}

int pp_argument_count(const pp_table *table) {
    int count = 0;
    while (count < PP_MAX_ARGUMENTS && table->arguments[count] != PP_NO_ARGUMENT)
        count++;
    return count;
}

const char *pp_argument_name(pp_argument argument) {
    return about[argument].name;
}

bool pp_fail_with_usage(pp_context *ctx, const pp_table *table, pp_argument argument,
                        const char *problem) {
    pp_argument second = table->arguments[1];
    return pp_fail(ctx, PP_BAD_ARGUMENT, "%s: %s %s; call it as %s(%s%s)", table->name,
                   about[argument].name, problem, table->name, about[table->arguments[0]].example,
                   second ? about[second].example : "");
}

// `inside` is what lies between the outer quotes, where a quote is written twice.
static bool parse_string(pp_buffer *text, pp_str inside) {
    for (size_t i = 0; i < inside.len; i++) {
        if (inside.at[i] == '\'' && (++i == inside.len || inside.at[i] != '\''))
            return false;
        pp_put_char(text, inside.at[i]);
    }
    return true;
}

pp_cell pp_parse_literal(pp_pool *pool, const char *literal) {
    pp_str text = pp_cstr(literal);
    pp_buffer string = pp_buffer_in(pool);
    if (text.len >= 2 && text.at[0] == '\'' && text.at[text.len - 1] == '\'' &&
        parse_string(&string, pp_slice(text, 1, text.len - 1)))
        return pp_text_cell(pp_contents(&string));
    pp_str digits = text;
    bool is_negative = pp_take_prefix(&digits, PP_STR("-"));
    int64_t magnitude;
    if (pp_parse_digits(digits, &magnitude))
        return pp_integer_cell(is_negative ? -magnitude : magnitude);
    if (!pp_equal_ignoring_case(text, PP_STR("null")))
        pp_fail(pool->ctx, PP_BAD_ARGUMENT,
                "an argument must be a string in single quotes, an integer or NULL, not %s",
                pp_excerpt(text).text);
    return pp_null_cell();
}
