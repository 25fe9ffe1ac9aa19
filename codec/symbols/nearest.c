#include "symbols/nearest.h"

#include "symbols/demangle.h"

// The work for a name is its length times that of the wanted one, so only this much of that counts.
enum { COMPARED_BYTES = 128 };

// This is Sellers's algorithm: Levenshtein's distance, with any start and end in `name` for free.
static size_t edits_to_find(pp_context *ctx, pp_str wanted, pp_str name) {
    size_t length = pp_min(wanted.len, COMPARED_BYTES);
    size_t edits[COMPARED_BYTES + 1];
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    size_t fewest = length;
    for (size_t at = 0; at < name.len && pp_proceed(ctx, length); at++) {
        for (size_t i = 1, diagonal = 0; i <= length; i++) {
            size_t by_change = diagonal + (pp_lower(wanted.at[i - 1]) != pp_lower(name.at[at]));
            diagonal = edits[i];
            edits[i] = pp_min(by_change, pp_min(edits[i], edits[i - 1]) + 1);
        }
        fewest = pp_min(fewest, edits[length]);
    }
    return fewest;
}

static bool is_nearer(pp_near_name a, pp_near_name b) {
    return a.edits < b.edits || (a.edits == b.edits && a.length < b.length);
}

void pp_consider_name(pp_nearest *nearest, pp_str name) {
    pp_context *ctx = nearest->readable.pool->ctx;
    pp_near_name near = {name, edits_to_find(ctx, nearest->wanted, name), name.len};
    if (pp_demangle(&nearest->readable, name, PP_STYLE_SIMPLE)) {
        pp_str readable = pp_contents(&nearest->readable);
        pp_near_name other = {name, edits_to_find(ctx, nearest->wanted, readable), readable.len};
        if (is_nearer(other, near))
            near = other;
    }
    if (nearest->count < PP_NEAREST_NAMES)
        nearest->count++;
    else if (!is_nearer(near, nearest->at[PP_NEAREST_NAMES - 1]))
        return;
    size_t place = nearest->count - 1;
    for (; place > 0 && is_nearer(near, nearest->at[place - 1]); place--)
        nearest->at[place] = nearest->at[place - 1];
    nearest->at[place] = near;
}
