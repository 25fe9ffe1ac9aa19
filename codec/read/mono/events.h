// What the events of Mono's two profilers have in common: threads that enter and leave methods,
// are sampled and allocate. Frames and labels are numbered here, and named at the end.
#ifndef PP_READ_MONO_EVENTS_H
#define PP_READ_MONO_EVENTS_H

#include "model/recorder.h"
#include "read/mono/symbols.h"

// A frame before it has a name. What the fields mean is up to the reader.
typedef struct {
    uint64_t kind, id, address;
} pp_mono_frame;

typedef struct {
    uint64_t id;
    uint32_t labels; // of its samples that have no class
    pp_stack calls;
    bool has_entered; // a method
    pp_uint128 time;  // of the last change to `calls`, in nanoseconds
} pp_mono_thread;

typedef struct {
    pp_recorder recorder; // its position is the offset of the event in hand
    pp_mono_symbols symbols;
    pp_keys frames, labels, thread_ids;
    PP_VEC(pp_mono_thread) threads;
    pp_keys calls;         // (thread, frame)
    pp_indexes open_calls; // how often each of those is on that thread's call stack
} pp_mono_events;

// After a failure, calls are harmless.
pp_mono_events pp_mono_events_for(pp_builder *builder);

// The number of the thread with this id: 0, 1, 2, ... in order of first use. PP_NONE on failure,
// and that must not be passed on.
uint32_t pp_mono_thread_number(pp_mono_events *events, uint64_t id);

// `stack` with one more frame at its leaf end.
pp_stack pp_mono_push(pp_mono_events *events, pp_stack stack, pp_mono_frame frame);

// Frames that a file lists leaf first, on their way to a stack.
typedef PP_VEC(pp_mono_frame) pp_mono_chain;

// Pushes the frames from the last to the first, which leaves the chain empty.
pp_stack pp_mono_push_all(pp_mono_events *events, pp_stack stack, pp_mono_chain *chain);

// These first charge the time since the thread's last such event to its call stack. Then
// pp_mono_open() pushes the frame; pp_mono_enter() also counts a call; pp_mono_leave() pops the
// topmost equal frame, if there is one, and all above it.
void pp_mono_open(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time);
void pp_mono_enter(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time);
void pp_mono_leave(pp_mono_events *events, uint32_t thread, pp_mono_frame frame, pp_uint128 time);

// Counts a statistical sample. `thread` is PP_NONE if the file does not tell.
void pp_mono_hit(pp_mono_events *events, uint32_t thread, pp_stack stack);

// Counts an object. `kind` says whether `id` is that of its class or of its vtable.
void pp_mono_allocate(pp_mono_events *events, uint32_t thread, pp_stack stack, pp_mono_kind kind,
                      uint64_t id, uint64_t bytes);

// `count` times `unit` nanoseconds, for the profile's header. `offset` is for the error.
int64_t pp_mono_nanoseconds(pp_context *ctx, size_t offset, uint64_t count, uint64_t unit);

static inline pp_mono_frame pp_mono_frame_at(const pp_mono_events *events, size_t number) {
    const uint64_t *key = pp_key(&events->frames, number);
    return (pp_mono_frame){key[0], key[1], key[2]};
}

// Gives the builder its sample types and samples. `locate` is as in pp_late_names; it is passed
// `events`, which a reader makes its first member.
void pp_mono_finish(pp_mono_events *events, uint32_t (*locate)(void *reader, uint32_t frame));

#endif
