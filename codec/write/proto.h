// profile.proto. Decoding it gives back the same profile, ids and bytes included.
#ifndef PP_WRITE_PROTO_H
#define PP_WRITE_PROTO_H

#include "base/buffer.h"
#include "model/profile.h"

void pp_write_proto(pp_buffer *out, const pp_profile *profile);

// The same, gzipped: the file that pprof and the Go compiler take.
void pp_write_gzipped_proto(pp_buffer *out, const pp_profile *profile);

#endif
