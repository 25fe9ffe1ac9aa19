// What a table takes as its profile, when it is decoded, and the limit on its size.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/sql.h"

#define EMPTY                                                                                      \
    "it is empty; the program may still be running, or was killed before it wrote the profile"

static pp_str worth(int value) {
    return proto_of_stacks(format("main %d", value));
}

TEST(content_decides_and_not_the_name) {
    write_file("plain.pb.gz", worth(1));
    write_file("packed[1].txt", gzipped(worth(2)));
    assert_rows("SELECT flat, profile FROM pprof_top('plain.pb.gz')", "1|plain.pb.gz");
    assert_rows("SELECT flat FROM pprof_top WHERE profile = 'packed[1].txt'", "2");
}

TEST(a_tilde_is_the_home_folder) {
    assert_int_equal(mkdir("home", 0700), 0);
    write_file("home/p", worth(3));
    setenv("HOME", "home", 1); // NOLINT(concurrency-mt-unsafe): there is one thread
    assert_rows("SELECT flat, profile FROM pprof_top('~/p')", "3|~/p");
    unsetenv("HOME"); // NOLINT(concurrency-mt-unsafe)
    assert_error("SELECT flat FROM pprof_top('~/p')", "~/p: no such file");
    setenv("HOME", repeated(PP_STR("home/../"), 600).at, 1); // NOLINT(concurrency-mt-unsafe)
    assert_error("SELECT flat FROM pprof_top('~/p')", "~/p: no such file"); // it is not cut short
}

TEST(a_path_that_cannot_be_read) {
    write_file("file", worth(1));
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_error("SELECT * FROM pprof_top('')", "'': no such file");
    assert_error("SELECT * FROM pprof_top('file/p')", "file/p: not a directory");
    assert_error("SELECT * FROM pprof_top('.')",
                 ".: is a directory; name a file in it, or use a glob that ends in /*");
    assert_int_equal(mkdir("run.trace", 0700), 0);
    assert_error("SELECT * FROM pprof_top('run.trace/')",
                 "run.trace/: is a directory; name a file in it, or use a glob that ends in /*. If "
                 "it is a trace of Instruments, convert it with: xctrace export --input FILE.trace "
                 "--xpath '/trace-toc/*/data/table[@schema=\"time-profile\"]' | "
                 "inferno-collapse-xctrace > app.folded");
    assert_error("SELECT * FROM pprof_top('loop')", "loop: too many levels of symbolic links");
    assert_error("SELECT * FROM pprof_top('file' || char(0))",
                 "file\\x00: a file's name cannot hold NUL; pass a profile's contents as a BLOB, "
                 "not as TEXT");
}

TEST(a_blob_is_the_bytes_of_a_file) {
    bind_blob(":p", gzipped(worth(4)));
    assert_rows("SELECT flat, profile = :p FROM pprof_top(:p)", "4|1");
    assert_error("SELECT * FROM pprof_top(x'')", "BLOB of 0 bytes: " EMPTY);
}

TEST(a_message_names_a_list_by_its_start) {
    assert_error("SELECT * FROM pprof_top('[]')", "[]: the list is empty");
    write_file("p", worth(1));
    bind_text(":list", format("[%s\"p\"]", repeated(PP_STR("\"p\","), 100).at));
    assert_error("SELECT * FROM pprof_top(:list, 'x')",
                 format("[%s\"p...]: no sample type 'x'; it has samples",
                        repeated(PP_STR("\"p\","), 19).at));
}

TEST(null_has_no_rows_and_a_number_is_an_error) {
    assert_rows("SELECT count(*) FROM pprof_top(NULL, 'any', 'thing')", "0");
    assert_error(
        "SELECT * FROM pprof_top(1.5)",
        "pprof_top: profile must be a path, a glob, a BLOB or a store's profile, not a number; "
        "call it as pprof_top('cpu.pb.gz')");
    assert_error("SELECT * FROM pprof_samples",
                 "pprof_samples: profile is missing; call it as pprof_samples('cpu.pb.gz')");
}

TEST(a_named_table_fixes_its_arguments) {
    write_file("it's", proto("1{1:$'a'} 1{1:$'b'} 2{1:1 2:[1 2]} 4{1:1}"));
    run("CREATE VIRTUAL TABLE temp.by_name USING pprof_samples('it''s', 'a');"
        "CREATE VIRTUAL TABLE temp.by_position USING pprof_top('it''s', 0, null);"
        "CREATE VIRTUAL TABLE temp.open USING pprof_samples('it''s');"
        "CREATE VIRTUAL TABLE temp.nothing_ USING pprof_samples(NULL, -1)");
    assert_rows("SELECT value, profile, sample_type FROM by_name", "1|it's|a");
    assert_rows("SELECT flat, granularity FROM by_position", "1|functions");
    assert_rows("SELECT value FROM open", "2");
    assert_rows("SELECT value FROM open WHERE sample_type = 'a'", "1");
    assert_rows("SELECT count(*) FROM nothing_", "0");
    assert_rows("SELECT name FROM by_name JOIN pprof_frames USING (profile, sample_id)",
                "<unknown>");
    run("DROP TABLE by_name");
}

