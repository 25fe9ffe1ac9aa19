// pprof_symbolize on ELF files. The expected frames are llvm-symbolizer's.
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/addresses.h"

#define LLD_ID "ccb4784106805419"
#define SPLIT_ID "89b7a6373ef5c6e2db94699ae1e1a5cd6f9f7cf6"
#define HERE "'path=testdata/symbols'"
#define ADVICE                                                                                     \
    "; give the folder of the build that was profiled with pprof_symbolize(source, 'path=FOLDER')"

// An address in tax(), which is inlined into price_item(), of libprice-lld.so.
static mapped lld(const char *file, const char *build_id) {
    return (mapped){file, build_id, 0x7000000, 0, {0x747}};
}

TEST(wrong_options_are_errors) {
    pp_str profile = profile_of(lld("lib.so", NULL));
    assert_string_equal(symbolized(profile, "'path'"),
                        "error: addresses.pb: no option 'path'; there are 'binary=FILE', "
                        "'path=FOLDER' and 'demangle=STYLE'");
    assert_string_equal(symbolized(profile, "'style=full'"),
                        "error: addresses.pb: no option 'style=full'; there are 'binary=FILE', "
                        "'path=FOLDER' and 'demangle=STYLE'");
    assert_non_null(strstr(symbolized(profile, "'demangle=x'"), "no demangling style 'x'"));
    assert_non_null(strstr(symbolized(profile, "NULL"), "each option must be text"));
    assert_rows("SELECT pprof_symbolize(NULL)", "NULL");
}

TEST(it_is_an_error_in_the_sandbox) {
    bind_blob(":p", profile_of(lld("testdata/symbols/libprice-lld.so", NULL)));
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
    const char *outcome = query("SELECT pprof_symbolize(:p)");
    assert_non_null(strstr(outcome, "error: pprof_symbolize: "));
    assert_non_null(strstr(outcome, "sandbox"));
}

TEST(the_readers_warnings_are_kept) {
    bind_blob(":p", PP_STR("app 7 1.000000: 5 cycles:\n\t1010 main (/bin/app)\n\napp 7 2.0"));
    assert_rows("SELECT value FROM pprof_meta(pprof_symbolize(:p)) WHERE key = 'warning'",
                "line 4 has no line end, so the text was cut off; the sample that it is in was "
                "dropped");
}

TEST(a_mapping_with_files_or_lines_is_left_alone) {
    for (int field = 8; field <= 9; field++) // has_filenames and has_line_numbers
        assert_string_equal(symbolized(proto(format("1{1:$'samples' 2:$'count'} 2{1:[1] 2:[1]}"
                                                    "3{1:1 5:$'gone' %d:1} 4{1:1 2:1 3:1}",
                                                    field)),
                                       ""),
                            "[gone]");
}

TEST(what_has_names_or_is_no_file_is_left_alone) {
    assert_rows("SELECT pprof_folded(pprof_symbolize(p)) = pprof_folded(p) "
                "FROM (SELECT 'testdata/go-cpu.pb.gz' AS p)",
                "1");
    assert_string_equal(symbolized(profile_of(lld("[vdso]", NULL), lld("//anon", NULL),
                                              lld("/dev/zero", NULL), lld("/memfd:x", NULL)),
                                   ""),
                        "[[vdso]] [anon] [zero] [memfd:x]");
    const char *no_path = format("%s/long", repeated(PP_STR("/x"), 2048).at);
    assert_string_equal(symbolized(profile_of(lld("linux-vdso.so.1", NULL), lld("/x/[heap]", NULL),
                                              lld(no_path, NULL)),
                                   ""),
                        "[linux-vdso.so.1] [[heap]] [long]");
}

#ifdef PP_WITH_DW

// In price_item() and tax(), and in the static discount(), of the stripped libprice-split.so.
static pp_str split(void) {
    write_file("lib.so", symbols_file("libprice-split.so"));
    return profile_of({"lib.so", SPLIT_ID, 0x7000000, 0x1000, {0x197, 0x137}});
}

