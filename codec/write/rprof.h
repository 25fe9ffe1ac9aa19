// Rprof text, in the plain form that R's summaryRprof() reads: a line for each tick.
#ifndef PP_WRITE_RPROF_H
#define PP_WRITE_RPROF_H

#include "model/frames.h"

// Fails if a value of the type that gives the ticks is negative.
void pp_write_rprof(pp_buffer *out, const pp_frames *frames);

#endif
