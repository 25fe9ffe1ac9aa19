// Compares two profiles field by field.
#ifndef TESTS_FUZZ_SAME_H
#define TESTS_FUZZ_SAME_H

#include "model/profile.h"

// Of all that profile.proto can hold, so not of the format or the warnings.
bool is_same_profile(const pp_profile *a, const pp_profile *b);

#endif
