// Choosing a sample type, and its totals.
#ifndef PP_MODEL_TYPES_H
#define PP_MODEL_TYPES_H

#include "base/number.h"
#include "model/profile.h"

// The one that default_sample_type names, else the last. PP_NONE if the profile has no types, in
// which case it has no samples either.
uint32_t pp_default_type(const pp_profile *profile);

// The first type with this name, as stored or as repaired; or PP_NONE.
uint32_t pp_find_type(const pp_profile *profile, pp_str name);

// These two fail with a list of the profile's types, and return PP_NONE, if there is no such type.
uint32_t pp_type_named(pp_context *ctx, const pp_profile *profile, pp_str name);
uint32_t pp_type_numbered(pp_context *ctx, const pp_profile *profile, int64_t position);

// The type of `base` that has the name of `type` in `profile`. Fails unless the units are the same.
uint32_t pp_matching_type(pp_context *ctx, const pp_profile *base, const pp_profile *profile,
                          uint32_t type);

// As stored. Empty for PP_NONE.
pp_str pp_type_name(const pp_profile *profile, uint32_t type);
pp_str pp_type_unit(const pp_profile *profile, uint32_t type);

// "samples, cpu", for a message.
typedef struct {
    char text[640];
} pp_type_list;
pp_type_list pp_list_types(const pp_profile *profile);

// What percentages are of: the sum of the absolute values, or of only those labelled pprof::base =
// true if that is above 0.
pp_sum pp_percent_total(const pp_profile *profile, uint32_t type);

static inline double pp_percent(int64_t value, pp_sum total) {
    return total ? 100.0 * (double)value / (double)total : 0.0;
}

#endif
