#include "read/decompress.h"

#include "base/number.h"
#include "base/parallel.h"
#include "system/system.h"

#define ZLIB_CONST
#include <zlib.h>
#ifdef PP_WITH_DEFLATE
#include <libdeflate.h>
#endif
#ifdef PP_WITH_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif
#ifdef PP_WITH_LZ4
#include <lz4frame.h>
#endif

// The most that a library reads or writes in one call, so that an interrupt is soon seen.
enum { STEP_BYTES = 1 << 20 };

// One call of a library: it is given these sizes, and replaces them by what it used.
struct step {
    pp_context *ctx;
    const char *in;
    char *out;
    size_t in_size, out_size;
};

struct pp_compression {
    const char *name, *library;
    pp_str magic;
    void *(*open)(pp_pool *pool);                     // NULL if this build lacks the library
    bool (*advance)(void *stream, struct step *step); // true at the end of a member
    void (*close)(void *stream);
};

static void *open_gzip(pp_pool *pool) {
    z_stream *stream = pp_alloc_zeroed(pool, 1, sizeof *stream);
    return stream && inflateInit2(stream, 16 + MAX_WBITS) == Z_OK ? stream : NULL;
}

static bool advance_gzip(void *state, struct step *step) {
    z_stream *stream = state;
    stream->next_in = (const Bytef *)step->in;
    stream->avail_in = (uInt)step->in_size;
    stream->next_out = (Bytef *)step->out;
    stream->avail_out = (uInt)step->out_size;
    int result = inflate(stream, Z_NO_FLUSH);
    step->in_size -= stream->avail_in;
    step->out_size -= stream->avail_out;
    if (result == Z_MEM_ERROR)
        pp_out_of_memory(step->ctx);
    else if (result == Z_DATA_ERROR)
        pp_fail(step->ctx, PP_COMPRESSION, "gzip data is corrupt or fails its checksum: %s",
                stream->msg);
    return result == Z_STREAM_END && inflateReset(stream) == Z_OK;
}

static void close_gzip(void *stream) {
    inflateEnd(stream);
}

#ifdef PP_WITH_ZSTD
// A frame asks for a window of memory. libzstd grants 128 MiB, and `zstd --long` may ask for more.
static void *open_zstd(pp_pool *pool) {
    int window_log = 27;
    while (window_log < ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound &&
           pool->ctx->max_bytes >> window_log > 1)
        window_log++;
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (stream)
        ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax, window_log);
    return stream;
}

static bool advance_zstd(void *stream, struct step *step) {
    ZSTD_inBuffer in = {step->in, step->in_size, 0};
    ZSTD_outBuffer out = {step->out, step->out_size, 0};
    size_t result = ZSTD_decompressStream(stream, &out, &in);
    step->in_size = in.pos;
    step->out_size = out.pos;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        pp_out_of_memory(step->ctx);
    else if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        pp_too_large(step->ctx, "the window that the zstd data asks for");
    else if (ZSTD_isError(result))
        pp_fail(step->ctx, PP_COMPRESSION, "zstd data is corrupt: %s", ZSTD_getErrorName(result));
    return result == 0;
}

static void close_zstd(void *stream) {
    ZSTD_freeDStream(stream);
}
#define ZSTD_FUNCTIONS open_zstd, advance_zstd, close_zstd
#else
#define ZSTD_FUNCTIONS NULL, NULL, NULL
#endif

#ifdef PP_WITH_LZ4
static void *open_lz4(pp_pool *pool) {
    (void)pool;
    LZ4F_dctx *stream;
    return LZ4F_isError(LZ4F_createDecompressionContext(&stream, LZ4F_VERSION)) ? NULL : stream;
}

static bool advance_lz4(void *stream, struct step *step) {
    size_t result =
        LZ4F_decompress(stream, step->out, &step->out_size, step->in, &step->in_size, NULL);
    if (LZ4F_isError(result) && strcmp(LZ4F_getErrorName(result), "ERROR_allocation_failed") == 0)
        pp_out_of_memory(step->ctx);
    else if (LZ4F_isError(result))
        pp_fail(step->ctx, PP_COMPRESSION, "LZ4 data is corrupt: %s", LZ4F_getErrorName(result));
    return result == 0;
}

static void close_lz4(void *stream) {
    LZ4F_freeDecompressionContext(stream);
}
#define LZ4_FUNCTIONS open_lz4, advance_lz4, close_lz4
#else
#define LZ4_FUNCTIONS NULL, NULL, NULL
#endif

static const pp_compression gzip = {"gzip",    "zlib",       {"\x1f\x8b", 2},
                                    open_gzip, advance_gzip, close_gzip};
static const pp_compression zstd = {"zstd", "libzstd", {"\x28\xb5\x2f\xfd", 4}, ZSTD_FUNCTIONS};
static const pp_compression lz4 = {"LZ4", "liblz4", {"\x04\x22\x4d\x18", 4}, LZ4_FUNCTIONS};

// zstd and LZ4 allow frames that hold no data before and between the others.
static pp_str after_skippable_frames(pp_str data) {
    while (data.len >= 8 && pp_little_endian(data.at, 4) >> 4 == 0x184d2a5 &&
           pp_little_endian(data.at + 4, 4) <= data.len - 8)
        data = pp_skip(data, 8 + (size_t)pp_little_endian(data.at + 4, 4));
    return data;
}

const pp_compression *pp_compression_of(pp_str data) {
    const pp_compression *const all[] = {&gzip, &zstd, &lz4};
    data = after_skippable_frames(data);
    for (size_t i = 0; i < PP_COUNT(all); i++)
        if (pp_starts_with(data, all[i]->magic))
            return all[i];
    return NULL;
}

