#include "read/read.h"

#include "read/ark/aspt.h"
#include "read/decompress.h"
#include "read/folded.h"
#include "read/foreign.h"
#include "read/ghc/ghc.h"
#include "read/mono/mono.h"
#include "read/proto/proto.h"
#include "read/rprof.h"
#include "read/utf16.h"

// In the order in which they are asked: those with a signature first, the least distinctive last.
static const pp_format *const formats[] = {
    &pp_mlpd_format, &pp_mprof_format,  &pp_rprof_format, &pp_ghc_format,
    &pp_aspt_format, &pp_folded_format, &pp_proto_format,
};

enum { MAX_LAYERS = 4 };

// Makes `layer`, which was derived from the input, the input.
static pp_str replace_input(pp_pool *input, const pp_buffer *layer) {
    pp_pool_free(input);
    *input = *layer->pool;
    return pp_contents(layer);
}

// An .aspt trace may start with any thread id, even one that spells another signature.
static bool is_bare(pp_str data) {
    return pp_aspt_format.detect(data);
}

// Adds to `ignored` the stray bytes that follow each layer.
static pp_str decompressed(pp_pool *input, pp_str data, size_t *ignored) {
    pp_context *ctx = input->ctx;
    const pp_compression *compression;
    for (int layers = 0; pp_ok(ctx) && (compression = pp_compression_of(data)) && !is_bare(data);
         layers++) {
        if (layers == MAX_LAYERS) {
            pp_fail(ctx, PP_TOO_LARGE,
                    "too many layers of compression: the limit is %d, whatever max_bytes is",
                    MAX_LAYERS);
            break;
        }
        pp_pool pool = pp_pool_for(ctx, "the decompressed input");
        pp_buffer layer = pp_buffer_in(&pool);
        *ignored += pp_decompress(&layer, compression, data);
        data = replace_input(input, &layer);
    }
    return data;
}

static pp_str as_utf8(pp_pool *input, pp_str data) {
    if (!pp_is_utf16(data) || is_bare(data)) {
        pp_take_prefix(&data, PP_BYTE_ORDER_MARK);
        return data;
    }
    pp_pool pool = pp_pool_for(input->ctx, "the input as UTF-8");
    pp_buffer text = pp_buffer_in(&pool);
    pp_put_utf16(&text, data);
    return replace_input(input, &text);
}

static void read_content(pp_builder *builder, pp_str data, const pp_origin *origin) {
    pp_context *ctx = builder->ctx;
    for (size_t i = 0; i < PP_COUNT(formats); i++) {
        if (!formats[i]->detect(data))
            continue;
        builder->profile->format = formats[i]->name;
        formats[i]->read(builder, data, origin);
        if (ctx->status != PP_WIRE || !pp_is_damaged_text(data))
            return;
        pp_recover(ctx); // it is text with a stray byte, which only looked like profile.proto
    }
    pp_refuse_text(ctx, data);
}

pp_profile *pp_read(pp_pool *input, pp_str data, const pp_origin *origin) {
    pp_context *ctx = input->ctx;
    if (data.len > ctx->max_bytes)
        pp_too_large(ctx, "the input");
    size_t ignored = 0;
    data = as_utf8(input, decompressed(input, data, &ignored));
    pp_builder builder;
    bool started = pp_refuse_foreign(ctx, data) && pp_builder_init(&builder, ctx);
    if (started)
        read_content(&builder, data, origin);
    pp_pool_free(input);
    if (started && ignored > 0)
        pp_warn(&builder, "%zu bytes after the compressed data were ignored", ignored);
    return started ? pp_builder_finish(&builder) : NULL;
}
