// The old name of parse/lines.h.
#include "parse/decimal.h"
#include "parse/lines.h"
