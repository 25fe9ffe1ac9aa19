// The libraries that are loaded at run time, on pretended systems that lack them.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): RTLD_NEXT
#include <dlfcn.h>

#include "support/addresses.h"
#include "symbols/cxx_runtime.h"

static struct {
    const char *name, *stand_in;
    size_t requests;
} replaced;

// This takes the place of the C library's, for the extension too.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) void *dlopen(const char *name, int flags) {
    void *(*real)(const char *, int);
    *(void **)&real = dlsym(RTLD_NEXT, "dlopen");
    bool is_replaced = replaced.name && strstr(name ? name : "the program", replaced.name);
    replaced.requests += is_replaced;
    return real(is_replaced ? replaced.stand_in : name, flags);
}

// Libraries with `name` in theirs are then absent, or are the other one.
static void replace(const char *name, const char *stand_in) {
    replaced.name = name;
    replaced.stand_in = stand_in ? stand_in : "/no/such/library";
    replaced.requests = 0;
}

static const char *warnings_of(const char *path) {
    return query(format("SELECT value FROM pprof_meta('%s') WHERE key = 'warning'", path));
}

#if IS_BUILT_WITH_DW
#define OBSTACLE                                                                                   \
    "naming and unwinding native code takes elfutils, whose libdw.so.1 cannot be loaded; install " \
    "the package libdw1 (Debian, Ubuntu), elfutils-libs (Fedora) or so:libdw.so.1 (Alpine)"
#else
#define OBSTACLE                                                                                   \
    "this build has no libdw, which naming and unwinding native code takes; on the Linux machine " \
    "that recorded it, run `sqlite-pprof sql \"SELECT pprof_encode('FILE')\" -o named.pb.gz`, or " \
    "for perf.data `perf script > named.txt`, and read that file"
#endif

TEST(without_elfutils_a_profile_gets_one_warning_and_one_try) {
    replace("libdw", NULL);
    assert_string_equal(warnings_of("testdata/perf/fp.data"),
                        "symbols of binaries are missing, because " OBSTACLE);
    assert_int_equal(replaced.requests, IS_BUILT_WITH_DW);
    assert_rows("SELECT name, cum FROM pprof_top('testdata/perf/fp.data', 'samples') LIMIT 1",
                "[orders]|33");
}

TEST(one_warning_is_also_all_for_a_profile_that_needs_unwinding) {
    replace("libdw", NULL);
    assert_string_equal(warnings_of("testdata/perf/dwarf.data"),
                        "the callers in user code are missing, because " OBSTACLE);
    assert_rows("SELECT json_array_length(locations), count(*) "
                "FROM pprof_samples('testdata/perf/dwarf.data') GROUP BY 1",
                "1|35");
}

TEST(to_ask_for_names_without_elfutils_is_an_error_unless_no_binary_is_needed) {
    replace("libdw", NULL);
    assert_string_equal(symbolized(profile_of({"lib.so", NULL, 0x7000, 0, {0x100}}), ""),
                        "error: addresses.pb: " OBSTACLE);
    write_file("perf-99999999.map", PP_STR("7100 10 f\n"));
    assert_string_equal(symbolized(profile_of({"/tmp/perf-99999999.map", NULL, 0x7000, 0, {0x100}},
                                              {"[vdso]", NULL, 0x9000, 0, {0x100}}),
                                   "'path=.'"),
                        "f [[vdso]]");
}

TEST(elfutils_is_not_loaded_until_it_is_needed_nor_ever_in_the_sandbox) {
    replace("libdw", NULL);
    assert_rows("SELECT count(*) > 0 FROM pprof_top('testdata/go-cpu.pb.gz')", "1");
    bind_blob(":p", read_file("testdata/perf/dwarf.data"));
    assert_rows("SELECT pprof_config('sandbox', 1); SELECT count(*) FROM pprof_samples(:p)",
                "1\n35");
    assert_int_equal(replaced.requests, 0);
}

TEST(rust_is_demangled_without_any_library_and_cxx_with_either) {
    replace("c++", NULL);
    assert_rows("SELECT pprof_demangle('_RNvC1a1b'), pprof_demangle('_ZN1a1b17h0123456789abcdefE')",
                "a::b|a::b");
    assert_int_equal(replaced.requests, 0);
    pp_buffer out = pp_buffer_in(test_pool());
    assert_false(pp_demangle_by_runtime(&out, (char[]){"_Z1fv"}, true));
#ifdef PP_WITH_IBERTY
    assert_rows("SELECT pprof_demangle('_Z1fv')", "f");
#else
    assert_rows("SELECT pprof_demangle('_Z1fv')", "_Z1fv");
#endif
}

#ifdef PP_WITH_DW

TEST(an_elfutils_that_lacks_a_function_is_not_used) {
    replace("libdw", "libelf.so.1");
    assert_string_equal(warnings_of("testdata/perf/fp.data"),
                        "symbols of binaries are missing, because naming and unwinding native code "
                        "takes elfutils, and this system's is too old; install version 0.165 or "
                        "later");
}

// Its handle then leads to no malloc(), like the vDSO's, or it has none.
TEST(a_static_program_is_not_told_to_install_anything) {
    const char *handles[] = {"linux-vdso.so.1", NULL};
    const char *paths[] = {"testdata/perf/fp.data", "testdata/perf/dwarf.data"};
    for (size_t i = 0; i < PP_COUNT(handles); i++) {
        replace("the program", handles[i]);
        assert_string_equal(strstr(warnings_of(paths[i]), "because"),
                            "because naming and unwinding native code takes elfutils, which a "
                            "static program cannot load; link it without -static");
    }
}

TEST(a_later_try_with_elfutils_takes_the_warning_back) {
    replace("libdw", NULL);
    query("CREATE TABLE saved AS SELECT pprof_encode('testdata/perf/fp.data') AS p");
    replace(NULL, NULL);
    assert_rows("SELECT cum FROM saved, pprof_top(pprof_symbolize(p), 'samples') "
                "WHERE name = 'shop::price'",
                "26");
    assert_rows("SELECT count(*) FROM saved, pprof_meta(pprof_symbolize(p)) "
                "WHERE value LIKE '%elfutils%'",
                "0");
}

#ifdef PP_WITH_LZMA
TEST(without_liblzma_only_the_embedded_symbols_are_missing) {
    replace("liblzma", NULL);
    write_file("lib.so", symbols_file("libprice-mini.so"));
    assert_string_equal(
        symbolized(profile_of({"lib.so", NULL, 0x7000, 0x1000, {0x197, 0x137}}), ""),
        "price_item [lib.so]\nsymbols of lib.so are incomplete: lib.so: "
        ".gnu_debugdata: it takes liblzma.so.5, which cannot be loaded");
}
#endif

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(without_elfutils_a_profile_gets_one_warning_and_one_try),
        SQL_TEST(one_warning_is_also_all_for_a_profile_that_needs_unwinding),
        SQL_TEST(to_ask_for_names_without_elfutils_is_an_error_unless_no_binary_is_needed),
        SQL_TEST(elfutils_is_not_loaded_until_it_is_needed_nor_ever_in_the_sandbox),
        SQL_TEST(rust_is_demangled_without_any_library_and_cxx_with_either),
#ifdef PP_WITH_DW
        SQL_TEST(an_elfutils_that_lacks_a_function_is_not_used),
        SQL_TEST(a_static_program_is_not_told_to_install_anything),
        SQL_TEST(a_later_try_with_elfutils_takes_the_warning_back),
#ifdef PP_WITH_LZMA
        SQL_TEST(without_liblzma_only_the_embedded_symbols_are_missing),
#endif
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
