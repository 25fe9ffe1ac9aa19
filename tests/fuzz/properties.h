// What must hold whatever the input was. Each function returns NULL, or what does not hold.
#ifndef TESTS_FUZZ_PROPERTIES_H
#define TESTS_FUZZ_PROPERTIES_H

#include "model/profile.h"
#include "read/ark/abc.h"

// Valid UTF-8 without NUL, as judged without the product's own decoder.
const char *flaw_in_text(pp_str text);

// Well-formed, as judged by expat.
const char *flaw_in_xml(pp_str document);

// An error has a message that is text, and does not blame the host.
const char *flaw_in_error(const pp_context *ctx);

// For the outcome of reading: either an error, or a profile that encodes and decodes to itself,
// whose reports add up, and whose exports are text. Frees `profile`, and clears the error.
const char *flaw_in_outcome(pp_context *ctx, pp_profile *profile);

// Looks up a method: there is none, or its names are text and its lines are not negative.
const char *flaw_in_method(const pp_abc *abc, uint32_t id, pp_abc_method *method);

#endif
