// The call stacks of a Mono profile, and what has been counted on each.
//
// A stack is a node in a tree of frames, so an event costs the same at any depth. Only at the end
// are stacks spelled out as samples.
#ifndef PP_READ_MONO_STACKS_H
#define PP_READ_MONO_STACKS_H

#include "read/mono/symbols.h"

// A frame before it has a name. What the fields mean is up to the reader.
typedef struct {
    uint64_t kind, id, address;
} pp_mono_frame;

typedef uint32_t pp_mono_stack;
enum { PP_MONO_EMPTY_STACK };

typedef struct {
    uint64_t id;
    pp_mono_stack calls;
    bool has_entered; // a method
    pp_uint128 time;  // of the last change to `calls`, in nanoseconds
} pp_mono_thread;

// In the order of the sample types.
enum {
    PP_MONO_SAMPLES,
    PP_MONO_CALLS,
    PP_MONO_WALL,
    PP_MONO_OBJECTS,
    PP_MONO_SPACE,
    PP_MONO_TYPE_COUNT
};

typedef struct {
    pp_mono_stack caller, first_callee; // the latter is 0 if there is none
    uint32_t frame, depth;
} pp_mono_node;

typedef struct {
    int64_t of[PP_MONO_TYPE_COUNT];
} pp_mono_values;

typedef struct {
    pp_builder *builder;
    size_t offset; // of the event in hand, for errors; the reader keeps it up to date

    pp_keys frames;
    pp_keys edges;            // (caller, frame) of the nodes that are not a first callee
    pp_indexes later_callees; // those nodes
    PP_VEC(pp_mono_node) nodes;

    pp_keys thread_ids;
    PP_VEC(pp_mono_thread) threads;
    pp_keys calls;         // (thread, frame)
    pp_indexes open_calls; // how often each of those is on that thread's call stack

    pp_keys tallies; // a stack and its labels
    PP_VEC(pp_mono_values) values;
    pp_mono_values totals;
} pp_mono_stacks;

// If this fails, nothing else may be called. After a later failure, calls are harmless.
bool pp_mono_stacks_init(pp_mono_stacks *stacks, pp_builder *builder);

// The number of the thread with this id: 0, 1, 2, ... in order of first use. PP_NONE on failure,
// and that must not be passed on.
uint32_t pp_mono_thread_number(pp_mono_stacks *stacks, uint64_t id);

// `stack` with one more frame at its leaf end.
pp_mono_stack pp_mono_push(pp_mono_stacks *stacks, pp_mono_stack stack, pp_mono_frame frame);

// Frames that a file lists leaf first, on their way to a stack.
typedef PP_VEC(pp_mono_frame) pp_mono_frames;

// Pushes `frames` from the last to the first, which leaves the list empty.
pp_mono_stack pp_mono_push_all(pp_mono_stacks *stacks, pp_mono_stack stack, pp_mono_frames *frames);

// These first charge the time since the thread's last such event to its call stack. Then
// pp_mono_open() pushes the frame; pp_mono_enter() also counts a call; pp_mono_leave() pops the
// topmost equal frame, if there is one, and all above it.
void pp_mono_open(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time);
void pp_mono_enter(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time);
void pp_mono_leave(pp_mono_stacks *stacks, uint32_t thread, pp_mono_frame frame, pp_uint128 time);

// Counts a statistical sample. `thread` is PP_NONE if the file does not tell.
void pp_mono_hit(pp_mono_stacks *stacks, uint32_t thread, pp_mono_stack stack);

// Counts an object. `kind` says whether `id` is that of its class or of its vtable.
void pp_mono_allocate(pp_mono_stacks *stacks, uint32_t thread, pp_mono_stack stack,
                      pp_mono_kind kind, uint64_t id, uint64_t bytes);

// `count` times `unit` nanoseconds, for the profile's header. `offset` is for the error.
int64_t pp_mono_nanoseconds(pp_context *ctx, size_t offset, uint64_t count, uint64_t unit);

static inline pp_mono_frame pp_mono_frame_at(const pp_mono_stacks *stacks, size_t number) {
    const uint64_t *key = pp_key(&stacks->frames, number);
    return (pp_mono_frame){key[0], key[1], key[2]};
}

// Gives the location of the frame with this number, or PP_NONE to leave the frame out.
typedef uint32_t pp_mono_locator(void *reader, uint32_t frame);

// Gives the builder its sample types and samples. `locate` is called at most once for a frame.
void pp_mono_add_samples(pp_mono_stacks *stacks, pp_mono_symbols *symbols, pp_mono_locator *locate,
                         void *reader);

#endif
