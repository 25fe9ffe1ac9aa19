// The flame graph's colours, as 0xRRGGBB. Black text reads well on each. painter.js mixes the same.
#ifndef PP_WRITE_FLAMEGRAPH_COLOUR_H
#define PP_WRITE_FLAMEGRAPH_COLOUR_H

#include "write/flamegraph/calls.h"

enum { PP_NEUTRAL_COLOUR = 0xe4e4e7, PP_CUT_COLOUR = 0xa1a1aa };

// Of one of the flame's names. It is the same for all names of one package, in every graph. Names
// without one get the hues of a flame.
uint32_t pp_name_colour(const pp_flame *flame, uint32_t name);

// From blue at -1, through the neutral colour, to red at 1.
uint32_t pp_change_colour(double change);

// The change that gets the strongest colour. It is at least 1% of the total, so that two profiles
// that hardly differ look it.
double pp_strongest_change(const pp_flame *flame, pp_measure measure);

#endif
