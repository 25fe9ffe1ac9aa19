// Symbols, build ids and debug links, in synthetic ELF files.
#include "support/addresses.h"
#include "support/elf_image.h"
#include "support/perf_data.h"

#ifdef PP_WITH_DW

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

#define ADVICE                                                                                     \
    "; give the folder of the build that was profiled with pprof_symbolize(source, 'path=FOLDER')"

// The function `name` is at the offsets from 0x100 to 0x10f.
#define ONLY(name) .symbols = {{name, 0x1100, 0x10, STT_FUNC}}

static const char *name_in(const char *path, const char *build_id) {
    return symbolized(profile_of({path, build_id, 0x7000, 0, {0x100}}), "'path=d'");
}

static const char *name_from(pp_str binary, const char *build_id) {
    write_file("lib.so", binary);
    return name_in("lib.so", build_id);
}

// The mapping has no bounds, so these are the file's own addresses.
static const char *names_at(int first, int second) {
    return symbolized(proto(format("1{1:$'samples' 2:$'count'} 3{1:1 5:$'lib.so'} 2{1:[1] 2:[1]}"
                                   "2{1:[2] 2:[1]} 4{1:1 2:1 3:%d} 4{1:2 2:1 3:%d}",
                                   first, second)),
                      "");
}

#define assert_unusable(binary, build_id, why)                                                     \
    assert_string_equal(name_from(binary, build_id), format("[lib.so]\nsymbols of lib.so: %s", why))

TEST(only_symbols_of_code_count_in_every_class_and_byte_order) {
    elf_image image = {.symbols = {{"large", 0x1100, 0x20, STT_FUNC},
                                   {"small", 0x1100, 0x10, STT_FUNC},
                                   {"resolver", 0x1200, 0x10, STT_GNU_IFUNC},
                                   {"label", .address = 0x1300},
                                   {"$x", .address = 0x1310},
                                   {"table", 0x1320, 0x10, STT_OBJECT}}};
    pp_str profile = profile_of({"lib.so", NULL, 0x7000, 0, {0x100, 0x120, 0x20f, 0x310, 0x320}});
    for (int kind = 0; kind < 4; kind++) {
        image.is_32_bit = kind & 1;
        image.is_big_endian = kind & 2;
        write_file("lib.so", elf_bytes(&image));
        assert_string_equal(symbolized(profile, ""), "large [lib.so] resolver label label");
    }
}

TEST(a_symbol_without_a_size_ends_with_its_section_and_yields_to_one_with_a_size) {
    write_file("lib.so", elf_of(.symbols = {{"sized", 0x1100, 0x10, STT_FUNC},
                                            {"label", .address = 0x1100},
                                            {"first", .address = 0x1f00},
                                            {"last", .address = 0x1f00},
                                            {"_etext", .address = 0x2000}}));
    assert_string_equal(names_at(0x1100, 0x1110), "sized [lib.so]");
    assert_string_equal(names_at(0x1fff, 0x2000), "last [lib.so]");
}

// By nm, stubs-static has one() at 0x400128 and _start() at 0x40013c, and starts at 0x400000.
TEST(addresses_may_count_from_the_first_segment_as_samplys_do) {
    write_file("lib.so", symbols_file("stubs-static"));
    assert_string_equal(names_at(0x128, 0x13c), "one _start");
    assert_string_equal(names_at(0x400128, 1), "one [lib.so]");
}

// The code is from 0x1000 to 0x3000, so that 0x1100 is within it by either reading.
TEST(samplys_addresses_count_from_the_first_segment_even_in_a_large_program) {
    pp_str binary =
        elf_of(.symbols = {{"low", 0x1100, 1, STT_FUNC}, {"high", 0x2100, 1, STT_FUNC}});
    size_t size_at = sizeof(Elf64_Ehdr) + offsetof(Elf64_Phdr, p_filesz);
    write_file("lib.so", patched(binary, size_at, fields("q0x2000")));
    assert_string_equal(names_at(0x1100, 0x1101), "low [lib.so]");
    const char *profile =
        "{'meta': {'preprocessedProfileVersion': 70, 'interval': 1}, 'libs': [{'path': 'lib.so'}],"
        "'shared': {'stringArray': ['0x1100'], 'resourceTable': {'name': [], 'length': 0},"
        "'sources': {'filename': [], 'length': 0},"
        "'funcTable': {'name': [0], 'resource': [-1], 'length': 1},"
        "'frameTable': {'func': [0], 'address': [4352], 'lib': [0], 'length': 1},"
        "'stackTable': {'frame': [0], 'prefixOffset': [0], 'length': 1}},"
        "'threads': [{'samples': {'stack': [0], 'time': [0], 'length': 1}}]}";
    bind_text(":json", profile);
    const char *source = "CAST(replace(:json, '''', '\"') AS BLOB)";
    assert_rows(format("SELECT stack FROM pprof_samples(pprof_symbolize(%s))", source), "high");
    assert_rows(
        format("SELECT stack FROM pprof_samples(pprof_symbolize(pprof_filter(%s)))", source),
        "high");
}

