#include "sources/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/index.h"
#include "base/parallel.h"
#include "base/ranking.h"
#include "sources/glob.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { PIECE_BYTES = 4 << 20, WAIT_STEP_MILLISECONDS = 50 };

// Opening a FIFO waits for a writer, and no interrupt ends that. On Linux, poll() waits instead.
#ifdef __linux__
enum { FIFO_FLAGS = O_NONBLOCK };
#else
enum { FIFO_FLAGS = 0 };
#endif

// In words of our own, since strerror() follows the host's locale.
static bool fail_with_errno(pp_context *ctx, int error) {
    static const struct {
        int error;
        const char *text;
    } causes[] = {
        {ENOENT, "no such file"},
        {ENOTDIR, "no such file; part of its path is not a directory"},
        {EISDIR, "is a directory; name a file in it, or use a glob that ends in /*"},
        {EACCES, "permission denied"},
        {ENAMETOOLONG, "the name is too long; pass a profile's contents as a BLOB, not as TEXT"},
        {ELOOP, "too many symbolic links"},
        {EMFILE, "too many open files"},
        {EIO, "input/output error"},
    };
    if (error == ENOMEM)
        return pp_out_of_memory(ctx);
    for (size_t i = 0; i < PP_COUNT(causes); i++)
        if (causes[i].error == error)
            return pp_fail(ctx, PP_UNREADABLE, "%s", causes[i].text);
    return pp_fail(ctx, PP_UNREADABLE, "cannot be read (errno %d)", error);
}

static void fail_as_changed(pp_context *ctx) {
    pp_fail(ctx, PP_UNREADABLE, "it changed while it was being read; try again");
}

// Such a path leads to a pipe that is open already, as the shell's | and <(...) make.
static bool names_a_descriptor(pp_str path) {
    return pp_equal(path, PP_STR("/dev/stdin")) || pp_starts_with(path, PP_STR("/dev/fd/")) ||
           pp_starts_with(path, PP_STR("/proc/"));
}

static pp_file describe(const char *path, const struct stat *status) {
    pp_file file = {path, PP_OTHER, 0,
                    pp_hash_word(pp_hash_word(0, (uint64_t)status->st_dev), status->st_ino)};
    if (S_ISREG(status->st_mode)) {
        int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                           status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
        file = (pp_file){path, PP_REGULAR, status->st_size,
                         pp_hash_bytes(file.version, facts, sizeof facts)};
    } else if (S_ISFIFO(status->st_mode) && !names_a_descriptor(pp_cstr(path))) {
        file.kind = PP_NAMED_PIPE;
    }
    return file;
}

pp_file pp_look_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? describe(path, &status) : (pp_file){.path = path};
}

// In steps, so that a silent writer does not keep us from seeing an interrupt.
static bool wait_for_input(pp_context *ctx, int descriptor) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    while (pp_ok(ctx) && poll(&wanted, 1, WAIT_STEP_MILLISECONDS) <= 0)
        pp_poll(ctx);
    return pp_ok(ctx);
}

static void read_to_end(int descriptor, bool may_wait, pp_buffer *out) {
    pp_context *ctx = out->pool->ctx;
    for (ssize_t size = 1;
         size != 0 && (may_wait ? wait_for_input(ctx, descriptor) : pp_ok(ctx));) {
        // A full buffer only grows once there proves to be more.
        char more[4096];
        size_t room = pp_min(out->cap - out->len, PIECE_BYTES);
        size = room > 0 ? read(descriptor, out->at + out->len, room)
                        : read(descriptor, more, sizeof more);
        if (size < 0 && (errno == EINTR || errno == EAGAIN))
            pp_poll(ctx);
        else if (size < 0)
            fail_with_errno(ctx, errno);
        else if (room == 0)
            pp_put(out, (pp_str){more, (size_t)size});
        else
            out->len += (size_t)size;
        pp_proceed(ctx, size > 0 ? (size_t)size : 0);
    }
}

struct pieces {
    int descriptor;
    pp_buffer *out;
};

static void read_piece(pp_context *ctx, void *shared, size_t piece, size_t worker) {
    (void)worker;
    const struct pieces *pieces = shared;
    for (size_t at = piece * PIECE_BYTES, end = at + PIECE_BYTES; at < end && pp_ok(ctx);) {
        ssize_t size = pread(pieces->descriptor, pieces->out->at + at, end - at, (off_t)at);
        if (size > 0)
            at += (size_t)size;
        else if (size == 0)
            fail_as_changed(ctx);
        else if (errno != EINTR)
            fail_with_errno(ctx, errno);
    }
}