TEST(a_named_table_takes_only_literals) {
    const char *others[] = {"\"p\"", "p", "'a' || 'b'",          "'a' || 1",
                            "1.5",   "-", "99999999999999999999"};
    for (size_t i = 0; i < PP_COUNT(others); i++)
        assert_error(format("CREATE VIRTUAL TABLE temp.t USING pprof_top(%s)", others[i]),
                     format("pprof_top: an argument must be a string in single quotes, an integer "
                            "or NULL, not %s",
                            others[i]));
    assert_error("CREATE VIRTUAL TABLE temp.t USING pprof_meta('p', 0)",
                 "pprof_meta: too many arguments; it takes 1 at most");
    assert_error("CREATE VIRTUAL TABLE temp.t USING pprof_diff('p')",
                 "pprof_diff: profile is missing; call it as pprof_diff('old.pb.gz', 'cpu.pb.gz')");
    assert_error("CREATE VIRTUAL TABLE temp.t USING pprof_top",
                 "pprof_top: profile is missing; call it as pprof_top('cpu.pb.gz')");
}

// Binds `name` to the path of a pipe, which can give `contents` to one reader only.
static void bind_pipe(const char *name, pp_str contents) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], contents.at, contents.len), contents.len);
    close(ends[1]);
    bind_text(name, format("/dev/fd/%d", ends[0]));
}

TEST(a_second_query_does_not_decode) {
    bind_pipe(":a", worth(1));
    bind_pipe(":b", worth(2));
    for (int i = 0; i < 2; i++) {
        assert_rows("SELECT flat FROM pprof_top(:a)", "1");
        assert_rows("SELECT value, pprof_error(:b) FROM pprof_samples(:b)", "2|NULL");
    }
}

TEST(an_empty_cache_keeps_the_last_profile) {
    bind_pipe(":a", worth(1));
    bind_pipe(":b", worth(2));
    assert_rows("SELECT pprof_config('cache_bytes', 0)", "0");
    assert_rows("SELECT flat FROM pprof_top(:a); SELECT flat FROM pprof_top(:b);"
                "SELECT flat FROM pprof_top(:b)",
                "1\n2\n2");
    assert_rows("SELECT substr(pprof_error(:a), length(:a) + 3)", EMPTY);
}

TEST(a_statement_decodes_each_profile_once_even_with_no_cache) {
    bind_pipe(":a", worth(1));
    bind_pipe(":b", worth(2));
    assert_rows("SELECT pprof_config('cache_bytes', 0)", "0");
    assert_rows("SELECT flat FROM pprof_top(:a) UNION ALL SELECT flat FROM pprof_top(:b) UNION ALL "
                "SELECT (SELECT value FROM pprof_frames(:a) WHERE sample_id = s.sample_id) "
                "FROM pprof_samples(:b) AS s",
                "1\n2\n1");
}

// Small to send, but each takes more than a megabyte once it is decoded.
static void add_large_pipes(void) {
    run("CREATE TABLE runs(path); CREATE TABLE watched(name); INSERT INTO watched VALUES ('a'), "
        "('b')");
    for (int i = 0; i < 4; i++) {
        bind_pipe(":p", gzipped(joined(proto_of_stacks("a;b 0"),
                                       repeated(proto("2{1:[1 2] 2:[1]}"), 60000))));
        run("INSERT INTO runs VALUES (:p)");
    }
    assert_rows("SELECT pprof_config('cache_bytes', 500000)", "500000");
}

TEST(a_report_outlives_its_profile) {
    add_large_pipes();
    assert_rows("SELECT sum(cum), max(sample_type) FROM watched CROSS JOIN runs CROSS JOIN "
                "pprof_top(path) USING (name)",
                "480000|samples");
    assert_rows("SELECT substr(pprof_error(path), length(path) + 3) FROM runs LIMIT 1", EMPTY);
}

