// The names that a JIT compiler lists for perf: lines of START SIZE NAME in /tmp/perf-PID.map.
#ifndef PP_SYMBOLS_JIT_H
#define PP_SYMBOLS_JIT_H

#include "symbols/search.h"
#include "symbols/sites.h"

bool pp_names_a_jit_map(pp_str mapping_name);

// Finds the map of that name and gives the sites their symbols. The error does not name it.
bool pp_read_jit_map(pp_sites *sites, pp_str mapping_name, pp_folders folders);

#endif