// Copying a large file and faulting in its pages is a third of the time for a text format, and
// several threads can share that. What is left after the last whole piece is read as usual.
static void read_pieces(int descriptor, size_t size, pp_buffer *out) {
    size_t count = size / PIECE_BYTES;
    if (count == 0 ||
        !pp_parallel(out->pool->ctx, count, read_piece, &(struct pieces){descriptor, out}))
        return;
    out->len = count * PIECE_BYTES;
    lseek(descriptor, (off_t)out->len, SEEK_SET); // cannot fail, as pread() did not
}

static void read_descriptor(int descriptor, pp_file *file, bool regular_only, pp_buffer *out) {
    pp_context *ctx = out->pool->ctx;
    struct stat before;
    struct stat after;
    if (fstat(descriptor, &before) != 0) {
        fail_with_errno(ctx, errno);
        return;
    }
    *file = describe(file->path, &before);
    if (regular_only && file->kind != PP_REGULAR)
        pp_fail(ctx, PP_UNREADABLE, "not a regular file");
    if (!pp_reserve(out->pool, out, (size_t)file->size))
        return;
    read_pieces(descriptor, (size_t)file->size, out);
    read_to_end(descriptor, file->kind != PP_REGULAR, out);
    // Renaming another file over this one changes its ctime, but not what we are reading.
    if (file->kind == PP_REGULAR &&
        (fstat(descriptor, &after) != 0 || after.st_size != before.st_size ||
         after.st_mtim.tv_sec != before.st_mtim.tv_sec ||
         after.st_mtim.tv_nsec != before.st_mtim.tv_nsec))
        fail_as_changed(ctx);
}

static bool read_path(pp_pool *pool, pp_file *file, bool regular_only, pp_str *contents) {
    int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (regular_only ? O_NONBLOCK : 0) |
                (file->kind == PP_NAMED_PIPE ? FIFO_FLAGS : 0);
    int descriptor;
    while ((descriptor = open(file->path, flags)) < 0)
        if (errno != EINTR || !pp_poll(pool->ctx))
            return fail_with_errno(pool->ctx, errno);
    pp_buffer buffer = pp_buffer_in(pool);
    read_descriptor(descriptor, file, regular_only, &buffer);
    close(descriptor);
    *contents = pp_contents(&buffer);
    return pp_ok(pool->ctx);
}

bool pp_read_file(pp_pool *pool, pp_file *file, pp_str *contents) {
    return read_path(pool, file, false, contents);
}

bool pp_read_regular_file(pp_pool *pool, pp_file *file, pp_str *contents) {
    // Merely opening a device can have an effect, so look first.
    *file = pp_look_at(file->path);
    if (file->kind != PP_REGULAR && file->kind != PP_MISSING)
        return pp_fail(pool->ctx, PP_UNREADABLE, "not a regular file");
    return read_path(pool, file, true, contents);
}

// Terminated, and with the home folder for a leading ~/.
static const char *expand_home(pp_pool *pool, pp_str text, bool as_pattern) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): we only read the environment
    const char *home = pp_starts_with(text, PP_STR("~/")) ? getenv("HOME") : NULL;
    pp_buffer path = pp_buffer_in(pool);
    for (const char *next = home; next && *next; next++) {
        if (as_pattern && strchr("*?[\\", *next))
            pp_put_char(&path, '\\');
        pp_put_char(&path, *next);
    }
    pp_put(&path, pp_skip(text, home != NULL));
    pp_put_char(&path, '\0');
    return pp_ok(pool->ctx) ? path.at : NULL;
}

static int compare_paths(const void *items, uint32_t a, uint32_t b) {
    const char *const *paths = items;
    return strcmp(paths[a], paths[b]);
}

static void list_matches(pp_pool *pool, const char *pattern, pp_files *files) {
    pp_paths paths = pp_expand_glob(pool, pp_cstr(pattern));
    const uint32_t *order = pp_sorted(pool, paths.len, compare_paths, paths.at);
    for (size_t i = 0; order && i < paths.len && pp_proceed(pool->ctx, 256); i++) {
        pp_file file = pp_look_at(paths.at[order[i]]);
        if (file.kind == PP_REGULAR)
            pp_push(pool, files, file);
    }
}

bool pp_list(pp_pool *pool, pp_str text, pp_listing *listing) {
    *listing = (pp_listing){0};
    if (memchr(text.at, '\0', text.len))
        return pp_fail(
            pool->ctx, PP_BAD_ARGUMENT,
            "a file's name cannot hold NUL; pass a profile's contents as a BLOB, not as TEXT");
    const char *path = expand_home(pool, text, false);
    if (!path)
        return false;
    pp_file file = pp_look_at(path);
    listing->is_glob = file.kind == PP_MISSING && pp_first_wildcard(text) < text.len;
    if (!listing->is_glob)
        pp_push(pool, &listing->files, file);
    else if ((path = expand_home(pool, text, true)))
        list_matches(pool, path, &listing->files);
    return pp_ok(pool->ctx);
}
