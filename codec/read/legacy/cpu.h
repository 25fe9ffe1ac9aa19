// gperftools' CPU profile, which is binary.
#ifndef PP_READ_LEGACY_CPU_H
#define PP_READ_LEGACY_CPU_H

#include "model/builder.h"

bool pp_is_gperftools_cpu(pp_context *ctx, pp_str data);
void pp_read_gperftools_cpu(pp_builder *builder, pp_str data);

#endif
