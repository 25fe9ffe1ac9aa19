#include "symbols/cxx_expansion.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The length of the back reference that `s` starts with; 0 if there is none. It is a substitution
// such as S1_, or a template parameter such as T_. A part of an identifier may pass for one, which
// only raises the bounds below.
static size_t reference_length(const char *s) {
    if (*s != 'S' && *s != 'T')
        return 0;
    size_t end =
        1 + strspn(s + 1, *s == 'S' ? "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "0123456789L");
    return s[end] == '_' ? end + 1 : 0;
}

static bool is_parameter(const char *s) {
    return *s == 'T' && reference_length(s) > 0;
}

// How many references before `reference` are like it. All template parameters count as alike.
static size_t count_earlier(const char *start, const char *reference, size_t length) {
    size_t count = 0;
    for (const char *at = start; at < reference; at++)
        count += *at == *reference &&
                 (*at == 'T' ? is_parameter(at) : strncmp(at, reference, length) == 0);
    return count;
}

// How many times the references from `start` on can repeat a piece of the name. No expansion leads
// through two that are alike, so a reference that occurs n times multiplies by n + 1.
static double repetitions(const char *start) {
    double product = 1;
    for (const char *at = start; *at; at++) {
        size_t length = reference_length(at);
        if (length > 0) {
            double nth = (double)count_earlier(start, at, length) + 1;
            product *= (nth + 1) / nth;
        }
    }
    return product;
}

// What holds a template parameter means something new in each function that the name includes (Z),
// and is repeated for each item of a pack (Dp, sp).
size_t pp_cxx_expansion(const char *name) {
    const double limit = PP_MAX_EXPANSION;
    double length = (double)strlen(name);
    double bound = length * repetitions(name);
    const char *parameter = name;
    while (*parameter && !is_parameter(parameter))
        parameter++;
    double per_function = repetitions(parameter);
    for (const char *at = name + strlen("_Z"); *at && *parameter && bound <= limit; at++) {
        if (*at == 'Z')
            bound *= per_function;
        if ((*at == 'D' || *at == 's') && at[1] == 'p')
            bound *= length;
    }
    return bound <= limit ? (size_t)bound : SIZE_MAX;
}
