// Folded stacks: on each line, frames from root to leaf joined by ';', then one count or two.
#ifndef PP_READ_FOLDED_H
#define PP_READ_FOLDED_H

#include "base/buffer.h"
#include "read/format.h"

extern const pp_format pp_folded_format;

struct pp_folded_frame {
    uint32_t location;
    uint32_t end; // of its name in the text
};

// The stack that was split last. Empty when zeroed. It serves one builder, and lives in that
// builder's scratch pool.
typedef struct {
    pp_indexes locations; // leaf first; the other members are private
    pp_buffer text;
    PP_VEC(struct pp_folded_frame) frames; // root first
    pp_indexes location_of_name;           // by string; PP_NONE for one that names no frame yet
} pp_folded_stack;

// Makes `stack->locations` those of "main;parse;read". Blanks around the whole text and empty
// frames are dropped, which may leave none. `text` is not borrowed.
bool pp_split_folded_stack(pp_builder *builder, pp_str text, pp_folded_stack *stack);

#endif
