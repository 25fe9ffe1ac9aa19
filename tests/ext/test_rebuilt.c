// Binaries that were rebuilt after a profile without build ids was recorded.
#include "support/addresses.h"
#include "support/elf_image.h"
#include "support/perf_data.h"

#ifdef PP_WITH_DW

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>

#define REFUSED(sign)                                                                              \
    "[app]\nsymbols of app: the file there seems to be another build (" sign "); give the right "  \
    "one, even if it is this, with pprof_symbolize(source, 'path=FOLDER'), or for the program "    \
    "itself 'binary=FILE'"

static void write_at(time_t second, const char *path, pp_str contents) {
    write_file(path, contents);
    struct timespec times[] = {{.tv_sec = second}, {.tv_sec = second}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

// Its code ends at the offset 0x1000.
static void build_at(time_t second) {
    write_at(second, "app", elf_of(.symbols = {{"f", .address = 0x1100}}));
}

static void record_at(time_t second, const char *map) {
    write_at(second, "heap",
             pp_cstr(format("heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x10101\n\n"
                            "MAPPED_LIBRARIES:\n%s\n",
                            map)));
}

static const char *outcome_of(const char *source) {
    return query(format("SELECT stack FROM pprof_samples(%s);"
                        "SELECT value FROM pprof_meta(%s) WHERE key = 'warning'",
                        source, source));
}

static const char *with_map(const char *map) {
    record_at(2000, map);
    return outcome_of("'heap'");
}

#define FITTING "10000-11000 r-xp 0 08:01 11 app"

TEST(the_code_must_end_where_the_map_says) {
    build_at(1000);
    assert_string_equal(with_map(FITTING), "f");
    assert_string_equal(with_map("10000-13000 rwxp 000 08:01 11 app"), "f");
    const char *refused = REFUSED("its code does not fit the profile's memory map");
    assert_string_equal(with_map("10000-13000 r-xp 0000 08:01 11 app"), refused);
    assert_string_equal(with_map(FITTING "\n30000-31000 r-xp 2000 08:01 11 app"), refused);
    assert_string_equal(outcome_of("pprof_symbolize('heap', 'binary=app')"), "f");
    assert_string_equal(outcome_of("pprof_symbolize('heap', 'path=.')"), "f");
}

TEST(pages_may_be_as_large_as_the_codes_alignment) {
    build_at(1000);
    assert_string_equal(with_map("10000-14000 r-xp 0 08:01 11 app"),
                        REFUSED("its code does not fit the profile's memory map"));
    size_t alignment_at = sizeof(Elf64_Ehdr) + offsetof(Elf64_Phdr, p_align);
    write_at(1001, "app", patched(read_file("app"), alignment_at, fields("q0x10000")));
    assert_string_equal(outcome_of("'heap'"), "f");
    assert_string_equal(with_map("10000-20000 r-xp 00 08:01 11 app"), "f");
}

TEST(a_file_that_was_deleted_has_been_replaced) {
    build_at(1000);
    assert_string_equal(with_map(FITTING " (deleted)"),
                        REFUSED("the profiled one had been deleted"));
    assert_string_equal(outcome_of("pprof_symbolize('heap', 'path=.')"), "f");
    pp_str profile = profile_of({"app (deleted)", NULL, 0x10000, 0, {0x100}});
    assert_non_null(strstr(symbolized(profile, ""), "(the profiled one had been deleted)"));
    assert_string_equal(symbolized(profile, "'path=.'"), "f");
}

TEST(a_file_must_not_be_newer_than_the_profile) {
    build_at(2000);
    assert_string_equal(with_map(FITTING), "f");
    build_at(2001);
    assert_string_equal(outcome_of("'heap'"), REFUSED("it is newer than the profile"));
    bind_blob(":p", read_file("heap"));
    assert_string_equal(outcome_of(":p"), "f");
    query("SELECT pprof_config('symbolize', 0)");
    assert_string_equal(outcome_of("pprof_symbolize('heap')"),
                        REFUSED("it is newer than the profile"));
}

TEST(a_refusal_lasts_through_profile_proto) {
    build_at(2001);
    record_at(2000, FITTING);
    assert_string_equal(outcome_of("pprof_symbolize(pprof_encode('heap'))"),
                        REFUSED("as was found when the profile was first read"));
    assert_string_equal(outcome_of("pprof_symbolize(pprof_encode('heap'), 'path=.')"), "f");
}

TEST(a_recording_of_perfs_without_build_ids_may_have_been_copied_with_its_binary) {
    write_at(2000, "perf.data",
             piped(event(1, 1, 0, IP | TID), record(1, 2, "w7 w7 q0x10000 q0x1000 q0 'app'"),
                   record(9, 2, "q0x10100 w7 w7")));
    build_at(2002);
    assert_string_equal(outcome_of("'perf.data'"), "f");
    build_at(2003);
    assert_string_equal(outcome_of("'perf.data'"), REFUSED("it is newer than the profile"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(the_code_must_end_where_the_map_says),
        SQL_TEST(pages_may_be_as_large_as_the_codes_alignment),
        SQL_TEST(a_file_that_was_deleted_has_been_replaced),
        SQL_TEST(a_file_must_not_be_newer_than_the_profile),
        SQL_TEST(a_refusal_lasts_through_profile_proto),
        SQL_TEST(a_recording_of_perfs_without_build_ids_may_have_been_copied_with_its_binary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
