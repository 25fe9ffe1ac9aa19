// From a user's text to files. The C library's glob() would not do: it knows neither max_bytes,
// interrupts nor **, and passes over what it may not look at.
#ifndef PP_FILES_GLOB_H
#define PP_FILES_GLOB_H

#include "files/file.h"

// The file of that name, in which a leading ~/ is the home folder, and \x80 to \xff may stand for
// bytes, as in repaired text. If there is none and the text has a wildcard: the regular files that
// match, and whatever is out of reach and so may hide some, in path order. Where a backslash
// separates folders it escapes nothing, and is listed as '/'.
typedef struct {
    bool is_glob;
    pp_files files; // if it is no glob, exactly one, which may be missing
} pp_listing;

bool pp_list(pp_pool *pool, pp_str text, pp_listing *listing);

#endif
