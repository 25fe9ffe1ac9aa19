// What a reader is given and what it provides. A new format is one file that defines a pp_format,
// and one line in the list in read.c.
#ifndef PP_READ_FORMAT_H
#define PP_READ_FORMAT_H

#include "model/builder.h"

// How a reader gets at the files that its input refers to.
typedef struct {
    const char *path; // of the input; NULL if it did not come from a file
    // Reads the regular file at `path` into `pool`. Otherwise returns false, with the reason in the
    // pool's context. NULL in the sandbox.
    bool (*read_file)(void *host, pp_pool *pool, const char *path, pp_str *contents);
    void *host;
} pp_origin;

// `data` has been decompressed. Text has been converted from UTF-16, and has lost its first
// byte-order mark.
typedef struct {
    const char *name; // as pprof_meta gives it
    bool (*detect)(pp_str data);
    // Fills the builder, or leaves an error in its context. The error need not name the source.
    void (*read)(pp_builder *builder, pp_str data, const pp_origin *origin);
} pp_format;

#endif
