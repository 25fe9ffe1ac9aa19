// Failed allocations in every table, function and format.
#include "hardening/faults/failing.h"

#define FIELDS "'testdata/small/fields.pb'"

TEST(each_table) {
    static const char *const tables[] = {"sample_types", "samples", "locations", "functions",
                                         "meta",         "lines",   "mappings",  "labels",
                                         "frames",       "top",     "edges",     "tree"};
    for (size_t i = 0; i < PP_COUNT(tables); i++)
        survives(format("SELECT *, profile FROM pprof_%s(" FIELDS ")", tables[i]));
    survives("SELECT * FROM pprof_top(?1, 'samples', 'lines')");
    survives("SELECT * FROM pprof_diff(?1, pprof_select(?1, '[1, 2]'), 0, 'files')");
    survives("SELECT * FROM pprof_files('testdata/small/[fR]*[bd]')");
}

TEST(each_function) {
    survives("SELECT pprof_version(), pprof_humanize('1250', 'ms'), pprof_package('a/b.c'), "
             "pprof_package(1.5), pprof_config('cache_bytes', '0')");
    survives("SELECT pprof_error(?1), pprof_error('missing'), pprof_error(x'0a05')");
    survives("SELECT pprof_encode(?1)");
    survives("SELECT pprof_folded(?1, 'samples')");
    survives("SELECT pprof_rprof(?1)");
    survives("SELECT pprof_flamegraph(?1)");
    survives("SELECT pprof_flamegraph(pprof_select(?1, '[1, 2]'), 0, " FIELDS ")");
    survives("SELECT pprof_build(stack, value, 'cpu', unit) FROM pprof_samples(?1)");
    survives("SELECT pprof_merge(?1, column1) FROM (VALUES (1), ('-2'), (0.3))");
    write_file("other.pb", proto("1{1:$'cpu' 2:$'nanoseconds'} 2{2:[0]} "
                                 "2{2:[1] 3{1:$'bytes' 3:1} 3{1:$'cpu' 3:2}}"));
    survives("SELECT pprof_merge(column1) FROM (VALUES (?1), ('other.pb'))");
}

// So nothing that is registered can be left out.
TEST(each_example_of_pprof_help) {
    write_file("cpu.pb.gz", read_file("testdata/small/fields.pb.gz"));
    pp_str examples = query_bytes("SELECT group_concat(example, char(1)) FROM pprof_help");
    assert_true(examples.len > 0);
    while (examples.len > 0) {
        const char *example = pp_copy(test_pool(), pp_split(&examples, 1)).at;
        survives(format("SELECT 1; %s", example));
    }
}

TEST(each_filter) {
    survives(
        "SELECT pprof_filter(?1, 'focus=(?i)MAIN\\b', 'ignore=^[x-z]{2,3}$', 'hide=\\d|http')");
    survives("SELECT pprof_filter(?1, 'show=a', 'show_from=main', 'prune_from=add', 'noinlines')");
    survives("SELECT pprof_filter(?1, 'tagfocus=route=cart', 'tagignore=bytes=^1')");
    survives(
        "SELECT pprof_filter(?1, 'all_frames', 'name_frames', 'tagroot=route', 'tagleaf=bytes', "
        "'sample_index=samples')");
}

static void reading_survives(const char *path) {
    survives_running(format("SELECT pprof_filter(profile, 'all_frames'), value "
                            "FROM pprof_meta('%s') WHERE key IN ('format', 'warning')",
                            path));
}

TEST(each_format) {
    static const char *const recordings[] = {
        "folded/change.folded",     "folded/seconds.folded",  "rprof/lines.out",
        "rprof/memory.out",         "ghc/exact.prof",         "ghc/percent.prof",
        "mono/calls-alloc.mprof",   "mono/stat-chains.mprof", "ark/a64-single.aspt",
        "ark/c32-missing-abc.aspt",
    };
    for (const char **path = small_profiles(); *path; path++)
        reading_survives(*path);
    for (size_t i = 0; i < PP_COUNT(recordings); i++)
        reading_survives(format("testdata/%s", recordings[i]));
    write_file("twice.gz", gzipped(joined(gzipped(repeated(PP_STR("a;b 1\n"), 5000)),
                                          gzipped(PP_STR("c 2\n")))));
    survives_running("SELECT pprof_folded('twice.gz')");
#ifdef PP_WITH_ZSTD
    // A frame that does not state its size makes the library allocate a window.
    survives_running("SELECT pprof_folded(x'28b52ffd00002100006620310a')");
#endif
}

