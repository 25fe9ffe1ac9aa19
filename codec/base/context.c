#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

void pp_record_error(pp_context *ctx, pp_status status, const char *format, ...) {
    if (!pp_ok(ctx))
        return;
    char message[sizeof ctx->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ctx->status = status;
    pp_repair_into(ctx->message, sizeof ctx->message, pp_cstr(message));
}

void pp_blame(pp_context *ctx, const char *format, ...) {
    if (pp_ok(ctx) || pp_aborted(ctx))
        return;
    char place[sizeof ctx->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    pp_status status = ctx->status;
    ctx->status = PP_OK;
    pp_record_error(ctx, status, "%s: %s", place, ctx->message);
}

void pp_recover(pp_context *ctx) {
    ctx->status = PP_OK;
    ctx->message[0] = '\0';
}

bool pp_poll(pp_context *ctx) {
    ctx->unpolled_work = 0;
    if (pp_ok(ctx) && ctx->cancelled && ctx->cancelled(ctx->host))
        return pp_fail(ctx, PP_INTERRUPTED, "interrupted");
    return pp_ok(ctx);
}
