// The service that opens further files.
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "files/access.h"
#include "support/sql.h"

static pp_context outside_the_sandbox(void) {
    return (pp_context){.max_bytes = 32 << 20, .threads = 3, .may_open = pp_any_path};
}

static const char *whole(pp_context *ctx, const char *path) {
    pp_pool pool = pp_pool_for(ctx, "the file");
    pp_str contents;
    const char *outcome = pp_read_whole(&pool, path, &contents) ? pp_copy(test_pool(), contents).at
                                                                : format("error: %s", ctx->message);
    pp_pool_free(&pool);
    pp_recover(ctx);
    return outcome;
}

TEST(only_regular_files_are_read) {
    pp_context ctx = outside_the_sandbox();
    write_file("file", PP_STR("text"));
    write_file("empty", PP_STR(""));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_string_equal(whole(&ctx, "file"), "text");
    assert_string_equal(whole(&ctx, "empty"), "");
    assert_string_equal(whole(&ctx, "gone"), "error: no such file");
    assert_string_equal(whole(&ctx, "pipe"), "error: not a regular file");
    assert_string_equal(whole(&ctx, "."), "error: not a regular file");
}

TEST(a_large_file_is_read_in_pieces_and_within_the_limit) {
    pp_context ctx = outside_the_sandbox();
    pp_str large = repeated(PP_STR("7 bytes"), 2000000);
    write_file("large", large);
    assert_true(pp_equal(pp_cstr(whole(&ctx, "large")), large));
    ctx.max_bytes = large.len - 1;
    assert_non_null(strstr(whole(&ctx, "large"), "too large: the file"));
}

TEST(a_file_that_claims_to_be_empty_is_read_to_its_end) {
    if (access("/proc/self/status", R_OK) != 0)
        skip();
    pp_context ctx = outside_the_sandbox();
    assert_non_null(strstr(whole(&ctx, "/proc/self/status"), format("\nPid:\t%d\n", getpid())));
}

TEST(the_sandbox_tells_nothing_of_any_file) {
    pp_context ctx = {.max_bytes = 1000};
    write_file("file", PP_STR("text"));
    assert_string_equal(whole(&ctx, "file"), "error: no file is opened in the sandbox");
    assert_string_equal(whole(&ctx, "gone"), "error: no file is opened in the sandbox");
}

TEST(a_range_is_read_whole_or_not_at_all) {
    pp_context ctx = outside_the_sandbox();
    write_file("file", PP_STR("0123456789"));
    pp_open_file opened;
    char bytes[4];
    assert_true(pp_open_regular(&ctx, "file", &opened));
    assert_true(pp_read_range(&ctx, &opened, 6, 4, bytes));
    assert_memory_equal(bytes, "6789", 4);
    assert_false(pp_read_range(&ctx, &opened, 7, 4, bytes));
    assert_string_equal(ctx.message, "truncated: it has no 4 bytes at offset 7");
    pp_recover(&ctx);
    assert_false(pp_read_range(&ctx, &opened, UINT64_MAX, 4, bytes));
    pp_recover(&ctx);
    assert_int_equal(truncate("file", 8), 0);
    assert_false(pp_read_range(&ctx, &opened, 6, 4, bytes));
    assert_string_equal(ctx.message, "it changed while it was being read; try again");
    pp_close_file(&opened);
}

TEST(the_log_goes_stale_when_a_file_comes_changes_or_goes) {
    for (int change = 0; change < 3; change++) {
        pp_context ctx = outside_the_sandbox();
        pp_file_log log = {.pool = pp_pool_for(&ctx, "the log")};
        ctx.file_log = &log;
        remove("missing");
        write_file("file", PP_STR("text"));
        for (int i = 0; i < 4; i++)
            whole(&ctx, i % 2 ? "file" : "missing");
        assert_int_equal(log.files.len, 2);
        assert_false(pp_is_stale(&log));
        if (change < 2)
            write_file(change ? "file" : "missing", PP_STR("other text"));
        else
            remove("file");
        assert_true(pp_is_stale(&log));
        pp_pool_free(&log.pool);
    }
}

