// All that we ask of the operating system, apart from threads. Each kind of host has one file that
// provides it. This folder depends on no other.
//
// A function that returns `int` gives 0 or an errno value. Paths are separated by '/', and are
// UTF-8 where the system's are not bytes.
#ifndef PP_SYSTEM_SYSTEM_H
#define PP_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Says that a block from malloc() is about to be filled. Only speed depends on it.
void pp_system_prepare_pages(void *block, size_t bytes);

// Gets the pages under these bytes ready for another thread, which may be writing them already.
// Only speed depends on it.
void pp_system_claim_pages(void *start, size_t bytes);

// Says that a few megabytes will be freed and taken again many times. Only speed depends on it.
void pp_system_expect_reuse(void);

// Says that these bytes of a block from malloc() will not be read again. Only the use of memory
// depends on it.
void pp_system_discard_pages(const void *start, size_t bytes);

// The process's limit on address space, in bytes; 0 if there is none.
uint64_t pp_system_address_space(void);

// Whether that much more address space can be had, as a stack needs to grow.
bool pp_system_has_room(size_t bytes);

// The ELF header of this process's vDSO, or NULL. Only Linux has one.
const void *pp_system_vdso(void);

// Whether this program can load libraries. A static one cannot.
bool pp_system_has_loader(void);

// Loads a shared library from where the system's loader looks, and gives NULL if it cannot. The
// library is never unloaded, so loading it again is quick.
void *pp_system_load_library(const char *name);

// The address of a function of that library, or of one that it needs; NULL if there is none.
void *pp_system_find_function(void *library, const char *name);

// The user's home folder. False if there is none, or it does not fit.
bool pp_system_home(char *path, size_t size);

// What separates the parts of a path as users write it: '/', or else a character besides that.
extern const char pp_system_separator;

// Whether merely looking at `path` would call on a machine that it names.
bool pp_system_is_remote(const char *path);

// In English, whatever the host's locale.
void pp_system_describe_error(int error, char *text, size_t size);

typedef enum {
    PP_MISSING,
    PP_OUT_OF_REACH, // there is no telling whether it exists, or what it holds
    PP_REGULAR,
    PP_FOLDER,
    PP_NAMED_PIPE, // may give something new each time it is opened
    PP_OTHER,      // such as /dev/stdin when that is a pipe, which gives its contents once
    PP_STORED,     // a profile in a store, which is no file at all
} pp_file_kind;

typedef struct {
    pp_file_kind kind; // never one of the first two, or the last
    int64_t size;
    uint64_t identity[2];       // the same by whichever path the file is reached
    uint64_t modified, changed; // the Unix nanoseconds of its contents, and of anything about it
} pp_file_facts;

// Follows symbolic links.
int pp_system_look(const char *path, pp_file_facts *facts);
int pp_system_look_at_open(int descriptor, pp_file_facts *facts);

// Gives the absolute path of what `path` leads to, with no symbolic link, "." or ".." in it. After
// success, the caller frees `*real`.
int pp_system_real_path(const char *path, char **real);

// For reading. `kind` is what the file is expected to be; expecting a regular one never waits.
int pp_system_open(const char *path, pp_file_kind kind, int *descriptor);
void pp_system_close(int descriptor);

// Reads up to `*size` bytes, and sets that to how many there were: 0 at the end. A negative
// `offset` is for a file that is not regular. Then EAGAIN means that nothing came for a moment.
int pp_system_read(int descriptor, int64_t offset, void *into, size_t *size);

typedef enum { PP_ENTRY_FOLDER, PP_ENTRY_LINK, PP_ENTRY_OTHER } pp_entry_kind;

// Calls `visit` for each entry but "." and "..", in no order, until it returns false. An entry of
// unknown kind counts as a link, which may lead to anything.
typedef bool pp_entry_visitor(void *argument, const char *name, pp_entry_kind kind);
int pp_system_list(const char *folder, pp_entry_visitor *visit, void *argument);

// Whether the shell would take `name` for `pattern`, which has no '/'.
int pp_system_match(const char *pattern, const char *name, bool *matches);

// Passes the UTF-8 for `data`, which is an even number of bytes that start with a byte-order mark,
// to `visit` in small pieces, until it returns false. A lone surrogate becomes U+FFFD.
typedef bool pp_text_visitor(void *argument, const char *text, size_t size);
int pp_system_convert_utf16(const char *data, size_t size, pp_text_visitor *visit, void *argument);

#endif
