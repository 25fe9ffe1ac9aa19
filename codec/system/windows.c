// Windows 10 and later. A descriptor is a handle, of which only 32 bits count. Nothing goes through
// the C library's files, so no code page or text mode applies.
#include "system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    LONGEST_PATH = 32767,
    BYTES_PER_UNIT = 3, // the most UTF-8 that one unit of UTF-16 makes
    PEEKS = 1000,
    WAIT_MILLISECONDS = 10,
};

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NET_NAME:
    case ERROR_CANT_RESOLVE_FILENAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_PIPE_BUSY:
        return EBUSY;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

static bool to_wide(const char *text, wchar_t *wide, int size) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, size) > 0;
}

static bool to_utf8(const wchar_t *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, (int)size, NULL,
                               NULL) > 0;
}

void pp_system_prepare_pages(void *block, size_t bytes) {
    (void)block, (void)bytes;
}

void pp_system_claim_pages(void *start, size_t bytes) {
    (void)start, (void)bytes;
}

void pp_system_expect_reuse(void) {
}

void pp_system_discard_pages(const void *start, size_t bytes) {
    (void)start, (void)bytes;
}

uint64_t pp_system_address_space(void) {
    return 0;
}

bool pp_system_has_room(size_t bytes) {
    (void)bytes;
    return true;
}

const void *pp_system_vdso(void) {
    return NULL;
}

// None of the libraries that are loaded at run time exists for Windows.
bool pp_system_has_loader(void) {
    return false;
}

void *pp_system_load_library(const char *name) {
    (void)name;
    return NULL;
}

void *pp_system_find_function(void *library, const char *name) {
    (void)library;
    (void)name;
    return NULL;
}

bool pp_system_home(char *path, size_t size) {
    wchar_t home[MAX_PATH];
    DWORD length = GetEnvironmentVariableW(L"USERPROFILE", home, MAX_PATH);
    return length > 0 && length < MAX_PATH && to_utf8(home, path, size);
}

const char pp_system_separator = '\\';

bool pp_system_is_remote(const char *path) {
    return strspn(path, "/\\") >= 2;
}

void pp_system_describe_error(int error, char *text, size_t size) {
    strerror_s(text, size, error);
}

// A path in the form \\?\C:\..., which may be longer than MAX_PATH, or a device's \\.\NAME.
struct full_path {
    wchar_t *at; // in `room`, where a few more characters fit after it
    wchar_t given[LONGEST_PATH], room[LONGEST_PATH + 16];
};

