// A connection's settings, as pprof_config knows them.
#ifndef PP_EXT_FUNCTIONS_CONFIG_H
#define PP_EXT_FUNCTIONS_CONFIG_H

#include <stdint.h>

typedef struct {
    const char *name;
    int64_t least, most;
    const char *summary; // one sentence
    const char *example; // a statement that runs
} pp_setting;

// Ends with one whose name is NULL.
extern const pp_setting pp_settings[];

#endif
