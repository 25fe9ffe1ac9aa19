// The old name of parse/bytes.h.
#include "parse/bytes.h"
#define pp_cursor pp_bytes
#define pp_cursor_on pp_bytes_of
