// For the tests of the text formats. Each of these saves `text` as the file "p", and queries that.
#ifndef TESTS_SUPPORT_TEXT_FORMAT_H
#define TESTS_SUPPORT_TEXT_FORMAT_H

#include "support/sql.h"

// A row for each sample: "main;parse|[7]".
const char *samples_of(const char *text);

// A row for each frame: "1|parse|model.R|4", starting with the sample's id.
const char *frames_of(const char *text);

const char *warnings_of(const char *text);

// NULL, as text, if no reader takes it or the reader fails.
const char *format_of(pp_str text);

#define assert_samples(text, expected) assert_string_equal(samples_of(text), expected)
#define assert_frames(text, expected) assert_string_equal(frames_of(text), expected)
#define assert_warnings(text, expected) assert_string_equal(warnings_of(text), expected)
#define assert_refused(text, message) assert_samples(text, format("error: p: %s", message))

// Checks that CRLF, CR, a byte-order mark, UTF-16, blank lines, no final newline and gzip change no
// row. `text` is UTF-8 and ends in LF.
void assert_same_however_saved(const char *text);

#endif
