// The list of loaded files that follows the records.
#ifndef PP_READ_LEGACY_MEMORY_MAP_H
#define PP_READ_LEGACY_MEMORY_MAP_H

#include "read/legacy/reader.h"

// Moves on to the line that announces the map, unless that is in hand; or to the end.
void pp_skip_to_map(pp_legacy *reader);

// Reads the remaining lines as the map, and finishes the recording with each address in its
// mapping.
void pp_finish_with_map(pp_legacy *reader);

#endif
