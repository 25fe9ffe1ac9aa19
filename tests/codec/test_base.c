// Errors, pools, text and buffers.
#include "base/number.h"
#include "support/check.h"

static void assert_failed(const pp_context *ctx, pp_status status, const char *message) {
    assert_string_equal(ctx->message, message);
    assert_int_equal(ctx->status, status);
}

TEST(the_first_error_stays_until_it_is_forgotten) {
    pp_context ctx = test_context();
    pp_blame(&ctx, "nothing yet");
    assert_failed(&ctx, PP_OK, "");
    assert_false(pp_fail(&ctx, PP_MALFORMED, "first %s", "\xff"));
    pp_fail(&ctx, PP_TOO_LARGE, "second");
    pp_blame(&ctx, "sample %d", 3);
    assert_failed(&ctx, PP_MALFORMED, "sample 3: first \\xff");
    pp_recover(&ctx);
    assert_failed(&ctx, PP_OK, "");
}

TEST(an_error_of_the_host_is_neither_blamed_nor_tolerated) {
    pp_context ctx = test_context();
    pp_pool pool = pp_pool_for(&ctx, "the test");
    pp_fail(&ctx, PP_MALFORMED, "bad input");
    assert_str(pp_tolerate_error(&pool), "bad input");
    assert_true(pp_ok(&ctx));
    pp_out_of_memory(&ctx);
    pp_blame(&ctx, "a file");
    assert_str(pp_tolerate_error(&pool), "");
    assert_failed(&ctx, PP_OUT_OF_MEMORY, "out of memory");
    pp_pool_free(&pool);
}

static bool on_third_poll(void *polls) {
    return ++*(int *)polls == 3;
}

TEST(a_long_loop_polls_the_host_now_and_then) {
    int polls = 0;
    pp_context ctx = test_context();
    ctx.cancelled = on_third_poll;
    ctx.host = &polls;
    size_t turns = 0;
    while (pp_proceed(&ctx, 1))
        turns++;
    assert_in_range(turns, 10000, 10000000);
    assert_int_equal(polls, 3);
    assert_failed(&ctx, PP_INTERRUPTED, "interrupted");
}

TEST(sums_are_narrowed_or_fail) {
    pp_context ctx = test_context();
    assert_int_equal(pp_narrow(&ctx, INT64_MIN), INT64_MIN);
    assert_int_equal(pp_narrow(&ctx, INT64_MAX), INT64_MAX);
    assert_int_equal(pp_magnitude(INT64_MIN), (uint64_t)1 << 63);
    assert_true(pp_ok(&ctx));
    pp_narrow(&ctx, (pp_sum)INT64_MIN - 1);
    assert_failed(&ctx, PP_OVERFLOW,
                  "integer overflow: a sum of sample values does not fit 64 bits");
}

TEST(a_pool_holds_exactly_max_bytes) {
    pp_context ctx = {.max_bytes = 100};
    pp_pool pool = pp_pool_for(&ctx, "the test");
    char *first = pp_alloc(&pool, 6, 10);
    assert_memory_equal(pp_alloc_zeroed(&pool, 40, 1), (char[40]){0}, 40);
    assert_non_null(pp_alloc(&pool, 0, 8));
    assert_null(pp_alloc(&pool, 1, 1));
    assert_failed(&ctx, PP_TOO_LARGE,
                  "too large: the test would take more than 100 bytes; "
                  "raise the limit with pprof_config('max_bytes', N)");
    pp_release(&pool, first);
    pp_release(&pool, NULL);
    assert_null(pp_alloc(&pool, 1, 1)); // the error is sticky
    pp_recover(&ctx);
    assert_int_equal(pp_alloc_none(&pool, 15)[14], PP_NONE);
    pp_pool_free(&pool);
    assert_int_equal(pool.bytes, 0);
}