#define DEBUG_PATH "d/.build-id/89/b7a6373ef5c6e2db94699ae1e1a5cd6f9f7cf6.debug"

TEST(a_recording_gets_the_names_that_pprof_gives_it) {
    assert_rows(
        "SELECT name, flat FROM pprof_top(pprof_symbolize('testdata/symbols/c-lld.pb.gz', " HERE
        "), 'samples') WHERE flat > 0",
        "mix|63\nprice_item|30\ndiscount|27\ntax|21");
}

TEST(lines_are_innermost_first_with_their_places) {
    bind_blob(":p", profile_of(lld("/gone/libprice-lld.so", LLD_ID)));
    assert_rows("SELECT name, system_name, filename, start_line, line, column_number "
                "FROM pprof_lines(pprof_symbolize(:p, " HERE ")) l "
                "JOIN pprof_functions(l.profile) USING (function_id) ORDER BY position",
                "tax|tax|/src/price.c|4|5|22\nprice_item|price_item|/src/price.c|8|10|9");
    assert_rows("SELECT has_functions, has_filenames, has_line_numbers, has_inline_frames "
                "FROM pprof_mappings(pprof_symbolize(:p, " HERE "))",
                "1|1|1|1");
}

TEST(a_binary_is_found_in_each_of_its_places) {
    static const char *const places[] = {"d/ccb4784106805419/lib.so", "d/lib.so", "d/gone/lib.so",
                                         "d/.build-id/cc/b4784106805419/elf", "gone/lib.so"};
    for (size_t i = 0; i < PP_COUNT(places); i++) {
        install(places[i], symbols_file("libprice-lld.so"));
        assert_string_equal(
            symbolized(profile_of(lld("gone/lib.so", LLD_ID)), "'path=x', 'path=d'"),
            "price_item;tax");
        unlink(places[i]);
    }
}

TEST(a_recording_outlives_a_rebuild_in_perfs_cache) {
    static const char *const places[] = {"cc/b4784106805419", // as an older perf has it
                                         "cc/b4784106805419/elf"};
    write_file("lib.so", symbols_file("libprice-split.so"));
    for (size_t i = 0; i < PP_COUNT(places); i++) {
        install_in_cache(places[i], symbols_file("libprice-lld.so"));
        assert_string_equal(symbolized(profile_of(lld("lib.so", LLD_ID)), ""), "price_item;tax");
        unlink(format(".debug/.build-id/%s", places[i]));
    }
    assert_string_equal(symbolized(profile_of(lld("gone.so", LLD_ID)), ""),
                        "[gone.so]\nsymbols of gone.so: not found" ADVICE);
    install_in_cache("89/b7a6373ef5c6e2db94699ae1e1a5cd6f9f7cf6/debug",
                     symbols_file("libprice-split.dbg"));
    assert_string_equal(symbolized(split(), ""), "price_item;tax discount");
}

TEST(the_users_files_name_what_an_earlier_try_could_not) {
    install(DEBUG_PATH, symbols_file("libprice-split.dbg"));
    bind_blob(":p", split());
    const char *again = "SELECT group_concat(stack, ' ') FROM pprof_samples(pprof_symbolize("
                        "pprof_symbolize(:p), 'path=d'))";
    assert_rows(again, "price_item discount");
    // The addresses in this text are offsets in the file, which are not those of its symbols.
    write_file("d/lld.so", symbols_file("libprice-lld.so"));
    bind_blob(":p", PP_STR("app 7 1.000000: 5 cycles:\n\t1747 [unknown] (/lib/lld.so)\n\n"));
    assert_rows(again, "[lld.so]");
}

