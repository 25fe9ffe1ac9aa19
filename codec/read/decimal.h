// The old name of parse/decimal.h.
#include "parse/decimal.h"
