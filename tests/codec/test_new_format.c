// The reader that docs/architecture.md shows.
#include "calls_format.inc"

#include "read/read.h"
#include "support/fixture.h"
#include "write/folded.h"

// As folded text, or the error.
static const char *outcome(pp_str file) {
    pp_context ctx = test_context();
    pp_pool pool = pp_pool_for(&ctx, "the text");
    pp_profile *profile = pp_read_as((const pp_format *[]){&pp_calls_format, NULL}, &pool, file);
    pp_buffer text = pp_buffer_in(&pool);
    pp_frames frames;
    if (profile && pp_frames_init(&pool, profile, &frames))
        pp_write_folded(&text, &frames, 0);
    const char *result =
        pp_copy(test_pool(), profile ? pp_contents(&text) : pp_cstr(ctx.message)).at;
    pp_profile_free(profile);
    pp_pool_free(&pool);
    return result;
}

TEST(it_sums_stacks_however_the_file_is_saved) {
    pp_str file = PP_STR("\xef\xbb\xbf#calls\r\n3 main parse\r\n\r\n1 main\r\n2 main parse");
    assert_string_equal(outcome(file), "main 1\nmain;parse 5\n");
    assert_string_equal(outcome(gzipped(file)), "main 1\nmain;parse 5\n");
}

TEST(it_names_a_bad_line) {
    assert_string_equal(outcome(PP_STR("#calls\n1 a\nb\n")), "line 3: expected a count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_sums_stacks_however_the_file_is_saved),
        cmocka_unit_test(it_names_a_bad_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