TEST(a_name_much_like_a_device_or_a_jit_map_is_a_binary) {
    static const char *const paths[] = {"/dev/shm/lib.so", "/tmp/perf-1.so", "/tmp/perf-x.map"};
    for (size_t i = 0; i < PP_COUNT(paths); i++) {
        install(format("d%s", paths[i]), symbols_file("libprice-lld.so"));
        assert_string_equal(symbolized(profile_of(lld(paths[i], LLD_ID)), "'path=d'"),
                            "price_item;tax");
    }
}

TEST(the_main_binary_can_be_given) {
    const char *option = "'binary=testdata/symbols/libprice-lld.so'";
    assert_string_equal(symbolized(profile_of(lld("", NULL), lld("[vdso]", NULL)), option),
                        "price_item;tax [[vdso]]");
    pp_str unmapped = proto("1{1:$'samples' 2:$'count'} 2{1:[1] 2:[1]} 4{1:1 3:5959}"); // 0x1747
    assert_string_equal(symbolized(unmapped, option), "price_item;tax");
    assert_non_null(strstr(symbolized(profile_of(lld("app", "00")), option), "another build"));
}

TEST(another_build_is_never_used) {
    install("d/lib.so", symbols_file("libprice-split.so"));
    pp_str profile = profile_of(lld("lib.so", LLD_ID));
    assert_string_equal(
        symbolized(profile, "'path=d'"),
        "[lib.so]\nsymbols of lib.so: d/lib.so: another build (its build id is " SPLIT_ID
        ", not " LLD_ID ")" ADVICE);
    write_file("lib.so", symbols_file("libprice-lld.so"));
    assert_string_equal(symbolized(profile, "'path=d'"), "price_item;tax");
    assert_string_equal(
        symbolized(profile_of(lld("lib.so", "CCB4784106805419000000000000000000000000")), ""),
        "price_item;tax");
    assert_non_null(strstr(symbolized(profile_of(lld("lib.so", "ccb47841")), ""), "another build"));
}

TEST(a_file_that_will_not_do_is_a_warning) {
    pp_str profile = profile_of(lld("lib.so", NULL));
    assert_string_equal(symbolized(profile, ""), "[lib.so]\nsymbols of lib.so: not found" ADVICE);
    assert_int_equal(mkfifo("lib.so", 0600), 0);
    assert_string_equal(symbolized(profile, ""),
                        "[lib.so]\nsymbols of lib.so: lib.so: not a regular file" ADVICE);
    unlink("lib.so");
    write_file("lib.so", repeated(PP_STR("secret\n"), 20));
    assert_string_equal(symbolized(profile, ""),
                        "[lib.so]\nsymbols of lib.so: lib.so: not an ELF file" ADVICE);
    write_file("lib.so", symbols_file("libprice-split.dbg"));
    assert_string_equal(
        symbolized(profile, ""),
        "[lib.so]\nsymbols of lib.so: lib.so: none of the addresses is in its code");
}

TEST(a_second_try_takes_the_warning_back) {
    bind_blob(":p", profile_of(lld("/gone/libprice-lld.so", LLD_ID)));
    assert_rows("SELECT count(*) FROM pprof_meta(pprof_symbolize(:p)) WHERE key = 'warning';"
                "SELECT count(*) FROM pprof_meta(pprof_symbolize(pprof_symbolize(:p), " HERE ")) "
                "WHERE key = 'warning'",
                "1\n0");
}

TEST(a_stripped_binary_names_only_what_it_exports) {
    assert_string_equal(symbolized(split(), ""), "price_item [lib.so]");
}

TEST(a_debug_file_is_found_by_build_id) {
    install(DEBUG_PATH, symbols_file("libprice-split.dbg"));
    assert_string_equal(symbolized(split(), "'path=d'"), "price_item;tax discount");
    install(DEBUG_PATH, symbols_file("shop-split.dbg"));
    assert_non_null(strstr(symbolized(split(), "'path=d'"),
                           "price_item [lib.so]\nsymbols of lib.so are incomplete: " DEBUG_PATH
                           ": another build"));
}

