// In profile.proto each sample has a stack and labels of its own, though a long recording repeats a
// few of them. Once they are shared, as other readers leave them, the work that is done for each
// stack or set of labels shrinks to that for each distinct one.
#ifndef PP_OPS_SHARING_H
#define PP_OPS_SHARING_H

#include "model/profile.h"

// Returns a profile that reads just as `profile` does, and borrows all else from it; or `profile`
// itself if little is gained, or on failure. It lasts as long as both `profile` and `pool`.
const pp_profile *pp_with_sharing(pp_pool *pool, const pp_profile *profile);

#endif
