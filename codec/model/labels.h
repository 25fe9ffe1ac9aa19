// What stored labels mean. Writers store both 0 and "" as a key alone; such a label is a number if
// it has a unit or its key is numeric elsewhere in the profile, and otherwise empty text.
#ifndef PP_MODEL_LABELS_H
#define PP_MODEL_LABELS_H

#include "base/index.h"
#include "model/profile.h"

typedef struct {
    const pp_profile *profile;
    pp_names keys;       // repaired text, each once, in order of first use
    uint32_t *of_string; // a key's number by its string
    PP_VEC(bool) is_numeric;
} pp_labels;

// `profile` and `pool` must outlive the result.
bool pp_labels_init(pp_pool *pool, const pp_profile *profile, pp_labels *labels);

static inline uint32_t pp_label_key(const pp_labels *labels, const pp_label *label) {
    return labels->of_string[label->key];
}

static inline bool pp_label_is_number(const pp_labels *labels, const pp_label *label) {
    return pp_string_at(labels->profile, label->str).len == 0 &&
           labels->is_numeric.at[pp_label_key(labels, label)];
}

#endif
