// Turns each observation of each Sample into a sample. They go straight to the builder: like
// profile.proto, OTLP spells its samples out and may have values of 0, which a recorder drops.
#ifndef PP_READ_OTLP_SAMPLES_H
#define PP_READ_OTLP_SAMPLES_H

#include "read/otlp/dictionary.h"

// The builder must have all sample types. `types` has that of each Profile of the outline.
void pp_otlp_read_samples(pp_otlp_dictionary *dictionary, const uint32_t *types);

#endif