// The comment does not compress, so the file is large enough to be read in pieces.
TEST(a_file_in_pieces) {
    pp_buffer text = pp_buffer_in(test_pool());
    pp_put(&text, read_file("testdata/small/heaptrack.txt"));
    pp_put_char(&text, '#');
    for (uint64_t seed = 1; text.len < 200000;)
        pp_put_char(&text, (char)('0' + random_below(&seed, 64)));
    write_file("pieces.gz", gzipped(pp_contents(&text)));
    survives_running("SELECT pprof_folded('pieces.gz')");
}

TEST(globs) {
    for (int i = 0; i < 3; i++)
        write_file(format("%d.pb", i), read_file("testdata/small/fields.pb"));
    for (int threads = 1; threads <= 3; threads += 2)
        survives_running(
            format("SELECT pprof_config('threads', %d); SELECT pprof_folded('*.pb')", threads));
    survives_running("SELECT pprof_folded('testdata/a*/a64*.aspt')");
}

TEST(threads_within_one_profile) {
    pp_str samples =
        repeated(proto(format("2{1:[%s] 2:[1 1]}", repeated(PP_STR("1 "), 500).at)), 270);
    write_file("large.pb", joined(read_file("testdata/small/fields.pb"), samples));
    survives_running("SELECT pprof_config('threads', 3); SELECT * FROM pprof_top('large.pb')");
}

TEST(named_tables) {
    survives("CREATE VIRTUAL TABLE IF NOT EXISTS temp.hot USING pprof_top(" FIELDS ", 0, 'lines');"
             "SELECT * FROM hot");
}

TEST(lookups) {
    survives("SELECT f.name, s.value FROM pprof_samples(?1) AS s "
             "LEFT JOIN pprof_locations(s.profile) AS l ON l.location_id = s.leaf_location_id "
             "LEFT JOIN pprof_functions(s.profile) AS f USING (function_id)");
    survives("SELECT (SELECT cum FROM pprof_top(" FIELDS ") AS t WHERE t.name = f.name) "
             "FROM pprof_functions(" FIELDS ") AS f");
    survives("SELECT name FROM pprof_frames(?1) WHERE sample_id IN ('1', 2.0)");
    survives("SELECT * FROM pprof_lines(?1) WHERE location_id = '2'");
    survives("SELECT * FROM pprof_labels(?1) WHERE sample_id = 2");
}

TEST(errors) {
    still_refuses("SELECT * FROM pprof_top('testdata/README.md')");
    still_refuses("SELECT * FROM pprof_top(?1, 'alloc')");
    still_refuses("SELECT * FROM pprof_top");
    still_refuses("SELECT pprof_filter(?1, 'tagroot=tenant')");
    still_refuses("SELECT pprof_filter(?1, 'focus=(')");
    still_refuses("SELECT pprof_merge(column1) FROM (VALUES (?1), ('testdata/ghc/exact.prof'))");
}

TEST(loading) {
    long successes = 0;
    while (try_loading(successes))
        successes++;
    assert_true(successes > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_table),
        SQL_TEST(each_function),
        SQL_TEST(each_example_of_pprof_help),
        SQL_TEST(each_filter),
        SQL_TEST(each_format),
        SQL_TEST(a_file_in_pieces),
        SQL_TEST(globs),
        SQL_TEST(threads_within_one_profile),
        SQL_TEST(named_tables),
        SQL_TEST(lookups),
        SQL_TEST(errors),
        SQL_TEST(loading),
    };
    return cmocka_run_group_tests(tests, failing_setup, NULL);
}
