// Folded text: "main;parse 30".
#ifndef PP_WRITE_FOLDED_H
#define PP_WRITE_FOLDED_H

#include "model/frames.h"

// Writes each distinct stack and its sum, in byte order, unless that sum is 0. A stack with no
// frames is written as "<empty>". The text reads back with the same names and counts.
void pp_write_folded(pp_buffer *out, const pp_frames *frames, uint32_t type);

#endif
