// Turns the constants that an event refers to into a stack and labels, once for each chunk.
#ifndef PP_READ_JFR_NAMING_H
#define PP_READ_JFR_NAMING_H

#include "base/buffer.h"
#include "model/recorder.h"
#include "read/jfr/chunk.h"

// The answers that have been worked out. Every frame of every stack asks, so unlike with pp_keys a
// question and its answer lie side by side.
typedef struct {
    PP_VEC(struct pp_jfr_answer) answers;
    pp_index index;
} pp_jfr_memo;

typedef struct {
    const pp_jfr_chunk *chunk;
    pp_recorder *recorder;
    pp_jfr_memo stacks, locations, functions, labels;
    pp_indexes frames;
    pp_buffer name;
} pp_jfr_namer;

pp_jfr_namer pp_jfr_namer_for(const pp_jfr_chunk *chunk, pp_recorder *recorder);

pp_stack pp_jfr_stack(pp_jfr_namer *namer, const pp_jfr_object *event);

// `class` is the field that has the event's class, and `state`, unless NULL, takes the place of the
// event's own. Both must be the same for all events of a type.
pp_label_set pp_jfr_labels(pp_jfr_namer *namer, const pp_jfr_object *event, pp_jfr_role class,
                           const char *state);

#endif
