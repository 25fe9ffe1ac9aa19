// pprof_raise: an error of the query's own, which SQL has only in triggers.
#include <limits.h>

#include "functions/list.h"

// The message goes straight to SQLite, as the context would cut a long one short.
static pp_cell raise_error(pp_call *call) {
    pp_cell message = pp_text_at(call, 0);
    if (message.type != PP_NULL) {
        pp_str text = pp_repaired_cell(&call->out, message.bytes).bytes;
        sqlite3_result_error(call->result, text.at, (int)pp_min(text.len, INT_MAX));
    }
    return pp_null_cell();
}

const pp_sql_function pp_raise_function = {
    .name = "pprof_raise",
    .parameters = "message",
    .min_arguments = 1,
    .max_arguments = 1,
    .kind = PP_EVERY_TIME,
    .scalar = raise_error,
    .summary = "Fails the statement with just that message, unless it is NULL.",
    .example = "SELECT pprof_raise('too hot: ' || name) FROM pprof_top('cpu.pb.gz')"
               " WHERE flat_pct > 100",
};
