// The options that change the names of frames, by giving their lines other functions.
#include "base/buffer.h"
#include "model/frames.h"
#include "ops/filter/step.h"

void pp_filter_lines(const pp_step *step) {
    pp_builder *builder = &step->editor->builder;
    pp_profile *draft = step->editor->draft;
    pp_buffer name = pp_buffer_in(step->editor->pool);
    for (size_t i = 0; i < draft->lines.len && pp_proceed(builder->ctx, 1 + name.len); i++) {
        pp_line *line = &draft->lines.at[i];
        pp_function function = draft->functions.at[line->function];
        name.len = 0;
        pp_put(&name, pp_string_at(draft, function.name));
        if (name.len == 0 || line->line <= 0)
            continue;
        pp_put_char(&name, ' ');
        pp_put(&name, pp_string_at(draft, function.filename));
        pp_put_char(&name, ':');
        pp_put_int(&name, line->line);
        function.name = pp_add_string(builder, pp_contents(&name));
        line->function = pp_add_function(builder, function);
    }
}

// Adds a copy of `function`, with the name that reports give to its frame in that location.
static uint32_t add_named(const pp_step *step, pp_function function, const pp_location *location,
                          pp_buffer *name) {
    const pp_profile *draft = step->editor->draft;
    pp_str binary = pp_string_at(draft, pp_mapping_file(draft, location));
    name->len = 0;
    pp_put(name, pp_string_at(draft, function.system_name));
    if (name->len == 0 && binary.len > 0)
        pp_put_binary_name(name, binary);
    else if (name->len == 0)
        pp_put(name, PP_UNKNOWN_NAME);
    function.name = pp_add_string(&step->editor->builder, pp_contents(name));
    return pp_add_function(&step->editor->builder, function);
}

void pp_filter_name_frames(const pp_step *step) {
    pp_context *ctx = step->editor->pool->ctx;
    pp_profile *draft = step->editor->draft;
    pp_buffer name = pp_buffer_in(step->editor->pool);
    for (size_t i = 0; i < draft->locations.len && pp_proceed(ctx, 1 + name.len); i++) {
        pp_location *location = &draft->locations.at[i];
        size_t end = (size_t)location->first_line + location->line_count;
        for (size_t at = location->first_line; at < end && pp_proceed(ctx, 1 + name.len); at++) {
            uint32_t *function = &draft->lines.at[at].function;
            if (pp_string_at(draft, draft->functions.at[*function].name).len == 0)
                *function = add_named(step, draft->functions.at[*function], location, &name);
        }
        if (location->line_count > 0)
            continue;
        pp_line line = {.function = add_named(step, (pp_function){0}, location, &name)};
        location->first_line = (uint32_t)draft->lines.len;
        location->line_count = pp_push(&draft->pool, &draft->lines, line);
    }
}
