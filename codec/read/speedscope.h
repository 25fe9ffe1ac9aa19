// The JSON of the speedscope viewer, which py-spy, rbspy, pyinstrument and dotnet-trace write.
#ifndef PP_READ_SPEEDSCOPE_H
#define PP_READ_SPEEDSCOPE_H

#include "read/format.h"

extern const pp_format pp_speedscope_format;

#endif
