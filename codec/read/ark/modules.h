// Finds the .abc file of a module that a trace names. No path is read twice.
#ifndef PP_READ_ARK_MODULES_H
#define PP_READ_ARK_MODULES_H

#include "model/builder.h"
#include "read/ark/abc.h"

typedef struct {
    pp_abc abc;
    const char *problem; // NULL if `abc` can be used
} pp_ark_file;

typedef struct {
    pp_builder *builder;
    pp_pool contents; // of every file that was read, so that max_bytes bounds all the reading
    pp_names paths;
    PP_VEC(pp_ark_file) files; // one for each path
} pp_ark_modules;

// The caller frees `contents`.
static inline pp_ark_modules pp_ark_modules_for(pp_builder *builder) {
    return (pp_ark_modules){builder, pp_pool_for(builder->ctx, "the .abc files"),
                            .paths = pp_names_in(&builder->scratch)};
}

// Looks beside the trace, then at the recorded `path`, for an intact file with this checksum. If
// there is none, warns of the reasons and returns false.
bool pp_ark_find_abc(pp_ark_modules *modules, pp_str path, uint32_t checksum, pp_abc *abc);

#endif
