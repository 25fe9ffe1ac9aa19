// Choosing a sample type, and its totals.
#ifndef PP_MODEL_TYPES_H
#define PP_MODEL_TYPES_H

#include "base/number.h"
#include "model/profile.h"

// Returns the type that default_sample_type names, else the last. That is PP_NONE if the profile
// has no types, in which case it has no samples either.
uint32_t pp_default_type(const pp_profile *profile);

// Returns the first type whose stored name is `name`, or PP_NONE.
uint32_t pp_find_type(const pp_profile *profile, pp_str name);

// These two fail with a list of the profile's types, and return PP_NONE, if there is no such type.
// A name may be given as stored or as repaired.
uint32_t pp_type_named(pp_context *ctx, const pp_profile *profile, pp_str name);
uint32_t pp_type_numbered(pp_context *ctx, const pp_profile *profile, int64_t position);

// These return the text as it is stored, and are empty for PP_NONE.
pp_str pp_type_name(const pp_profile *profile, uint32_t type);
pp_str pp_type_unit(const pp_profile *profile, uint32_t type);

// This lists the types for a message, as in "samples, cpu".
typedef struct {
    char text[640];
} pp_type_list;
pp_type_list pp_list_types(const pp_profile *profile);

pp_sum pp_type_total(const pp_profile *profile, uint32_t type);

// Returns the greatest number that divides each of the type's values, or 0 if they are all 0.
uint64_t pp_type_divisor(const pp_profile *profile, uint32_t type);

// Returns false if no sample can belong to a base. It looks at each string, not at each label.
bool pp_may_have_base(const pp_profile *profile);

// Tells whether the sample is labelled pprof::base = true, as pprof marks the base in a difference.
static inline bool pp_is_base_sample(const pp_profile *profile, size_t sample) {
    pp_label_list labels = pp_labels_of(profile, sample);
    for (size_t i = 0; i < labels.len; i++)
        if (pp_equal(pp_string_at(profile, labels.at[i].key), PP_STR("pprof::base")) &&
            pp_equal(pp_string_at(profile, labels.at[i].str), PP_STR("true")))
            return true;
    return false;
}

// Returns what percentages are of: the sum of the absolute values, or of only those labelled
// pprof::base = true if that is above 0. It leaves out the samples that `is_removed` flags, if any.
pp_sum pp_percent_total_of(const pp_profile *profile, uint32_t type, const bool *is_removed);

static inline pp_sum pp_percent_total(const pp_profile *profile, uint32_t type) {
    return pp_percent_total_of(profile, type, NULL);
}

static inline double pp_percent(int64_t value, pp_sum total) {
    return total ? 100.0 * (double)value / (double)total : 0.0;
}

#endif
