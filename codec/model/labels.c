#include "model/labels.h"

bool pp_labels_init(pp_pool *pool, const pp_profile *profile, pp_labels *labels) {
    *labels = (pp_labels){.profile = profile, .keys = pp_names_in(pool)};
    if (profile->labels.len == 0)
        return pp_ok(pool->ctx);
    labels->of_string = pp_alloc_none(pool, pp_string_count(profile));
    for (size_t i = 0; i < profile->labels.len && pp_proceed(pool->ctx, 1); i++) {
        const pp_label *label = &profile->labels.at[i];
        uint32_t *key = &labels->of_string[label->key];
        if (*key == PP_NONE) {
            *key = pp_names_add(&labels->keys, pp_repair(pool, pp_string_at(profile, label->key)));
            if (*key == labels->is_numeric.len)
                pp_push(pool, &labels->is_numeric, false);
            if (!pp_ok(pool->ctx))
                break;
        }
        if (pp_string_at(profile, label->str).len == 0 &&
            (label->num != 0 || pp_string_at(profile, label->num_unit).len > 0))
            labels->is_numeric.at[*key] = true;
    }
    return pp_ok(pool->ctx);
}