TEST(a_repeated_call_needs_no_profile) {
    add_large_pipes();
    for (int i = 0; i < 2; i++)
        assert_rows(
            "SELECT sum(flat) FROM runs, pprof_top(pprof_filter(pprof_readable(path), 'sum'))",
            "240000");
    assert_rows("SELECT substr(pprof_error(path), length(path) + 3) FROM runs LIMIT 1", EMPTY);
}

TEST(a_report_of_many_rows_takes_its_names_along) {
    add_large_pipes();
    pp_buffer text = pp_buffer_in(test_pool());
    for (int i = 1; i <= 2000; i++)
        pp_put_format(&text, "f%d %d\n", i, i);
    bind_pipe(":many", gzipped(joined(pp_contents(&text), repeated(PP_STR("f1 1\n"), 60000))));
    const char *named_right = "SELECT sum(name = 'f' || flat) FROM pprof_top(:many)";
    assert_rows(named_right, "1999");
    assert_rows("SELECT count(*) FROM runs, pprof_top(path)", "8");
    assert_rows(named_right, "1999");
    assert_rows("SELECT substr(pprof_error(:many), length(:many) + 3)", EMPTY);
}

static pp_str warning_of(const char *message) {
    return proto(format("1{} 2{1:1 2:1} 4{1:1} 13:$'sqlite-pprof warning: %s'", message));
}

TEST(a_report_keeps_its_warnings_after_its_profile_has_gone) {
    add_large_pipes();
    bind_pipe(":cut", warning_of("cut"));
    assert_rows("SELECT flat FROM pprof_top(:cut); SELECT count(*) FROM runs, pprof_top(path)",
                "1\n8");
    write_file("torn", warning_of("torn"));
    assert_rows("SELECT pprof_error('torn'); SELECT flat FROM pprof_top(:cut)", "NULL\n1");
    assert_rows("SELECT message FROM pprof_warnings", "torn\ncut");
    assert_rows("SELECT substr(pprof_error(:cut), length(:cut) + 3)", EMPTY);
}

TEST(a_diff_outlives_both_of_its_profiles) {
    add_large_pipes();
    assert_rows("SELECT sum(base_cum) FROM watched CROSS JOIN runs AS a CROSS JOIN runs AS b "
                "CROSS JOIN pprof_diff(a.path, b.path) USING (name) WHERE a.rowid % 2 AND b.rowid "
                "= a.rowid + 1",
                "240000");
}

TEST(a_report_without_its_profile_still_goes_stale) {
    assert_rows("SELECT pprof_config('cache_bytes', 500000)", "500000");
    write_file("large",
               joined(proto_of_stacks("a;b 0"), repeated(proto("2{1:[1 2] 2:[1]}"), 60000)));
    write_file("new", worth(100));
    for (int value = 1; value < 1000; value *= 20) {
        write_file("old", worth(value));
        assert_rows("SELECT flat, base_flat FROM pprof_diff('old', 'new')",
                    format("100|%d", value));
        assert_rows("SELECT flat FROM pprof_top('old')", format("%d", value));
        assert_rows("SELECT count(*) FROM pprof_samples('large')", "60001");
        assert_rows("SELECT value FROM pprof_samples('old')", format("%d", value));
    }
}

// A view is kept with its profile; so are 32 of them, and more while they are in use.
TEST(many_views_of_one_profile) {
    const char *values = "";
    for (int i = 0; i < 100; i++)
        values = format("%s %d", values, i);
    bind_blob(":p", proto(format("6:'' %s 2{2:[%s]}", repeated(PP_STR("1{}"), 100).at, values)));
    assert_rows("SELECT count(*) FROM pprof_sample_types(:p) AS t, "
                "pprof_samples(t.profile, t.position) AS s WHERE s.value = t.total",
                "100");
}

static void *write_to_fifo(void *contents) {
    const pp_str *bytes = contents;
    FILE *fifo = fopen("fifo", "wb");
    fwrite(bytes->at, 1, bytes->len, fifo);
    fclose(fifo);
    return NULL;
}

TEST(functions_share_a_named_fifo_within_a_statement) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    pp_str contents = proto_of_stacks("main 7");
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_to_fifo, &contents), 0);
    assert_rows(
        "SELECT pprof_error('fifo'), pprof_folded('fifo'), (SELECT flat FROM pprof_top('fifo'))",
        "NULL|main 7\n|7");
    assert_int_equal(pthread_join(writer, NULL), 0);
}

TEST(a_named_fifo_is_read_once_by_each_statement) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    assert_int_equal(symlink("fifo", "link"), 0);
    for (int value = 0; value < 4; value++) {
        // More than a pipe holds at once.
        pp_str contents = joined(worth(value), repeated(proto("100:0"), 50000));
        pthread_t writer;
        assert_int_equal(pthread_create(&writer, NULL, write_to_fifo, &contents), 0);
        bind_text(":p", value < 2 ? "fifo" : "link");
        assert_rows("SELECT value, name FROM pprof_samples(:p), pprof_functions(:p)",
                    format("%d|main", value));
        pthread_join(writer, NULL);
    }
}

