// Output that grows in a pool. Appending does nothing after a failure, so check the context once,
// at the end.
#ifndef PP_BASE_BUFFER_H
#define PP_BASE_BUFFER_H

#include "base/text.h"

typedef struct {
    pp_pool *pool;
    char *at;
    size_t len, cap;
} pp_buffer;

static inline pp_buffer pp_buffer_in(pp_pool *pool) {
    return (pp_buffer){.pool = pool};
}

// What has been written. Valid until the next append.
static inline pp_str pp_contents(const pp_buffer *buffer) {
    return (pp_str){buffer->at ? buffer->at : "", buffer->len};
}

static inline void pp_put(pp_buffer *buffer, pp_str bytes) {
    if (pp_reserve(buffer->pool, buffer, bytes.len)) {
        memcpy(buffer->at + buffer->len, bytes.at, bytes.len);
        buffer->len += bytes.len;
    }
}

static inline void pp_put_char(pp_buffer *buffer, char c) {
    pp_push(buffer->pool, buffer, c);
}

// Puts `text` before the byte at `at`.
void pp_insert(pp_buffer *buffer, size_t at, pp_str text);

void pp_put_int(pp_buffer *buffer, int64_t value);

// A finite number with 1 to 9 decimals, and a point whatever the locale.
void pp_put_fixed(pp_buffer *buffer, double value, int decimals);

// A character of at most U+10FFFF, as UTF-8.
void pp_put_utf8(pp_buffer *buffer, uint32_t character);

// `bytes`, repaired.
void pp_put_text(pp_buffer *buffer, pp_str bytes);

// `bytes`, repaired, as a JSON string with its quotes.
void pp_put_json_string(pp_buffer *buffer, pp_str bytes);

// Never use this for a floating-point number, whose spelling would depend on the locale.
void pp_put_format(pp_buffer *buffer, const char *format, ...) PP_PRINTF(2, 3);

#endif
