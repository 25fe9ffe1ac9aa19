// Folded text: "main;parse 30".
#ifndef PP_WRITE_FOLDED_H
#define PP_WRITE_FOLDED_H

#include "model/frames.h"

// A line for each distinct stack whose sum is not 0, in byte order. An empty stack is "<empty>".
void pp_write_folded(pp_buffer *out, const pp_frames *frames, uint32_t type);

#endif
