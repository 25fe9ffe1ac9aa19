// What pprof_folded() and pprof_rprof() write is read back whole, whatever the names.
#include "support/stacks.h"

// Names, and pieces of names, that a reader could take for syntax or for another format.
static const char *const traps[] = {
    // clang-format off
    "f", " ", "\t", "#", "# cell 3", "//", "// note", "#<Class:A>#b", "worker 1", "7", " 2.5", "-1e3",
    "\xef\xbb\xbf", "\"", "\" \"", "1#2 ", ":1:2:3:4:", "#File 1: ", "<top level>", "error code:",
    "sample.interval=1", "memory profiling: sample.interval=5", "sample.interval=",
    "goroutine profile: total", "goroutine 1 [running]:", "heap profile: 1: 2 [3: 4] @ heap/8",
    "heap_v2/524288", "--- mutex:", "--- contentionz 1 ---", "--- threadz 1 ---", "go 1.22 trace",
    "# callgrind format", "events: Ir", "app 12 [000] 1.000000: 1 cycles:", "PERFILE2", "FLR",
    "{\"nodes\": [], \"startTime\":", "[{\"ph\":", "{\"program\": \"a\", \"profile\":", "<html>",
    "\tFri Jan 1 00:00 2021 Time and Allocation Profiling Report  (Final)", "\177ELF", "PK\3\4",
    "\1ZPM", "\4\"M\30", "P*M\30", "\2!L\30", "BZh91AY&SY",
    // clang-format on
};

static const char *random_name(uint64_t *seed) {
    const char *name = traps[random_below(seed, PP_COUNT(traps))];
    return random_below(seed, 3) ? name
                                 : format("%s%s", name, traps[random_below(seed, PP_COUNT(traps))]);
}

// In the notation of proto().
static const char *escaped(const char *name) {
    pp_buffer out = pp_buffer_in(test_pool());
    for (; *name; name++)
        pp_put_format(&out, "\\x%02x", (uint8_t)*name);
    return pp_copy(test_pool(), pp_contents(&out)).at;
}

// Binds :p to a profile with these stacks of three functions, each in a file named like itself.
static void bind_profile(const char *const names[3], const char *samples) {
    const char *notation = format("1{1:$'samples' 2:$'count'} %s", samples);
    for (int i = 1; i <= 3; i++)
        notation = format("%s 4{1:%d 4{1:%d 2:9}} 5{1:%d 2:$'%s' 4:$'%s'}", notation, i, i, i,
                          escaped(names[i - 1]), escaped(names[i - 1]));
    bind_blob(":p", proto(notation));
}

// The sum of each stack, after `name` has been applied to its frames.
static const char *sums(const char *source, const char *name) {
    return query(format("SELECT s.stack, sum(value) FROM (SELECT sample_id, group_concat(hex(%s)) "
                        "AS stack FROM pprof_frames(%s) GROUP BY sample_id) s "
                        "JOIN pprof_samples(%s) USING (sample_id) GROUP BY 1 ORDER BY 1",
                        name, source, source));
}

static void assert_reads_back(void) {
    const char *expected = sums(":p", "name");
    assert_true(expected[0] && !strstr(expected, "error"));
    assert_string_equal(sums("CAST(pprof_folded(:p) AS BLOB)", "name"), expected);
    const char *as_in_r = "replace(replace(replace(name, ' ', '_'), char(9), '_'), '\"', '''')";
    assert_string_equal(sums("CAST(pprof_rprof(:p) AS BLOB)", as_in_r), sums(":p", as_in_r));
}

TEST(any_name_reads_back_alone_as_a_root_and_as_a_leaf) {
    const char *samples[] = {"2{1:[1] 2:[1]}", "2{1:[1] 2:[404]}", "2{1:[2 1] 2:[3]}",
                             "2{1:[1 2] 2:[3]}"};
    for (size_t i = 0; i < PP_COUNT(traps); i++) {
        for (size_t j = 0; j < PP_COUNT(samples); j++) {
            bind_profile((const char *[]){traps[i], "g", "h"}, samples[j]);
            assert_reads_back();
        }
    }
}

TEST(random_profiles_read_back) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        const char *names[3];
        for (size_t i = 0; i < PP_COUNT(names); i++)
            names[i] = random_name(&seed);
        const char *samples = "";
        for (uint64_t count = random_below(&seed, 3) + 1; count > 0; count--) {
            const char *stack = "";
            for (uint64_t depth = random_below(&seed, 3) + 1; depth > 0; depth--)
                stack = format("%s %d", stack, (int)random_below(&seed, 3) + 1);
            samples = format("%s 2{1:[%s] 2:[%d]}", samples, stack + 1, (int)count);
        }
        bind_profile(names, samples);
        assert_reads_back();
    }
}

static const char *folded(const char *text) {
    bind_blob(":p", pp_cstr(text));
    return query("SELECT pprof_folded(:p)");
}

TEST(an_empty_frame_is_written_only_where_it_is_needed) {
    assert_string_equal(folded(";# cell 3;load 5\n#<A>#b 3\n"), ";# cell 3;load 5\n#<A>#b 3\n");
    assert_string_equal(folded("worker 1; 5\nworker 2 6\n"), "; 0\nworker 1 5\nworker 2 6\n");
    assert_string_equal(folded("worker 1; 5\nmain 6\n"), "main 6\nworker 1 5\n");
}

TEST(fractional_counts_are_written_as_they_were_read) {
    assert_string_equal(folded("a 40\nb 2.5\nc -0.0001\n"), "a 40\nb 2.5\nc -0.0001\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(any_name_reads_back_alone_as_a_root_and_as_a_leaf),
        SQL_TEST(random_profiles_read_back),
        SQL_TEST(an_empty_frame_is_written_only_where_it_is_needed),
        SQL_TEST(fractional_counts_are_written_as_they_were_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
