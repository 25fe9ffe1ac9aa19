// profile.proto, pprof's own format. It has no signature: whatever is not text is taken for it.
#ifndef PP_READ_PROTO_PROTO_H
#define PP_READ_PROTO_PROTO_H

#include "read/format.h"

extern const pp_format pp_proto_format;

#endif