TEST(a_size_that_would_wrap_is_too_large) {
    pp_context ctx = test_context();
    pp_pool pool = pp_pool_for(&ctx, "the test");
    assert_null(pp_alloc_zeroed(&pool, SIZE_MAX / 8 + 2, 8));
    assert_int_equal(ctx.status, PP_TOO_LARGE);
    pp_recover(&ctx);
    pp_indexes vector = {0};
    assert_true(pp_push(&pool, &vector, 7));
    assert_false(pp_reserve(&pool, &vector, SIZE_MAX));
    assert_int_equal(ctx.status, PP_TOO_LARGE);
    pp_recover(&ctx);
    ctx.max_bytes = SIZE_MAX / 2;
    assert_false(pp_reserve(&pool, &vector, PP_NONE));
    assert_failed(&ctx, PP_TOO_LARGE, "too large: the test would pass the limit of 2^32 items");
    pp_pool_free(&pool);
}

TEST(a_block_survives_resizing_and_moving) {
    pp_context ctx = {.max_bytes = 100};
    pp_pool from = pp_pool_for(&ctx, "one");
    pp_pool to = pp_pool_for(&ctx, "another");
    char *text = pp_resize(&from, (char *)pp_copy(&from, PP_STR("kept")).at, 100, 1);
    assert_non_null(pp_alloc(&to, 50, 1));
    assert_null(pp_resize(&from, text, 101, 1));
    pp_pool_move(&to, &from);
    assert_int_equal(from.bytes, 0);
    assert_int_equal(to.bytes, 150);
    assert_string_equal(text, "kept");
    pp_pool_free(&to);
}

TEST(a_vector_can_use_the_whole_budget) {
    pp_context ctx = {.max_bytes = 4000};
    pp_pool pool = pp_pool_for(&ctx, "the test");
    pp_indexes vector = {0};
    for (uint32_t i = 0; pp_push(&pool, &vector, i);)
        i++;
    assert_int_equal(vector.len, 1000);
    for (uint32_t i = 0; i < vector.len; i++)
        assert_int_equal(vector.at[i], i);
    pp_pool_free(&pool);
}

TEST(strings_are_compared_searched_and_cut) {
    assert_true(pp_compare(PP_STR("a"), PP_STR("ab")) < 0);
    assert_true(pp_compare(PP_STR("\xc3\xa9"), PP_STR("z")) > 0);
    assert_int_equal(pp_compare(PP_STR("a\0b"), PP_STR("a\0b")), 0);
    assert_true(pp_equal_ignoring_case(PP_STR("NuLL"), PP_STR("null")));
    assert_false(pp_equal_ignoring_case(PP_STR("["), PP_STR("{")));
    assert_false(pp_ends_with(PP_STR("z"), PP_STR(".gz")));
    assert_int_equal(pp_find(PP_STR("aabaac"), PP_STR("aac")), 3);
    assert_int_equal(pp_find(PP_STR("xxxa"), PP_STR("ab")), 4);
    assert_str(pp_skip_space(PP_STR(" \t\r\nx ")), "x ");
    assert_str(pp_base_name(PP_STR("/lib/libc.so")), "libc.so");
    assert_str(pp_base_name(PP_STR("app")), "app");
    pp_str rest = PP_STR("a;;b");
    assert_str(pp_split(&rest, ';'), "a");
    assert_str(pp_split(&rest, ';'), "");
    assert_str(pp_split(&rest, ';'), "b");
    assert_int_equal(rest.len, 0);
}

TEST(every_character_survives_utf8) {
    for (uint32_t character = 0; character <= 0x10ffff; character++) {
        char bytes[4];
        uint32_t decoded;
        size_t length = pp_utf8_encode(character, bytes);
        bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
        assert_int_equal(pp_utf8_decode((pp_str){bytes, length}, &decoded),
                         is_surrogate ? 0 : length);
        assert_true(is_surrogate || decoded == character);
    }
}