static bool is_c_file(const char *path) {
    return pp_ends_with(pp_cstr(path), PP_STR(".c"));
}

TEST(a_host_may_allow_only_some_paths) {
    pp_context ctx = {.max_bytes = 1000, .may_open = is_c_file};
    write_file("a.c", PP_STR("text"));
    write_file("a.h", PP_STR("text"));
    assert_string_equal(whole(&ctx, "a.c"), "text");
    assert_string_equal(whole(&ctx, "a.h"), "error: no file is opened in the sandbox");
}

TEST(a_file_that_became_a_pipe_is_not_waited_for) {
    pp_context ctx = outside_the_sandbox();
    write_file("file", PP_STR("text"));
    pp_file file = pp_look_at("file");
    assert_int_equal(remove("file"), 0);
    assert_int_equal(mkfifo("file", 0600), 0);
    pp_open_file opened;
    assert_false(pp_open_found(&ctx, file, &opened));
    assert_string_equal(ctx.message, "it changed while it was being read; try again");
    assert_int_equal(opened.descriptor, -1);
}

static void assert_reading_fails(const pp_open_file *opened, const char *message) {
    pp_context ctx = outside_the_sandbox();
    pp_pool pool = pp_pool_for(&ctx, "the file");
    pp_str contents;
    assert_false(pp_read_to_end(&pool, opened, &contents));
    assert_string_equal(ctx.message, message);
    pp_pool_free(&pool);
}

TEST(a_file_that_is_rewritten_at_the_same_size_or_closed_gives_no_contents) {
    pp_context ctx = outside_the_sandbox();
    write_file("file", PP_STR("text"));
    assert_int_equal(utime("file", &(struct utimbuf){1, 1}), 0);
    pp_open_file opened;
    assert_true(pp_open_regular(&ctx, "file", &opened));
    write_file("file", PP_STR("next"));
    assert_reading_fails(&opened, "it changed while it was being read; try again");
    close(opened.descriptor);
    assert_reading_fails(&opened, "bad file descriptor");
}

TEST(a_system_without_memory_is_no_fault_of_the_file) {
    pp_context ctx = outside_the_sandbox();
    pp_open_file opened;
    assert_false(pp_open_found(&ctx, pp_failed_file("file", ENOMEM), &opened));
    assert_int_equal(ctx.status, PP_OUT_OF_MEMORY);
}

// Only a named pipe can be read anew by the next statement.
TEST(a_pipe_that_is_open_already_is_no_named_pipe) {
    int ends[2];
    int input = dup(STDIN_FILENO);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    static const char *const paths[] = {"/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"};
    for (size_t i = 0; i < PP_COUNT(paths); i++)
        assert_int_equal(pp_look_at(paths[i]).kind, access(paths[i], F_OK) ? PP_MISSING : PP_OTHER);
    dup2(input, STDIN_FILENO);
    close(input);
    close(ends[0]);
    close(ends[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(only_regular_files_are_read),
        SQL_TEST(a_large_file_is_read_in_pieces_and_within_the_limit),
        SQL_TEST(a_file_that_claims_to_be_empty_is_read_to_its_end),
        SQL_TEST(the_sandbox_tells_nothing_of_any_file),
        SQL_TEST(a_range_is_read_whole_or_not_at_all),
        SQL_TEST(the_log_goes_stale_when_a_file_comes_changes_or_goes),
        SQL_TEST(a_host_may_allow_only_some_paths),
        SQL_TEST(a_file_that_became_a_pipe_is_not_waited_for),
        SQL_TEST(a_file_that_is_rewritten_at_the_same_size_or_closed_gives_no_contents),
        SQL_TEST(a_system_without_memory_is_no_fault_of_the_file),
        SQL_TEST(a_pipe_that_is_open_already_is_no_named_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