TEST(a_changed_file_is_read_again) {
    const char *sql = "SELECT flat FROM pprof_top('p')";
    const struct timespec long_ago[] = {{1000, 0}, {1000, 0}};
    write_file("p", worth(1));
    assert_rows(sql, "1");
    write_file("p", worth(2)); // the same size, at another time
    assert_int_equal(utimensat(AT_FDCWD, "p", long_ago, 0), 0);
    assert_rows(sql, "2");
    write_file("new", worth(3)); // the same size and time, in another inode
    assert_int_equal(utimensat(AT_FDCWD, "new", long_ago, 0), 0);
    assert_int_equal(rename("new", "p"), 0);
    assert_rows(sql, "3");
    assert_int_equal(unlink("p"), 0);
    assert_error(sql, "p: no such file");
}

TEST(a_running_statement_keeps_its_version_of_a_file) {
    write_file("p", proto_of_stacks("a 1\nb 2"));
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(db,
                       "SELECT CASE sample_id WHEN 2 THEN "
                       "(SELECT flat FROM pprof_top(s.profile) WHERE name = s.leaf) END "
                       "FROM pprof_samples('p') AS s",
                       -1, &statement, NULL);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    write_file("p", proto_of_stacks("b 300"));
    assert_rows("SELECT flat FROM pprof_top('p')", "300");
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(statement, 0), 2);
    sqlite3_finalize(statement);
}

static void assert_too_large(pp_str profile, const char *sql, const char *what) {
    write_file("p", profile);
    assert_rows("SELECT pprof_config('max_bytes', 100000000)", "100000000");
    assert_rows(format("SELECT count(*) > 0 FROM (%s)", sql), "1");
    // What is cached from that query must not get round the lower limit.
    assert_rows("SELECT pprof_config('max_bytes', 100000)", "100000");
    assert_error(sql, format("p: too large: %s would take more than 100000 bytes; "
                             "raise the limit with pprof_config('max_bytes', N)",
                             what));
}

// One stack of a location that has `lines` inlined lines of a function with that name.
static pp_str deep_stack(size_t depth, size_t lines, const char *name) {
    return proto(format("1{} 2{1:[%s] 2:1} 4{1:1 %s} 5{1:1 2:$'%s'}",
                        repeated(PP_STR("1 "), depth).at, repeated(PP_STR("4{1:1}"), lines).at,
                        name));
}

TEST(max_bytes_bounds_each_stage) {
    const char *meta = "SELECT * FROM pprof_meta('p')";
    pp_str padded = joined(worth(1), repeated(proto("100:0"), 40000));
    assert_too_large(gzipped(padded), meta, "the decompressed input");
    assert_too_large(deep_stack(30000, 1, "f"), meta, "the decoded profile");
    assert_too_large(deep_stack(251, 100, "f"), "SELECT * FROM pprof_top('p')",
                     "the profile's frames");
    assert_rows("SELECT count(*) FROM pprof_lines('p')", "100");
    // The frames fit exactly, but a table of them does not.
    assert_too_large(deep_stack(250, 100, "f"), "SELECT * FROM pprof_frames('p')", "the report");
    assert_too_large(deep_stack(200, 1, repeated(PP_STR("n"), 1000).at),
                     "SELECT stack FROM pprof_samples('p')", "a value");
}

TEST(a_file_that_is_too_large_says_what_limit_would_do) {
    write_file("p", joined(worth(1), repeated(proto("100:0"), 40000)));
    size_t size = read_file("p").len;
    query(format("SELECT pprof_config('max_bytes', %zu)", size));
    assert_rows("SELECT pprof_error('p')", "NULL");
    query("SELECT pprof_config('max_bytes', 100000)");
    assert_rows("SELECT pprof_error('p')",
                format("p: too large: the input would take more than 100000 bytes; raise the limit "
                       "with pprof_config('max_bytes', N), to at least %zu",
                       size));
    assert_int_equal(truncate("p", 5000000000), 0);
    assert_rows("SELECT pprof_error('p')",
                "p: too large: the input has 5000000000 bytes, and must be "
                "under 4 GiB whatever max_bytes is");
}