static bool starts_with(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

// The caller frees `*full`, even after a failure.
static int resolve(const char *path, struct full_path **full) {
    struct full_path *made = *full = malloc(sizeof *made);
    if (!made)
        return ENOMEM;
    wchar_t *at = made->at = made->room + 8;
    if (!*path)
        return ENOENT;
    DWORD length = to_wide(path, made->given, LONGEST_PATH)
                       ? GetFullPathNameW(made->given, LONGEST_PATH, at, NULL)
                       : 0;
    if (length == 0 || length >= LONGEST_PATH)
        return length ? ENAMETOOLONG : last_error();
    if (starts_with(at, L"\\\\.\\") || starts_with(at, L"\\\\?\\"))
        return 0;
    bool is_share = starts_with(at, L"\\\\");
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
    made->at += is_share;
    for (size_t i = wcslen(prefix); i > 0; i--)
        *--made->at = prefix[i - 1];
    return 0;
}

static int open_path(const wchar_t *path, DWORD access, int *descriptor) {
    HANDLE file = CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    *descriptor = HandleToLong(file);
    return *descriptor < 0 ? last_error() : 0;
}

static bool is_standard_input(const char *path) {
    return strcmp(path, "/dev/stdin") == 0;
}

// Windows counts in steps of 100 ns from the year 1601.
static uint64_t unix_nanoseconds(LARGE_INTEGER time) {
    return ((uint64_t)time.QuadPart - 116444736000000000) * 100;
}

static int look_at_handle(HANDLE file, pp_file_facts *facts) {
    *facts = (pp_file_facts){.kind = PP_OTHER, .identity = {0, (uintptr_t)file}};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return 0;
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &about) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return last_error();
    *facts = (pp_file_facts){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PP_FOLDER : PP_REGULAR,
        .size = (int64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        .identity = {about.dwVolumeSerialNumber,
                     (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow},
        .modified = unix_nanoseconds(times.LastWriteTime),
        .changed = unix_nanoseconds(times.ChangeTime)};
    return 0;
}

int pp_system_look(const char *path, pp_file_facts *facts) {
    if (is_standard_input(path))
        return pp_system_look_at_open(HandleToLong(GetStdHandle(STD_INPUT_HANDLE)), facts);
    struct full_path *full;
    int descriptor;
    int error = resolve(path, &full);
    // Looking takes opening, which would use a pipe up.
    if (!error && starts_with(full->at, L"\\\\.\\")) {
        *facts = (pp_file_facts){.kind = PP_NAMED_PIPE};
    } else if (!error && !(error = open_path(full->at, FILE_READ_ATTRIBUTES, &descriptor))) {
        error = look_at_handle(LongToHandle(descriptor), facts);
        pp_system_close(descriptor);
    }
    free(full);
    return error;
}

// An inherited handle may allow nothing but reading, and is then a stream.
int pp_system_look_at_open(int descriptor, pp_file_facts *facts) {
    look_at_handle(LongToHandle(descriptor), facts);
    return 0;
}

// The final path also spells out short names such as GIT~1. It starts with \\?\, which is dropped.
static int real_path_of(HANDLE file, wchar_t *room, char **real) {
    DWORD length = GetFinalPathNameByHandleW(file, room, LONGEST_PATH, FILE_NAME_NORMALIZED);
    if (length == 0 || length >= LONGEST_PATH)
        return length ? ENAMETOOLONG : last_error();
    for (wchar_t *at = room; (at = wcschr(at, L'\\'));)
        *at = L'/';
    size_t size = BYTES_PER_UNIT * (size_t)length + 1;
    if (!(*real = malloc(size)))
        return ENOMEM;
    if (to_utf8(room + wcslen(L"//?/"), *real, size))
        return 0;
    free(*real);
    return EILSEQ;
}

int pp_system_real_path(const char *path, char **real) {
    struct full_path *full;
    int descriptor;
    int error = resolve(path, &full);
    if (!error && !(error = open_path(full->at, FILE_READ_ATTRIBUTES, &descriptor))) {
        error = real_path_of(LongToHandle(descriptor), full->room, real);
        pp_system_close(descriptor);
    }
    free(full);
    return error;
}

static int open_standard_input(int *descriptor) {
    HANDLE copy;
    bool is_open = DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE),
                                   GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    *descriptor = is_open ? HandleToLong(copy) : -1;
    return is_open ? 0 : last_error();
}

int pp_system_open(const char *path, pp_file_kind kind, int *descriptor) {
    (void)kind;
    if (is_standard_input(path))
        return open_standard_input(descriptor);
    struct full_path *full;
    *descriptor = -1;
    int error = resolve(path, &full);
    if (!error)
        error = open_path(full->at, GENERIC_READ, descriptor);
    free(full);
    return error;
}

void pp_system_close(int descriptor) {
    CloseHandle(LongToHandle(descriptor));
}

// A pipe cannot be waited for with a time limit. It holds only a few KB, so sleeping whenever it is
// empty would throttle a writer that keeps up.
static bool is_silent_pipe(HANDLE file) {
    for (int peeks = 0; peeks < PEEKS; peeks++) {
        DWORD waiting;
        if (!PeekNamedPipe(file, NULL, 0, NULL, &waiting, NULL) || waiting > 0)
            return false;
        SwitchToThread();
    }
    Sleep(WAIT_MILLISECONDS);
    return true;
}

int pp_system_read(int descriptor, int64_t offset, void *into, size_t *size) {
    HANDLE file = LongToHandle(descriptor);
    if (offset < 0 && is_silent_pipe(file))
        return EAGAIN;
    OVERLAPPED position = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    if (!ReadFile(file, into, (DWORD)min(*size, MAXDWORD), &count, offset < 0 ? NULL : &position) &&
        GetLastError() != ERROR_HANDLE_EOF && GetLastError() != ERROR_BROKEN_PIPE)
        return last_error();
    *size = count;
    return 0;
}

static pp_entry_kind kind_of(const WIN32_FIND_DATAW *entry) {
    if (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return PP_ENTRY_LINK;
    return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PP_ENTRY_FOLDER : PP_ENTRY_OTHER;
}

static int list_matches(const wchar_t *pattern, pp_entry_visitor *visit, void *argument) {
    WIN32_FIND_DATAW entry;
    HANDLE entries = FindFirstFileW(pattern, &entry);
    if (HandleToLong(entries) < 0)
        return last_error();
    int error = 0;
    for (;;) {
        char name[BYTES_PER_UNIT * MAX_PATH];
        if (!to_utf8(entry.cFileName, name, sizeof name))
            error = EILSEQ;
        if (error || (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
                      !visit(argument, name, kind_of(&entry))))
            break;
        if (!FindNextFileW(entries, &entry)) {
            error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_error();
            break;
        }
    }
    FindClose(entries);
    return error;
}

int pp_system_list(const char *folder, pp_entry_visitor *visit, void *argument) {
    struct full_path *full;
    int error = resolve(folder, &full);
    if (!error) {
        wchar_t *end = full->at + wcslen(full->at);
        wmemcpy(end - (end[-1] == L'\\'), L"\\*", 3);
        error = list_matches(full->at, visit, argument);
    }
    free(full);
    return error;
}

// Windows' own wildcards have no [sets], so names are matched here: without regard to case, as its
// file systems do.

static uint32_t take_character(const wchar_t **text) {
    const wchar_t *at = *text;
    bool is_pair = IS_SURROGATE_PAIR(at[0], at[1]);
    *text += 1 + is_pair;
    return is_pair ? (uint32_t)at[0] << 16 | at[1] : at[0];
}

// The end of the set that `pattern` starts with, or NULL if it starts with none.
static const wchar_t *end_of_set(const wchar_t *pattern) {
    if (*pattern != L'[')
        return NULL;
    const wchar_t *first = pattern + 1 + (pattern[1] == L'!' || pattern[1] == L'^');
    return *first ? wcschr(first + 1, L']') : NULL;
}

// Takes one element of `pattern`, which is no star, and says whether that stands for `character`.
static bool take_element(const wchar_t **pattern, uint32_t character) {
    const wchar_t *end = end_of_set(*pattern);
    if (!end) {
        bool is_any = **pattern == L'?';
        *pattern += **pattern == L'\\' && (*pattern)[1];
        return take_character(pattern) == character || is_any;
    }
    const wchar_t *next = *pattern + 1;
    bool is_negated = *next == L'!' || *next == L'^';
    bool is_member = false;
    for (next += is_negated; next < end;) {
        uint32_t low = take_character(&next);
        bool is_range = *next == L'-' && next + 1 < end;
        next += is_range;
        uint32_t high = is_range ? take_character(&next) : low;
        is_member |= low <= character && character <= high;
    }
    *pattern = end + 1;
    return is_member != is_negated;
}

static bool fits(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL;
    const wchar_t *retry = name;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            retry = name;
        } else if (!*pattern || !take_element(&pattern, take_character(&name))) {
            if (!after_star)
                return false;
            take_character(&retry);
            pattern = after_star;
            name = retry;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == L'\0';
}

static bool to_upper_case(const char *text, wchar_t *wide, int size) {
    return to_wide(text, wide, size) && LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide,
                                                      -1, wide, size, NULL, NULL, 0) > 0;
}

int pp_system_match(const char *pattern, const char *name, bool *matches) {
    wchar_t wide_pattern[4 * MAX_PATH];
    wchar_t wide_name[MAX_PATH];
    if (!to_upper_case(pattern, wide_pattern, ARRAYSIZE(wide_pattern)) ||
        !to_upper_case(name, wide_name, ARRAYSIZE(wide_name)))
        return last_error();
    *matches = (name[0] != '.' || pattern[0] == '.') && fits(wide_pattern, wide_name);
    return 0;
}

int pp_system_convert_utf16(const char *data, size_t size, pp_text_visitor *visit, void *argument) {
    const uint8_t *bytes = (const uint8_t *)data;
    size_t high = bytes[0] == 0xff; // which of a unit's bytes that is
    for (size_t at = 2; at < size;) {
        wchar_t units[1024];
        char piece[BYTES_PER_UNIT * ARRAYSIZE(units)];
        int count = 0;
        for (; count < (int)ARRAYSIZE(units) && at < size; at += 2)
            units[count++] = (wchar_t)(bytes[at + high] << 8 | bytes[at + !high]);
        if (at < size && IS_HIGH_SURROGATE(units[count - 1])) {
            count--;
            at -= 2;
        }
        int length = WideCharToMultiByte(CP_UTF8, 0, units, count, piece, sizeof piece, NULL, NULL);
        if (length == 0)
            return last_error();
        if (!visit(argument, piece, (size_t)length))
            break;
    }
    return 0;
}
