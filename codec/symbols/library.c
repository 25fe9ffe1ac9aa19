#include "symbols/library.h"

#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "system/system.h"

enum { ROOM = 4 << 20 };

bool pp_has_room_for_library(pp_context *ctx) {
    // Without `volatile`, a compiler may drop the allocation and take it to succeed.
    void *volatile room = pp_system_has_room(ROOM) ? malloc(ROOM) : NULL;
    if (!room)
        return pp_out_of_memory(ctx);
    free(room);
    return pp_ok(ctx);
}

pp_loading pp_load_library(pp_context *ctx, const char *file, const char *const *names,
                           void *functions) {
    if (!pp_system_has_loader())
        return PP_LIBRARY_NO_LOADER;
    void *library = pp_system_load_library(file);
    // The loader gives no code for its failure, which may be for want of memory.
    if (!library)
        return pp_has_room_for_library(ctx) ? PP_LIBRARY_ABSENT : PP_LIBRARY_FAILED;
    for (size_t i = 0; names[i]; i++) {
        void *address = pp_system_find_function(library, names[i]);
        if (!address)
            return PP_LIBRARY_TOO_OLD;
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return PP_LIBRARY_LOADED;
}
