// __cxa_demangle() has no options and cannot be stopped. So parameters are left out by giving it
// only the start of a name, and it is given nothing that could expand past a limit.
#include "symbols/cxx_runtime.h"

#include <stdlib.h>

#include "symbols/cxx_expansion.h"
#include "symbols/library.h"

#ifdef __APPLE__
#define RUNTIME "/usr/lib/libc++abi.dylib"
#else
#define RUNTIME "libstdc++.so.6"
#endif

enum { NO_MEMORY = -1 };                   // a status of __cxa_demangle()
enum { MAX_WORK = 16 * PP_MAX_EXPANSION }; // of all the tries at one name

struct demangler {
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status);
    pp_buffer *out;
    size_t work_left;
};

typedef enum { DEMANGLED, NOT_A_NAME, GIVEN_UP } outcome;

static outcome try_name(struct demangler *demangler, const char *name) {
    pp_context *ctx = demangler->out->pool->ctx;
    size_t expansion = pp_cxx_expansion(name);
    if (expansion > demangler->work_left || !pp_proceed(ctx, expansion))
        return GIVEN_UP;
    demangler->work_left -= expansion;
    int status = 0;
    char *text = demangler->demangle(name, NULL, NULL, &status);
    if (status == NO_MEMORY)
        pp_out_of_memory(ctx);
    if (!text)
        return NOT_A_NAME;
    demangler->out->len = 0;
    pp_put(demangler->out, pp_cstr(text));
    free(text);
    return pp_ok(ctx) ? DEMANGLED : GIVEN_UP;
}

static outcome try_start(struct demangler *demangler, char *name, size_t length) {
    char after = name[length];
    name[length] = '\0';
    outcome result = try_name(demangler, name);
    name[length] = after;
    return result;
}

// A function's own name goes on if template arguments (I) or a tag (B) follow, and a nested one (N)
// ends with an E.
static bool may_end_at(const char *name, size_t length) {
    return name[length] != 'I' && name[length] != 'B' &&
           (name[2] != 'N' || name[length - 1] == 'E');
}

// A function's name without its parameters is a name too: the shortest start that is one, other
// than `std` alone.
static bool demangle_without_parameters(struct demangler *demangler, char *name) {
    static const char *const qualifiers[] = {" &&", " &", " restrict", " volatile", " const"};
    size_t prefix = strlen(strncmp(name, "_ZSt", 4) == 0 ? "_ZSt" : "_Z");
    outcome result = NOT_A_NAME;
    for (size_t length = prefix + 1; name[length - 1] && result == NOT_A_NAME; length++)
        if (may_end_at(name, length))
            result = try_start(demangler, name, length);
    pp_str text = pp_contents(demangler->out);
    for (size_t i = 0; i < PP_COUNT(qualifiers); i++)
        pp_take_suffix(&text, pp_cstr(qualifiers[i]));
    demangler->out->len = text.len;
    return result == DEMANGLED;
}

bool pp_demangle_by_runtime(pp_buffer *out, char *name, bool with_parameters) {
    static const char *const names[] = {"__cxa_demangle", NULL};
    struct demangler demangler = {.out = out, .work_left = MAX_WORK};
    if (pp_load_library(out->pool->ctx, RUNTIME, names, &demangler) != PP_LIBRARY_LOADED)
        return false;
    // Thunks and tables (T) and guard variables (G) are described whole, as libiberty does it.
    if (with_parameters || name[2] == 'T' || name[2] == 'G')
        return try_start(&demangler, name, strcspn(name, ".@")) == DEMANGLED;
    return demangle_without_parameters(&demangler, name);
}
