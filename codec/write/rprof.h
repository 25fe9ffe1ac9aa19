// Rprof text, in the plain form that R's summaryRprof() reads: a line for each tick.
#ifndef PP_WRITE_RPROF_H
#define PP_WRITE_RPROF_H

#include "model/frames.h"

// Fails if no sample type is a time or a count of ticks, or if a value of that type is negative.
void pp_write_rprof(pp_buffer *out, const pp_frames *frames);

#endif
