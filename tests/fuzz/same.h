// Compares two profiles field by field.
#ifndef TESTS_FUZZ_SAME_H
#define TESTS_FUZZ_SAME_H

#include "model/profile.h"

// Whether `b` is what `a` reads back as from profile.proto, which holds all of it but the format.
bool is_same_profile(const pp_profile *a, const pp_profile *b);

#endif