TEST(a_debug_file_is_found_by_its_link) {
    install("bin/shop", symbols_file("shop-split"));
    pp_str profile = profile_of({"bin/shop", NULL, 0x7000000, 0x1000, {0x1bf}});
    assert_string_equal(symbolized(profile, ""), "[shop]");
    static const char *const places[] = {"bin/shop-split.dbg", "bin/.debug/shop-split.dbg",
                                         "d/shop-split.dbg"};
    for (size_t i = 0; i < PP_COUNT(places); i++) {
        install(places[i], symbols_file("shop-split.dbg"));
        assert_string_equal(symbolized(profile, "'path=d'"), "hash_order;mix;rotate");
        unlink(places[i]);
    }
}

TEST(one_file_is_not_read_under_any_number_of_names) {
    write_file("lib.so", symbols_file("libprice-lld.so"));
    mapped aliases[17];
    for (size_t i = 0; i < PP_COUNT(aliases); i++)
        aliases[i] = lld(format("%slib.so", repeated(PP_STR("./"), i).at), NULL);
    const char *outcome = symbolized(addresses_of(aliases, PP_COUNT(aliases)), "");
    assert_non_null(strstr(outcome, "price_item;tax [lib.so]\n"));
    assert_non_null(strstr(outcome, "more than 16 names for this file"));
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread is running
TEST(no_debuginfod_server_is_asked) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(listener, 8), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    setenv("DEBUGINFOD_URLS", format("http://127.0.0.1:%d", ntohs(address.sin_port)), 1);
    setenv("DEBUGINFOD_TIMEOUT", "1", 1);

    assert_string_equal(symbolized(split(), ""), "price_item [lib.so]");
    assert_non_null(strstr(symbolized(profile_of(lld("gone.so", LLD_ID)), ""), "not found"));
    struct pollfd waiting = {.fd = listener, .events = POLLIN};
    assert_int_equal(poll(&waiting, 1, 0), 0);

    int caller = socket(AF_INET, SOCK_STREAM, 0); // the listener would have noticed
    assert_int_equal(connect(caller, (struct sockaddr *)&address, size), 0);
    assert_int_equal(poll(&waiting, 1, 10000), 1);
    unsetenv("DEBUGINFOD_URLS");
    close(caller);
    close(listener);
}
// NOLINTEND(concurrency-mt-unsafe)

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(wrong_options_are_errors),
        SQL_TEST(it_is_an_error_in_the_sandbox),
        SQL_TEST(the_readers_warnings_are_kept),
        SQL_TEST(a_mapping_with_files_or_lines_is_left_alone),
        SQL_TEST(what_has_names_or_is_no_file_is_left_alone),
#ifdef PP_WITH_DW
        SQL_TEST(a_recording_gets_the_names_that_pprof_gives_it),
        SQL_TEST(lines_are_innermost_first_with_their_places),
        SQL_TEST(a_binary_is_found_in_each_of_its_places),
        SQL_TEST(a_recording_outlives_a_rebuild_in_perfs_cache),
        SQL_TEST(the_users_files_name_what_an_earlier_try_could_not),
        SQL_TEST(a_name_much_like_a_device_or_a_jit_map_is_a_binary),
        SQL_TEST(the_main_binary_can_be_given),
        SQL_TEST(another_build_is_never_used),
        SQL_TEST(a_file_that_will_not_do_is_a_warning),
        SQL_TEST(a_second_try_takes_the_warning_back),
        SQL_TEST(a_stripped_binary_names_only_what_it_exports),
        SQL_TEST(a_debug_file_is_found_by_build_id),
        SQL_TEST(a_debug_file_is_found_by_its_link),
        SQL_TEST(one_file_is_not_read_under_any_number_of_names),
        SQL_TEST(no_debuginfod_server_is_asked),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
