// The formats from before profile.proto, and Go's goroutine dumps.
#ifndef PP_READ_LEGACY_LEGACY_H
#define PP_READ_LEGACY_LEGACY_H

#include "read/format.h"

extern const pp_format pp_gperftools_format, pp_jemalloc_format, pp_go_text_format;

#endif
