// The file system. Only here, and in glob.c on its behalf, is a file opened or looked at.
#ifndef PP_EXT_SOURCES_FILE_H
#define PP_EXT_SOURCES_FILE_H

#include "base/text.h"

typedef enum {
    PP_MISSING, // or out of reach
    PP_REGULAR,
    PP_NAMED_PIPE, // may give something new each time it is opened
    PP_OTHER,      // such as /dev/stdin when that is a pipe, which gives its contents once
} pp_file_kind;

typedef struct {
    const char *path;
    pp_file_kind kind;
    int64_t size;
    uint64_t version; // changes with the inode and, for a regular file, with its size and times
} pp_file;

typedef PP_VEC(pp_file) pp_files;

pp_file pp_look_at(const char *path);

// Reads all of a file or pipe into `pool`, and brings `file` up to date with what was read. An
// error does not name the file.
bool pp_read_file(pp_pool *pool, pp_file *file, pp_str *contents);

// The same, but never waits: anything other than a regular file is an error.
bool pp_read_regular_file(pp_pool *pool, pp_file *file, pp_str *contents);

// What a user's text refers to: the file of that name, in which a leading ~/ is the home folder;
// or, if there is none and the text has a wildcard, the regular files that match, in path order.
typedef struct {
    bool is_glob;
    pp_files files; // if it is no glob, exactly one, which may be missing
} pp_listing;

bool pp_list(pp_pool *pool, pp_str text, pp_listing *listing);

#endif