TEST(max_bytes_bounds_blobs_and_endless_files) {
    assert_rows("SELECT pprof_config('max_bytes', 5000)", "5000");
    const char *message = "too large: the input would take more than 5000 bytes; "
                          "raise the limit with pprof_config('max_bytes', N)";
    assert_rows("SELECT pprof_error(zeroblob(5001))", format("BLOB of 5001 bytes: %s", message));
    assert_rows("SELECT pprof_error('/dev/zero')", format("/dev/zero: %s", message));
    assert_rows("SELECT pprof_config('max_bytes', 10)", "10");
    assert_rows("SELECT pprof_error(zeroblob(11))",
                "BLOB of 11 bytes: too large: the input would take more than 10 bytes; "
                "raise the limit with pprof_config('max_bytes', N)");
}

TEST(contents_that_are_passed_as_text_get_a_hint) {
    const char *text = repeated(PP_STR("main;work 1 "), 30).at;
    bind_text(":text", text);
    assert_error(
        "SELECT * FROM pprof_top(:text)",
        format("%s: file name too long; pass a profile's contents as a BLOB, not as TEXT", text));
}

// The statement starts from a report whose profile has left the cache, and then needs that profile.
TEST(a_statement_fails_rather_than_mix_a_report_with_a_newer_file) {
    assert_rows("SELECT pprof_config('cache_bytes', 500000)", "500000");
    write_file("p", joined(proto_of_stacks("a;b 0"), repeated(proto("2{1:[1 2] 2:[1]}"), 60000)));
    write_file("other", worth(1));
    assert_rows("SELECT name FROM pprof_top('p')", "a\nb");
    assert_rows("SELECT flat FROM pprof_top('other')", "1");
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(db,
                       "SELECT CASE name WHEN 'b' THEN (SELECT count(*) FROM "
                       "pprof_samples(t.profile)) END FROM pprof_top('p') AS t",
                       -1, &statement, NULL);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    write_file("p", worth(5));
    assert_int_equal(sqlite3_step(statement), SQLITE_ERROR);
    assert_int_equal(sqlite3_finalize(statement), SQLITE_ERROR);
    assert_string_equal(sqlite3_errmsg(db),
                        "p: the file changed while the statement was reading it");
    assert_rows("SELECT flat FROM pprof_top('p')", "5");
}

TEST(two_tables_of_a_join_may_go_through_sources_again) {
    write_file("p1", worth(1));
    write_file("p2", worth(10));
    assert_rows("SELECT count(*), sum(a.flat * b.flat) FROM pprof_files('p?') AS x "
                "CROSS JOIN pprof_files('p?') AS y CROSS JOIN pprof_top(y.path) AS a "
                "CROSS JOIN pprof_files('p?') AS z CROSS JOIN pprof_top(z.path) AS b",
                "8|242");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(content_decides_and_not_the_name),
        SQL_TEST(a_tilde_is_the_home_folder),
        SQL_TEST(a_path_that_cannot_be_read),
        SQL_TEST(a_blob_is_the_bytes_of_a_file),
        SQL_TEST(a_message_names_a_list_by_its_start),
        SQL_TEST(null_has_no_rows_and_a_number_is_an_error),
        SQL_TEST(a_named_table_fixes_its_arguments),
        SQL_TEST(a_named_table_takes_only_literals),
        SQL_TEST(a_second_query_does_not_decode),
        SQL_TEST(an_empty_cache_keeps_the_last_profile),
        SQL_TEST(a_statement_decodes_each_profile_once_even_with_no_cache),
        SQL_TEST(a_report_outlives_its_profile),
        SQL_TEST(a_repeated_call_needs_no_profile),
        SQL_TEST(a_report_of_many_rows_takes_its_names_along),
        SQL_TEST(a_report_keeps_its_warnings_after_its_profile_has_gone),
        SQL_TEST(a_diff_outlives_both_of_its_profiles),
        SQL_TEST(a_report_without_its_profile_still_goes_stale),
        SQL_TEST(many_views_of_one_profile),
        SQL_TEST(functions_share_a_named_fifo_within_a_statement),
        SQL_TEST(a_named_fifo_is_read_once_by_each_statement),
        SQL_TEST(a_changed_file_is_read_again),
        SQL_TEST(a_running_statement_keeps_its_version_of_a_file),
        SQL_TEST(max_bytes_bounds_each_stage),
        SQL_TEST(a_file_that_is_too_large_says_what_limit_would_do),
        SQL_TEST(max_bytes_bounds_blobs_and_endless_files),
        SQL_TEST(contents_that_are_passed_as_text_get_a_hint),
        SQL_TEST(a_statement_fails_rather_than_mix_a_report_with_a_newer_file),
        SQL_TEST(two_tables_of_a_join_may_go_through_sources_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
