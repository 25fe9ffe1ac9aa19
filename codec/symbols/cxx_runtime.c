// __cxa_demangle() has no options and cannot be stopped. So parameters are left out by giving it
// only the start of a name, and it is given nothing that could expand past a limit.
#include "symbols/cxx_runtime.h"

#include <stdlib.h>

#include "symbols/library.h"

#ifdef __APPLE__
#define RUNTIME "/usr/lib/libc++abi.dylib"
#else
#define RUNTIME "libstdc++.so.6"
#endif

#define MAX_EXPANSION ((double)(4 << 20))

enum { NO_MEMORY = -1 }; // a status of __cxa_demangle()

struct runtime {
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status);
};

// The length of the back reference that `s` starts with, such as S1_ or T_; 0 if there is none.
// A part of an identifier may pass for one, which only raises the bounds below.
static size_t reference_length(const char *s) {
    if (*s != 'S' && *s != 'T')
        return 0;
    size_t end =
        1 + strspn(s + 1, *s == 'S' ? "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "0123456789L");
    return s[end] == '_' ? end + 1 : 0;
}

// How many times the references from `start` on can repeat a piece of the name. No expansion leads
// through two that are spelled alike, so a reference that occurs n times multiplies by n + 1.
static double repetitions(const char *start) {
    double product = 1;
    for (const char *at = start; *at; at++) {
        size_t length = reference_length(at);
        double earlier = 0;
        for (const char *other = start; length > 0 && other < at; other++)
            earlier += *other == *at &&
                       (*at == 'T' ? reference_length(other) > 0 : strncmp(other, at, length) == 0);
        product *= length > 0 ? (earlier + 2) / (earlier + 1) : 1;
    }
    return product;
}

// A bound on the length of the name with every reference written out. What holds a template
// parameter means something new in each function that the name includes (Z), and is repeated for
// each item of a pack (Dp, sp).
static double expansion(const char *name) {
    double length = (double)strlen(name);
    double bound = length * repetitions(name);
    const char *parameter = name;
    while (*parameter && !(*parameter == 'T' && reference_length(parameter) > 0))
        parameter++;
    double again = repetitions(parameter);
    for (const char *at = name + 2; *at && *parameter && bound <= MAX_EXPANSION; at++) {
        if (*at == 'Z')
            bound *= again;
        if ((*at == 'D' || *at == 's') && at[1] == 'p')
            bound *= length;
    }
    return bound;
}

// Demangles the first `length` bytes. The result is 1 for success, 0 if they are no name, and -1 if
// no longer start need be tried.
static int try_start(const struct runtime *runtime, pp_buffer *out, char *name, size_t length) {
    pp_context *ctx = out->pool->ctx;
    char after = name[length];
    name[length] = '\0';
    double work = expansion(name);
    int status = 0;
    char *text = work <= MAX_EXPANSION ? runtime->demangle(name, NULL, NULL, &status) : NULL;
    name[length] = after;
    if (status == NO_MEMORY)
        pp_out_of_memory(ctx);
    if (!text)
        return status != 0 && pp_proceed(ctx, length * length) ? 0 : -1;
    out->len = 0;
    pp_put(out, pp_cstr(text));
    free(text);
    return pp_proceed(ctx, out->len) ? 1 : -1;
}

// A function's name without its parameters is a name too. It is the shortest start that is one,
// unless template arguments (I) or a tag (B) follow, or it is only `std`.
static bool demangle_start(const struct runtime *runtime, pp_buffer *out, char *name) {
    static const char *const qualifiers[] = {" &&", " &", " restrict", " volatile", " const"};
    int outcome = 0;
    for (size_t length = strncmp(name, "_ZSt", 4) == 0 ? 5 : 3; name[length - 1] && !outcome;
         length++)
        if (name[length] != 'I' && name[length] != 'B' &&
            (name[2] != 'N' || name[length - 1] == 'E'))
            outcome = try_start(runtime, out, name, length);
    pp_str text = pp_contents(out);
    for (size_t i = 0; i < PP_COUNT(qualifiers); i++)
        pp_take_suffix(&text, pp_cstr(qualifiers[i]));
    out->len = text.len;
    return outcome > 0;
}

bool pp_demangle_by_runtime(pp_buffer *out, char *name, bool with_parameters) {
    static const char *const names[] = {"__cxa_demangle", NULL};
    struct runtime runtime;
    if (pp_load_library(out->pool->ctx, RUNTIME, names, &runtime) != PP_LIBRARY_LOADED)
        return false;
    // Thunks, tables and guard variables are described whole, as libiberty does it.
    if (with_parameters || name[2] == 'T' || name[2] == 'G')
        return try_start(&runtime, out, name, strcspn(name, ".@")) > 0;
    return demangle_start(&runtime, out, name);
}
