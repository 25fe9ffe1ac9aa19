// Turns what was learnt of some sites into functions and lines of a profile.
#ifndef PP_SYMBOLS_LINES_H
#define PP_SYMBOLS_LINES_H

#include "model/builder.h"
#include "symbols/sites.h"
#include "symbols/style.h"

// Gives the location of each site that has a name its lines, and sets its mapping's flags.
void pp_add_lines(pp_builder *builder, const pp_sites *sites, pp_name_style style);

// Stores the lines in the order of their locations, as a reader would have.
void pp_order_lines(pp_builder *builder);

#endif