// A first size for the output. gzip's trailer is right for a sound file of one member, and is
// believed as far as a profile may plausibly compress.
static size_t likely_size(const pp_context *ctx, const pp_compression *compression, pp_str data) {
    size_t declared = compression == &gzip && data.len >= 4
                          ? (size_t)pp_little_endian(data.at + data.len - 4, 4)
                          : 0;
    return pp_min(declared > 0 && declared / 64 <= data.len ? declared
                                                            : 4 * pp_min(data.len, SIZE_MAX / 4),
                  ctx->max_bytes);
}

#ifdef PP_WITH_DEFLATE
enum { CLAIMED_BYTES = 4 << 20 };

struct inflation {
    pp_buffer *out;
    pp_str data; // It is left with what has not been inflated.
    char *room;
};

static void inflate_whole(void *shared) {
    struct inflation *job = shared;
    pp_buffer *out = job->out;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    size_t used;
    size_t written;
    if (!decompressor) {
        pp_out_of_memory(out->pool->ctx);
    } else if (libdeflate_gzip_decompress_ex(decompressor, job->data.at, job->data.len, job->room,
                                             out->cap - out->len, &used,
                                             &written) == LIBDEFLATE_SUCCESS) {
        out->len += written;
        job->data = pp_skip(job->data, used);
    }
    libdeflate_free_decompressor(decompressor);
}

static void claim_pages(pp_context *ctx, void *shared, size_t task, size_t worker) {
    (void)ctx, (void)worker;
    const struct inflation *job = shared;
    pp_system_claim_pages(job->room + task * CLAIMED_BYTES, CLAIMED_BYTES);
}

// libdeflate is about twice as fast as zlib, but needs room for the whole member, and does not say
// what is wrong with a bad one. So it gets one try, and zlib does whatever is left. Meanwhile,
// other threads have the system clear the pages that it is about to fill.
static pp_str try_libdeflate(pp_buffer *out, pp_str data) {
    struct inflation job = {out, data, out->at + out->len};
    size_t tasks = out->pool->ctx->threads > 1 ? (out->cap - out->len) / CLAIMED_BYTES : 0;
    pp_parallel_after(out->pool->ctx, inflate_whole, tasks, claim_pages, &job);
    return job.data;
}
#else
static pp_str try_libdeflate(pp_buffer *out, pp_str data) {
    (void)out;
    return data;
}
#endif

// What follows a member, less padding.
static pp_str next_member(pp_str data) {
    data = pp_skip_space(after_skippable_frames(data));
    while (data.len > 0 && data.at[0] == '\0')
        data = pp_skip_space(pp_skip(data, 1));
    return data;
}

pp_decompressor pp_open_decompressor(pp_context *ctx, const pp_compression *compression,
                                     pp_str data) {
    pp_decompressor in = {compression, next_member(data),
                          .pool = pp_pool_for(ctx, "decompressing")};
    if (!compression->open)
        pp_fail(ctx, PP_COMPRESSION,
                "it is compressed with %s, and this build lacks %s; "
                "decompress it first, or use a build that has it: on Debian or Ubuntu, install "
                "%s-dev and build again; "
                "elsewhere, `make deps all` builds the extension with it",
                compression->name, compression->library, compression->library);
    else if (!(in.stream = compression->open(&in.pool)))
        pp_out_of_memory(ctx);
    return in;
}

void pp_decompress_up_to(pp_decompressor *in, pp_buffer *out, size_t length) {
    pp_context *ctx = in->pool.ctx;
    while (pp_ok(ctx) && out->len < length &&
           (in->is_in_member || pp_starts_with(in->data, in->compression->magic))) {
        struct step step = {ctx, in->data.at, out->at + out->len, pp_min(in->data.len, STEP_BYTES),
                            pp_min(pp_min(out->cap, length) - out->len, STEP_BYTES)};
        in->is_in_member = !in->compression->advance(in->stream, &step);
        if (!pp_proceed(ctx, step.in_size + step.out_size))
            return;
        in->data = pp_skip(in->data, step.in_size);
        out->len += step.out_size;
        if (!in->is_in_member)
            in->data = next_member(in->data);
        else if (step.in_size + step.out_size > 0)
            continue;
        else if (out->len == out->cap)
            pp_reserve(out->pool, out, 1);
        else if (in->may_be_unended)
            return;
        else
            pp_fail(ctx, PP_COMPRESSION,
                    "%s data is truncated; the file was cut short, or is still being written",
                    in->compression->name);
    }
}

size_t pp_close_decompressor(pp_decompressor *in) {
    if (in->stream)
        in->compression->close(in->stream);
    pp_pool_free(&in->pool);
    return in->data.len;
}

static size_t read_members(pp_buffer *out, const pp_compression *compression, pp_str data,
                           bool may_be_unended) {
    pp_context *ctx = out->pool->ctx;
    if (!pp_reserve(out->pool, out, likely_size(ctx, compression, data)))
        return 0;
    if (compression == &gzip)
        data = try_libdeflate(out, data);
    if (data.len == 0)
        return 0;
    pp_decompressor in = pp_open_decompressor(ctx, compression, data);
    in.may_be_unended = may_be_unended;
    pp_decompress_up_to(&in, out, SIZE_MAX);
    return pp_close_decompressor(&in);
}

size_t pp_decompress(pp_buffer *out, const pp_compression *compression, pp_str data) {
    return read_members(out, compression, data, false);
}

void pp_decompress_unended(pp_buffer *out, const pp_compression *compression, pp_str data) {
    read_members(out, compression, data, true);
}
