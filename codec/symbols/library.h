// The system's libraries that are loaded at run time, and not linked.
#ifndef PP_SYMBOLS_LIBRARY_H
#define PP_SYMBOLS_LIBRARY_H

#include "base/context.h"

typedef enum {
    PP_LIBRARY_LOADED,
    PP_LIBRARY_ABSENT,
    PP_LIBRARY_NO_LOADER, // this program can load none
    PP_LIBRARY_TOO_OLD,   // it lacks one of the functions
    PP_LIBRARY_FAILED,    // the context has an error
} pp_loading;

// Loads the library and looks up `names`, which end with NULL. `functions` is a structure that
// starts with a pointer for each of them, in that order. The library is never unloaded.
pp_loading pp_load_library(pp_context *ctx, const char *file, const char *const *names,
                           void *functions);

// Whether the few megabytes can be had that loading or calling a library may take. If not, it
// records a want of memory.
bool pp_has_room_for_library(pp_context *ctx);

#endif
