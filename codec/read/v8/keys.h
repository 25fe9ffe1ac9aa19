// Looking for one member of an object, without walking what comes after it.
#ifndef PP_READ_V8_KEYS_H
#define PP_READ_V8_KEYS_H

#include "parse/json.h"

// Moves from an object to the value of one of its members. False if there is none.
static inline bool pp_v8_enter(pp_json *json, pp_str wanted) {
    pp_json_open(json, '{');
    for (pp_str key; pp_json_next_key(json, &key); pp_json_skip(json))
        if (pp_equal(key, wanted))
            return true;
    return false;
}

// For detection: whether an object comes next that has this key before any fault.
static inline bool pp_v8_has_key(pp_json json, const char *key) {
    bool found = pp_v8_enter(&json, pp_cstr(key));
    if (json.fault != PP_JSON_SOUND)
        pp_recover(json.pool->ctx);
    return found;
}

#endif
