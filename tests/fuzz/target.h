// What the fuzz targets share. Each fuzz_*.c is one target, and defines fuzz().
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "fuzz/properties.h"
#include "read/format.h"

// `ctx` has a small max_bytes, so that inputs reach the limit often and soon.
void fuzz(pp_context *ctx, pp_str input);

// Ends the run with a finding, unless `flaw` is NULL.
void report(const char *flaw);

// Gives `input` to one reader, if it is of that format, and checks the outcome.
void fuzz_reader(pp_context *ctx, const pp_format *format, pp_str input);

#endif
