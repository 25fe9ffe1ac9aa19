// GHC's cost-centre reports: the text of +RTS -p, -P and -pa, and the JSON of -pj.
#ifndef PP_READ_GHC_GHC_H
#define PP_READ_GHC_GHC_H

#include "read/format.h"

extern const pp_format pp_ghc_format;

#endif
