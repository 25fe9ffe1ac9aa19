// Stacks begin inside the profiler. `drop_frames` hides that part once the addresses have names.
#ifndef PP_READ_LEGACY_PROFILER_FRAMES_H
#define PP_READ_LEGACY_PROFILER_FRAMES_H

#include "model/builder.h"

void pp_hide_signal_handler(pp_builder *builder);
void pp_hide_unlocking(pp_builder *builder);
void pp_hide_allocator(pp_builder *builder);
void pp_hide_jemalloc(pp_builder *builder);

#endif