TEST(the_low_bit_of_a_thumb_function_is_not_its_address) {
    elf_image image = {.symbols = {{"f", 0x1101, 0x10, STT_FUNC}}, .is_32_bit = true};
    image.machine = EM_ARM;
    assert_string_equal(name_from(elf_bytes(&image), NULL), "f");
    image.machine = EM_386;
    assert_string_equal(name_from(elf_bytes(&image), NULL), "[lib.so]");
}

TEST(a_mapping_of_everything_holds_the_files_own_addresses) {
    write_file("lib.so", elf_of(ONLY("f")));
    static const struct {
        const char *mapping;
        int address;
    } cases[] = {{"3:0", 0x1100}, {"3:-1", 0x1100}, {"3:4096", 0x100}, {"3:-1 4:128", 0x80}};
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        pp_str profile = proto(format("1{1:$'samples' 2:$'count'} 2{1:[1] 2:[1]}"
                                      "3{1:1 %s 5:$'lib.so'} 4{1:1 2:1 3:%d}",
                                      cases[i].mapping, cases[i].address));
        assert_string_equal(symbolized(profile, ""), "f");
    }
}

TEST(the_tables_of_sections_and_segments_are_bounded) {
    pp_str many_sections = elf_of(ONLY("f"), .unused_sections = 251); // 256 in all
    assert_string_equal(name_from(many_sections, NULL), "f");
    assert_unusable(patched(many_sections, offsetof(Elf64_Ehdr, e_shnum), fields("h0")), NULL,
                    "lib.so: it has no sections, or too many" ADVICE);
    assert_string_equal(name_from(elf_of(ONLY("f"), .unused_segments = 255), NULL), "f");
    assert_unusable(elf_of(ONLY("f"), .unused_segments = 256), NULL, "it has over 256 segments");
    const char *too_large = limit_to_a_megabyte("what is needed of it");
    assert_unusable(elf_of(ONLY("f"), .unused_sections = 2000), NULL,
                    format("lib.so: %s" ADVICE, too_large));
}

TEST(only_gnus_note_is_a_build_id) {
    const elf_section others[] = {
        {".note.go", fields("w3 w4 w3 'Go' b0 #01020304"), .type = SHT_NOTE},
        {".note.xen", fields("w4 w4 w3 'Xen' #01020304"), .type = SHT_NOTE},
        build_id_note(repeated(PP_STR("01020304"), 17).at), // longer than any hash
    };
    for (size_t i = 0; i < PP_COUNT(others); i++) {
        assert_unusable(elf_of({others[i]}, ONLY("f")), "01020304",
                        "lib.so: another build (its build id is missing, not 01020304)" ADVICE);
        assert_string_equal(
            name_from(elf_of({others[i], build_id_note("0a0b0c0d")}, ONLY("f")), "0a0b0c0d"), "f");
    }
}

TEST(a_build_id_that_is_not_hex_is_no_part_of_a_path) {
    mkdir("d", 0700);
    mkdir("outside", 0700);
    write_file("outside/lib.so", elf_of(ONLY("f")));
    assert_string_equal(name_in("lib.so", "../outside"),
                        "[lib.so]\nsymbols of lib.so: not found" ADVICE);
}

TEST(a_path_is_never_cut_short) {
    write_file("lib.so", elf_of(ONLY("f")));
    bind_blob(":p", profile_of({"lib.so\\x00.1", NULL, 0x7000, 0, {0x100}}));
    assert_rows("SELECT has_functions FROM pprof_mappings(pprof_symbolize(:p))", "0");
    const char *folder = repeated(PP_STR("./"), 2045).at; // 4,096 bytes with the name
    assert_string_equal(symbolized(profile_of({"/gone/lib.so", NULL, 0x7000, 0, {0x100}}),
                                   format("'path=%s'", folder)),
                        "[lib.so]\nsymbols of /gone/lib.so: not found" ADVICE);
}

