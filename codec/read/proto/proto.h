// profile.proto, pprof's own format.
#ifndef PP_READ_PROTO_PROTO_H
#define PP_READ_PROTO_PROTO_H

#include "read/format.h"

extern const pp_format pp_proto_format;

#endif
