// The flame graph's colours, as 0xRRGGBB. Black text reads well on each.
#ifndef PP_WRITE_FLAMEGRAPH_COLOUR_H
#define PP_WRITE_FLAMEGRAPH_COLOUR_H

#include "base/text.h"

enum { PP_NEUTRAL_COLOUR = 0xe4e4e7 };

// The same for all names of one package, in every graph. Names without one get the hues of a flame.
uint32_t pp_name_colour(pp_str name);

// From blue at -1, through the neutral colour, to red at 1.
uint32_t pp_change_colour(double change);

#endif