TEST(bytes_that_are_not_text_are_spelled_out) {
    const struct {
        pp_str bytes;
        const char *text;
    } cases[] = {
        {PP_STR("caf\xc3\xa9 \xf0\x9f\x94\xa5"), "caf\xc3\xa9 \xf0\x9f\x94\xa5"},
        {PP_STR("a\0z"), "a\\x00z"},
        {PP_STR("\x80\xff"), "\\x80\\xff"},
        {PP_STR("\xc0\xaf"), "\\xc0\\xaf"},                   // overlong
        {PP_STR("\xed\xa0\x80"), "\\xed\\xa0\\x80"},          // a surrogate
        {PP_STR("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80"}, // past U+10FFFF
        {PP_STR("\xe2\x82z\xe2\x82"), "\\xe2\\x82z\\xe2\\x82"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        pp_buffer out = pp_buffer_in(test_pool());
        pp_put_text(&out, cases[i].bytes);
        assert_str(pp_contents(&out), cases[i].text);
        assert_str(pp_repair(test_pool(), cases[i].bytes), cases[i].text);
    }
}

TEST(a_bad_byte_is_found_at_any_position) {
    for (size_t length = 1; length < 40; length++) {
        for (size_t at = 0; at < length; at++) {
            pp_str text = repeated(PP_STR("x"), length);
            assert_int_equal(pp_text_prefix(text), length);
            ((char *)text.at)[at] = (length + at) % 2 ? '\0' : '\x80';
            assert_int_equal(pp_text_prefix(text), at);
        }
    }
}

TEST(text_is_only_cut_between_characters) {
    char out[4];
    assert_int_equal(pp_repair_into(out, sizeof out, PP_STR("ab\xc3\xa9")), 2);
    assert_string_equal(out, "ab");
    assert_string_equal(pp_excerpt(PP_STR("one\nline\x1b")).text, "one line ");
    assert_string_equal(pp_excerpt(repeated(PP_STR("\xc3\xa9"), 100)).text,
                        format("%s...", repeated(PP_STR("\xc3\xa9"), 62).at));
}

TEST(a_buffer_writes_numbers_and_json) {
    pp_buffer out = pp_buffer_in(test_pool());
    assert_str(pp_contents(&out), "");
    pp_put_int(&out, INT64_MIN);
    pp_put_format(&out, " %s ", "and");
    pp_put_int(&out, 0);
    pp_put_char(&out, ' ');
    pp_put_fixed(&out, -1234.5678, 2);
    pp_put_utf8(&out, 0x20ac);
    assert_str(pp_contents(&out), "-9223372036854775808 and 0 -1234.57\xe2\x82\xac");
    out.len = 0;
    pp_put_json_string(&out, PP_STR("\"\\\b\f\n\r\t\x01\0\xff/"));
    assert_str(pp_contents(&out), "\"\\\"\\\\\\b\\f\\n\\r\\t\\u0001\\\\x00\\\\xff/\"");
}

TEST(a_buffer_stops_at_max_bytes) {
    pp_context ctx = {.max_bytes = 8};
    pp_pool pool = pp_pool_for(&ctx, "the test");
    pp_buffer out = pp_buffer_in(&pool);
    pp_put(&out, PP_STR("12345678"));
    pp_put_format(&out, "%d", 9);
    pp_put_char(&out, '9');
    assert_str(pp_contents(&out), "12345678");
    assert_int_equal(ctx.status, PP_TOO_LARGE);
    pp_pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_error_stays_until_it_is_forgotten),
        cmocka_unit_test(an_error_of_the_host_is_neither_blamed_nor_tolerated),
        cmocka_unit_test(a_long_loop_polls_the_host_now_and_then),
        cmocka_unit_test(sums_are_narrowed_or_fail),
        cmocka_unit_test(a_pool_holds_exactly_max_bytes),
        cmocka_unit_test(a_size_that_would_wrap_is_too_large),
        cmocka_unit_test(a_block_survives_resizing_and_moving),
        cmocka_unit_test(a_vector_can_use_the_whole_budget),
        cmocka_unit_test(strings_are_compared_searched_and_cut),
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(bytes_that_are_not_text_are_spelled_out),
        cmocka_unit_test(a_bad_byte_is_found_at_any_position),
        cmocka_unit_test(text_is_only_cut_between_characters),
        cmocka_unit_test(a_buffer_writes_numbers_and_json),
        cmocka_unit_test(a_buffer_stops_at_max_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
