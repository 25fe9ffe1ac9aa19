#include "symbols/elfutils.h"

#ifdef PP_WITH_DW

#include <errno.h>

#include "symbols/library.h"

#define NEEDS "naming and unwinding native code takes elfutils, "

bool pp_load_elfutils(pp_elfutils *lib, pp_context *ctx) {
    static const char *const names[] = {PP_ELFUTILS_FUNCTIONS(PP_NAME_OF) NULL};
    if (lib->is_loaded || lib->obstacle)
        return lib->is_loaded;
    // libdw brings its libelf along, and a lookup in the first finds the functions of both.
    pp_loading outcome = pp_load_library(ctx, "libdw.so.1", names, lib);
    if (outcome == PP_LIBRARY_ABSENT)
        lib->obstacle = NEEDS "whose libdw.so.1 cannot be loaded; install the package libdw1 "
                              "(Debian, Ubuntu), elfutils-libs (Fedora) or so:libdw.so.1 (Alpine)";
    if (outcome == PP_LIBRARY_NO_LOADER)
        lib->obstacle = NEEDS "which a static program cannot load; link it without -static";
    if (outcome == PP_LIBRARY_TOO_OLD)
        lib->obstacle = NEEDS "and this system's is too old; install version 0.165 or later";
    lib->is_loaded = outcome == PP_LIBRARY_LOADED;
    return lib->is_loaded;
}

bool pp_has_headroom(const pp_elfutils *lib, pp_context *ctx) {
    if (!pp_has_room_for_library(ctx))
        return false;
    // The loader allocates a library's thread-local error code when it is first used.
    lib->elf_errno();
    lib->dwarf_errno();
    errno = 0;
    return true;
}

#else

bool pp_load_elfutils(pp_elfutils *lib, pp_context *ctx) {
    (void)ctx;
    lib->obstacle = "this build has no libdw, which naming and unwinding native code takes; on the "
                    "Linux machine that recorded it, run `sqlite-pprof sql \"SELECT "
                    "pprof_encode('FILE')\" -o named.pb.gz`, or for perf.data `perf script > "
                    "named.txt`, and read that file";
    return false;
}

#endif
