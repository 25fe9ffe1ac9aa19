// Linux, macOS and their like.
#include "system/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <malloc.h>
#include <sys/auxv.h>
#endif
#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { POPULATED_FROM = 64 << 10, HUGE_PAGES_FROM = 4 << 20, WAIT_MILLISECONDS = 50 };

// Opening a FIFO waits for a writer, and no interrupt ends that. On Linux, poll() waits instead.
#ifdef __linux__
enum { FIFO_FLAGS = O_NONBLOCK };
#else
enum { FIFO_FLAGS = 0 };
#endif

// Faulting an array in page by page costs more than filling it. So a large one asks for huge pages,
// and a middling one gets its pages in one call. Advice covers every page of the block, as a
// mapping that was split in two could no longer be moved by realloc().
void pp_system_prepare_pages(void *block, size_t bytes) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
    if (bytes >= POPULATED_FROM) {
        size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - lead, lead + malloc_usable_size(block),
                bytes >= HUGE_PAGES_FROM ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
    }
#else
    (void)block, (void)bytes;
#endif
}

void pp_system_claim_pages(void *start, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)start - lead, lead + bytes, MADV_POPULATE_WRITE);
#else
    (void)start, (void)bytes;
#endif
}

// glibc gives free memory back to the system past twice the largest block that has been freed; see
// mallopt(3). After small files alone that is too little, and each would fault its pages in again.
void pp_system_expect_reuse(void) {
#ifdef __GLIBC__
    void *volatile block = malloc(HUGE_PAGES_FROM);
    free(block);
#endif
}

void pp_system_discard_pages(const void *start, size_t bytes) {
#ifdef __linux__
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t lead = (page - (uintptr_t)start % page) % page;
    if (bytes >= lead + page)
        madvise((char *)start + lead, (bytes - lead) / page * page, MADV_DONTNEED);
#else
    (void)start, (void)bytes;
#endif
}

uint64_t pp_system_address_space(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                                : 0;
}

bool pp_system_has_room(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

const void *pp_system_vdso(void) {
#ifdef __linux__
    return (const void *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
#else
    return NULL;
#endif
}

// WebAssembly has no loader, and calling it there ends the program.
#ifdef __EMSCRIPTEN__
#define FROM_LOADER(call) (false ? (call) : NULL)
#else
#define FROM_LOADER(call) without_message(call)

// A failure leaves a message, which the host must not take for one of its own.
static void *without_message(void *result) {
    if (!result)
        dlerror(); // NOLINT(concurrency-mt-unsafe): each thread has its own
    return result;
}
#endif

// A static program exports no malloc(). A library would get a second C library there, with a heap
// of its own.
bool pp_system_has_loader(void) {
    void *program = FROM_LOADER(dlopen(NULL, RTLD_NOW));
    return program && pp_system_find_function(program, "malloc");
}

void *pp_system_load_library(const char *name) {
    return FROM_LOADER(dlopen(name, RTLD_NOW | RTLD_LOCAL));
}

void *pp_system_find_function(void *library, const char *name) {
    return FROM_LOADER(dlsym(library, name));
}

bool pp_system_home(char *path, size_t size) {
    const char *home = getenv("HOME"); // NOLINT(concurrency-mt-unsafe): we only read it
    return home && (size_t)snprintf(path, size, "%s", home) < size;
}

const char pp_system_separator = '/';

bool pp_system_is_remote(const char *path) {
    (void)path;
    return false;
}

void pp_system_describe_error(int error, char *text, size_t size) {
    locale_t english = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t previous = uselocale(english);
    strerror_r(error, text, size);
    uselocale(previous);
    if (english)
        freelocale(english);
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static pp_file_facts facts_of(const struct stat *status) {
    return (pp_file_facts){.kind = S_ISREG(status->st_mode)   ? PP_REGULAR
                                   : S_ISDIR(status->st_mode) ? PP_FOLDER
                                                              : PP_OTHER,
                           .size = status->st_size,
                           .identity = {(uint64_t)status->st_dev, status->st_ino},
                           .modified = nanoseconds(status->st_mtim),
                           .changed = nanoseconds(status->st_ctim)};
}

// Such a path leads to a pipe that is open already, as the shell's | and <(...) make.
static bool names_a_descriptor(const char *path) {
    return strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

int pp_system_look(const char *path, pp_file_facts *facts) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    *facts = facts_of(&status);
    if (S_ISFIFO(status.st_mode) && !names_a_descriptor(path))
        facts->kind = PP_NAMED_PIPE;
    return 0;
}

int pp_system_look_at_open(int descriptor, pp_file_facts *facts) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    *facts = facts_of(&status);
    return 0;
}

int pp_system_real_path(const char *path, char **real) {
    *real = realpath(path, NULL);
    return *real ? 0 : errno;
}

int pp_system_open(const char *path, pp_file_kind kind, int *descriptor) {
    int flags = (kind == PP_REGULAR ? O_NONBLOCK : 0) | (kind == PP_NAMED_PIPE ? FIFO_FLAGS : 0);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | flags);
    return *descriptor < 0 ? errno : 0;
}

void pp_system_close(int descriptor) {
    close(descriptor);
}

int pp_system_read(int descriptor, int64_t offset, void *into, size_t *size) {
    struct pollfd input = {.fd = descriptor, .events = POLLIN};
    if (offset < 0 && poll(&input, 1, WAIT_MILLISECONDS) <= 0)
        return EAGAIN;
    ssize_t count =
        offset < 0 ? read(descriptor, into, *size) : pread(descriptor, into, *size, (off_t)offset);
    if (count < 0)
        return errno;
    *size = (size_t)count;
    return 0;
}

static pp_entry_kind kind_of(const struct dirent *entry) {
    if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
        return PP_ENTRY_LINK;
    return entry->d_type == DT_DIR ? PP_ENTRY_FOLDER : PP_ENTRY_OTHER;
}

int pp_system_list(const char *folder, pp_entry_visitor *visit, void *argument) {
    DIR *entries = opendir(folder);
    if (!entries)
        return errno;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(entries); // NOLINT(concurrency-mt-unsafe): no other thread has them
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                       visit(argument, entry->d_name, kind_of(entry))));
    int error = entry ? 0 : errno;
    closedir(entries);
    return error;
}

int pp_system_match(const char *pattern, const char *name, bool *matches) {
    int verdict = fnmatch(pattern, name, FNM_PERIOD);
    *matches = verdict == 0;
    return verdict == 0 || verdict == FNM_NOMATCH ? 0 : errno;
}

int pp_system_convert_utf16(const char *data, size_t size, pp_text_visitor *visit, void *argument) {
    iconv_t converter = iconv_open("UTF-8", data[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter == -1)
        return errno;
    char *in = (char *)data + 2;
    size_t left = size - 2;
    for (bool is_wanted = true; is_wanted && left > 0;) {
        char piece[4096];
        char *end = piece;
        size_t room = sizeof piece;
        bool is_stuck = iconv(converter, &in, &left, &end, &room) == (size_t)-1 && errno != E2BIG;
        is_wanted = visit(argument, piece, sizeof piece - room);
        if (is_wanted && is_stuck && left > 0) {
            is_wanted = visit(argument, u8"\uFFFD", 3);
            in += 2;
            left -= 2;
        }
    }
    iconv_close(converter);
    return 0;
}