TEST(without_a_build_id_a_debug_file_must_have_the_links_checksum) {
    char folder[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    elf_section padding = {".comment", .contents = repeated(PP_STR("several reads "), 10000)};
    for (int is_big = 0; is_big < 2; is_big++) {
        pp_str debug = elf_of({padding}, ONLY("f"), .is_big_endian = is_big);
        pp_str binary = elf_of({link_to("lib.dbg", debug, is_big)}, .is_big_endian = is_big);
        assert_string_equal(name_from(binary, NULL), "f");
        assert_string_equal(name_in(format("%s/lib.so", folder), NULL), "f");
        write_file("lib.dbg", patched(debug, 100000, PP_STR("!")));
        assert_string_equal(name_in("lib.so", NULL),
                            "[lib.so]\nsymbols of lib.so are incomplete: lib.dbg: another build "
                            "(its checksum differs); give the folder of the right one with "
                            "pprof_symbolize(source, 'path=FOLDER')");
    }
}

TEST(a_debug_file_may_have_the_name_of_its_binary) {
    mkdir(".debug", 0700);
    elf_section id = build_id_note("0a0b0c0d");
    pp_str binary =
        elf_of(.sections = {id, {".gnu_debuglink", .contents = fields("'lib.so' b0 w0")}});
    assert_string_equal(name_from(binary, NULL), "[lib.so]");
    write_file(".debug/lib.so", elf_of({id}, ONLY("f")));
    assert_string_equal(name_from(binary, NULL), "f");
    pp_str cut = elf_of(.sections = {id, {".gnu_debuglink", .contents = fields("'lib.so' b0")}});
    assert_string_equal(name_from(cut, NULL), "[lib.so]");
}

TEST(the_file_with_the_damaged_symbols_is_named) {
    pp_str debug =
        elf_of(.sections = {{".symtab", PP_STR("short"), SHT_SYMTAB, .flags = SHF_COMPRESSED}});
    assert_unusable(elf_of(.sections = {link_to("lib.dbg", debug, false)}), NULL,
                    "lib.dbg: its .symtab is damaged");
}

TEST(a_format_of_bare_addresses_is_named_afresh) {
    write_file("lib.so", elf_of(ONLY("as_read")));
    write_file("other.so", elf_of(ONLY("as_asked")));
    bind_blob(":p",
              piped(event(1, 1, 0, IP | TID), record(1, 2, "w7 w7 q0x7000 q0x1000 q0 'lib.so'"),
                    record(9, 2, "q0x7100 w7 w7"), record(9, 2, "q0x9000 w7 w7")));
    assert_rows("SELECT name FROM pprof_functions(:p)", "as_read");
    assert_rows("SELECT name FROM pprof_functions(pprof_symbolize(:p, 'binary=other.so'))",
                "as_asked");
    assert_rows("SELECT address FROM pprof_locations(pprof_symbolize(:p)) ORDER BY 1",
                "28928\n36864");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(only_symbols_of_code_count_in_every_class_and_byte_order),
        SQL_TEST(a_symbol_without_a_size_ends_with_its_section_and_yields_to_one_with_a_size),
        SQL_TEST(addresses_may_count_from_the_first_segment_as_samplys_do),
        SQL_TEST(samplys_addresses_count_from_the_first_segment_even_in_a_large_program),
        SQL_TEST(the_low_bit_of_a_thumb_function_is_not_its_address),
        SQL_TEST(a_mapping_of_everything_holds_the_files_own_addresses),
        SQL_TEST(the_tables_of_sections_and_segments_are_bounded),
        SQL_TEST(only_gnus_note_is_a_build_id),
        SQL_TEST(a_build_id_that_is_not_hex_is_no_part_of_a_path),
        SQL_TEST(a_path_is_never_cut_short),
        SQL_TEST(without_a_build_id_a_debug_file_must_have_the_links_checksum),
        SQL_TEST(a_debug_file_may_have_the_name_of_its_binary),
        SQL_TEST(the_file_with_the_damaged_symbols_is_named),
        SQL_TEST(a_format_of_bare_addresses_is_named_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
