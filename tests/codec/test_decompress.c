// gzip, zstd and LZ4 around a synthetic profile.
#include "read/decompress.h"
#include "support/reading.h"

// A profile whose period is 7, and what the zstd and lz4 programs make of it.
#define PLAIN PP_STR("\x32\x00\x60\x07")
#define ZSTD proto("#28b52ffd0458210000320060076fb4565d")
#define LZ4 proto("#04224d186440a7040000803200600700000000cfc711df")
#define SKIPPABLE_FRAME proto("#502a4d18 #02000000 #abcd")

#define TRUNCATED " data is truncated; the file was cut short, or is still being written"

static void assert_reads_cleanly(pp_str data) {
    const pp_profile *profile = decoded(data);
    assert_int_equal(profile->header.period, 7);
    assert_int_equal(profile->warnings.len, 0);
}

static pp_str with_byte_flipped(pp_str data, size_t at) {
    pp_str copy = pp_copy(test_pool(), data);
    ((uint8_t *)copy.at)[at] ^= 6;
    return copy;
}

static void assert_cuts_are_noticed(pp_str data, size_t magic_bytes, const char *message) {
    for (size_t length = magic_bytes; length < data.len; length++)
        assert_unreadable(pp_slice(data, 0, length), PP_COMPRESSION, message);
}

TEST(gzip_members_are_joined) {
    assert_reads_cleanly(gzipped(PLAIN));
    pp_str start = joined(gzipped(pp_slice(PLAIN, 0, 3)), gzipped(PP_STR("")));
    assert_reads_cleanly(joined(start, gzipped(pp_skip(PLAIN, 3))));
}

TEST(padding_is_ignored_and_other_bytes_are_a_warning) {
    assert_reads_cleanly(joined(gzipped(PLAIN), repeated(PP_STR("\0"), 512)));
    assert_reads_cleanly(joined(gzipped(PLAIN), PP_STR("\r\n")));
    const pp_profile *profile = decoded(joined(gzipped(PLAIN), PP_STR("200 OK")));
    assert_int_equal(profile->warnings.len, 1);
    assert_str(profile->warnings.at[0], "6 bytes after the compressed data were ignored");
}

TEST(four_layers_are_the_limit) {
    pp_str four = gzipped(gzipped(gzipped(gzipped(PLAIN))));
    assert_reads_cleanly(four);
    assert_unreadable(gzipped(four), PP_TOO_LARGE,
                      "too many layers of compression: the limit is 4, whatever max_bytes is");
}

TEST(damaged_gzip) {
    pp_str data = gzipped(PLAIN);
    assert_cuts_are_noticed(data, 2, "gzip" TRUNCATED);
    assert_unreadable(joined(data, pp_slice(data, 0, 12)), PP_COMPRESSION, "gzip" TRUNCATED);
    assert_unreadable(with_byte_flipped(data, data.len - 8), PP_COMPRESSION,
                      "gzip data is corrupt or fails its checksum: incorrect data check");
    assert_unreadable(with_byte_flipped(data, data.len - 1), PP_COMPRESSION,
                      "gzip data is corrupt or fails its checksum: incorrect length check");
    assert_unreadable(joined(pp_slice(data, 0, 10), PP_STR("\x07 and more")), PP_COMPRESSION,
                      "gzip data is corrupt or fails its checksum: invalid block type");
}

TEST(output_grows_past_any_guess_but_not_past_max_bytes) {
    pp_str large = joined(repeated(proto(format("100:'%01000d'", 0)), 3000), PLAIN);
    pp_str data = gzipped(large);
    assert_reads_cleanly(data);
    assert_true(pp_ok(outcome_of_reading(data, large.len)));
    assert_string_equal(outcome_of_reading(data, large.len - 1)->message,
                        format("too large: the decompressed input would take more than %zu bytes; "
                               "raise the limit with pprof_config('max_bytes', N)",
                               large.len - 1));
}

TEST(a_stream_that_was_never_ended_gives_what_it_has) {
    pp_str data = gzipped(PLAIN);
    data.len -= 8; // the trailer
    pp_buffer out = pp_buffer_in(test_pool());
    pp_decompress_unended(&out, pp_compression_of(data), data);
    assert_true(pp_ok(out.pool->ctx) && pp_equal(pp_contents(&out), PLAIN));
}

#define LACKS(name, library)                                                                       \
    "it is compressed with " name ", and this build lacks " library                                \
    "; decompress it first, or use a build that has it: on Debian or Ubuntu, install " library     \
    "-dev and build again; elsewhere, `make deps all` builds the extension with it"

TEST(zstd_frames) {
#ifdef PP_WITH_ZSTD
    assert_reads_cleanly(ZSTD);
    assert_reads_cleanly(gzipped(ZSTD));
    assert_reads_cleanly(joined(joined(SKIPPABLE_FRAME, ZSTD), joined(SKIPPABLE_FRAME, ZSTD)));
    assert_int_equal(pp_string_count(decoded(joined(ZSTD, ZSTD))), 2);
    assert_reads_cleanly(proto("#28b52ffd0490210000320060076fb4565d"));           // --long=28
    assert_unreadable(proto("#28b52ffd04a8210000320060076fb4565d"), PP_TOO_LARGE, // --long=31
                      "too large: the window that the zstd data asks for would take more than "
                      "1073741824 bytes; raise the limit with pprof_config('max_bytes', N)");
    assert_cuts_are_noticed(ZSTD, 4, "zstd" TRUNCATED);
    assert_unreadable(with_byte_flipped(ZSTD, ZSTD.len - 1), PP_COMPRESSION,
                      "zstd data is corrupt: Restored data doesn't match checksum");
#else
    assert_unreadable(ZSTD, PP_COMPRESSION, LACKS("zstd", "libzstd"));
#endif
}

TEST(lz4_frames) {
#ifdef PP_WITH_LZ4
    assert_reads_cleanly(LZ4);
    assert_reads_cleanly(joined(SKIPPABLE_FRAME, LZ4));
    assert_int_equal(pp_string_count(decoded(joined(LZ4, LZ4))), 2);
    assert_cuts_are_noticed(LZ4, 4, "LZ4" TRUNCATED);
    assert_unreadable(with_byte_flipped(LZ4, LZ4.len - 1), PP_COMPRESSION,
                      "LZ4 data is corrupt: ERROR_contentChecksum_invalid");
#else
    assert_unreadable(LZ4, PP_COMPRESSION, LACKS("LZ4", "liblz4"));
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_members_are_joined),
        cmocka_unit_test(padding_is_ignored_and_other_bytes_are_a_warning),
        cmocka_unit_test(four_layers_are_the_limit),
        cmocka_unit_test(damaged_gzip),
        cmocka_unit_test(output_grows_past_any_guess_but_not_past_max_bytes),
        cmocka_unit_test(a_stream_that_was_never_ended_gives_what_it_has),
        cmocka_unit_test(zstd_frames),
        cmocka_unit_test(lz4_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
