// The merge of many files, which are decoded on several threads.
#ifndef PP_OPS_MERGE_FILES_H
#define PP_OPS_MERGE_FILES_H

#include "files/file.h"
#include "model/profile.h"

// Returns the file's profile, or NULL with an error that names the file. It may be called on any
// thread, and twice for one file.
typedef pp_profile *pp_file_loader(pp_context *ctx, pp_file *file);

// The sum, which the caller frees, or NULL. An error names the first file at fault, or else `name`.
pp_profile *pp_merge_files(pp_context *ctx, const char *name, pp_files *files,
                           pp_file_loader *load);

#endif
