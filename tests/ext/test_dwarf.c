// Functions, lines and inlined calls from synthetic DWARF 4.
#include "support/addresses.h"
#include "support/elf_image.h"
#include "support/perf_data.h"

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { UNIT = 1, UNIT_WITH_LINES, UNIT_IN_FOLDER, SKELETON, GNU_SKELETON };
enum { FUNCTION = GNU_SKELETON + 1, NAMELESS, INSTANCE, NAMED_IN_SUPPLEMENT, CALL };

static elf_section abbreviations(void) {
    // Every entry has children, and starts with an address and a size. These attributes follow.
    static const unsigned kinds[][7] = {
        [UNIT] = {DW_TAG_compile_unit},
        [UNIT_WITH_LINES] = {DW_TAG_compile_unit, DW_AT_stmt_list, DW_FORM_sec_offset},
        [UNIT_IN_FOLDER] = {DW_TAG_compile_unit, DW_AT_stmt_list, DW_FORM_sec_offset,
                            DW_AT_comp_dir, DW_FORM_string},
        [SKELETON] = {DW_TAG_compile_unit, DW_AT_dwo_name, DW_FORM_string},
        [GNU_SKELETON] = {DW_TAG_compile_unit, DW_AT_GNU_dwo_name, DW_FORM_string},
        [FUNCTION] = {DW_TAG_subprogram, DW_AT_name, DW_FORM_string},
        [NAMELESS] = {DW_TAG_subprogram},
        [INSTANCE] = {DW_TAG_subprogram, DW_AT_name, DW_FORM_string, DW_AT_abstract_origin,
                      DW_FORM_ref4},
        [NAMED_IN_SUPPLEMENT] = {DW_TAG_subprogram, DW_AT_name, DW_FORM_GNU_strp_alt},
        [CALL] = {DW_TAG_inlined_subroutine, DW_AT_name, DW_FORM_string},
    };
    pp_buffer out = pp_buffer_in(test_pool());
    for (size_t code = 1; code < PP_COUNT(kinds); code++) {
        put_fields(&out, "u%zu u%u b1 u%d u%d u%d u%d", code, kinds[code][0], DW_AT_low_pc,
                   DW_FORM_addr, DW_AT_high_pc, DW_FORM_data2);
        for (const unsigned *it = &kinds[code][1]; *it; it++)
            put_fields(&out, "u%u", *it);
        put_fields(&out, "u0 u0");
    }
    put_fields(&out, "u0");
    return (elf_section){".debug_abbrev", .contents = pp_contents(&out)};
}

#define NONE PP_STR("")

// An entry for the addresses from `start` up to 0x1200.
static pp_str entry_from(unsigned start, int kind, const char *attributes, pp_str children) {
    return concat(fields("u%d q%u h%u %s", kind, start, 0x1200 - start, attributes), children,
                  fields("u0"));
}

static pp_str entry(int kind, const char *attributes, pp_str children) {
    return entry_from(0x1100, kind, attributes, children);
}

static pp_str unit(int kind, const char *attributes, pp_str children) {
    return with_length(joined(fields("h4 w0 b8"), entry(kind, attributes, children)));
}

static pp_str unit_of_function(const char *name) {
    return unit(UNIT, "", entry(FUNCTION, format("'%s'", name), NONE));
}

static elf_section info(pp_str units) {
    return (elf_section){".debug_info", .contents = units};
}

// A row for `line` at `start`, in a sequence that ends `size` bytes on.
static pp_str row(unsigned start, unsigned size, int line) {
    return fields("b0 u9 b%d q%u b%d s%d b%d b%d u%u b0 u1 b%d", DW_LNE_set_address, start,
                  DW_LNS_advance_line, line - 1, DW_LNS_copy, DW_LNS_advance_pc, size,
                  DW_LNE_end_sequence);
}

// The table of one file, a.c in `folder`.
static elf_section lines(const char *folder, pp_str rows) {
    pp_str header =
        fields("b1 b1 b1 b-5 b14 b13 #000101010000000100000001 '%s' b0 'a.c' u1 u0 u0 b0", folder);
    return (elf_section){".debug_line",
                         .contents = with_length(concat(fields("h4"), with_length(header), rows))};
}

#define library(...) elf_of(.sections = {abbreviations(), __VA_ARGS__})

// The stack of the address 0x1110, and the warnings.
static const char *stack_with(pp_str binary, const char *options) {
    write_file("lib.so", binary);
    return symbolized(profile_of({"lib.so", NULL, 0x7000, 0, {0x110}}), options);
}

static const char *place_in(pp_str binary) {
    assert_string_equal(stack_with(binary, ""), "f");
    return query("SELECT filename, line FROM pprof_frames(pprof_symbolize('addresses.pb'))");
}

#define assert_stack(binary, expected) assert_string_equal(stack_with(binary, ""), expected)
#define INCOMPLETE "\nsymbols of lib.so are incomplete: lib.so: "

TEST(a_name_that_is_not_mangled_is_shortened_as_pprof_does) {
    static const char *const cases[][3] = {
        // The name, in the style `simple`, and in `templates`.
        {"sort<long int*, less<long int> >", "sort", "sort<long int*, less<long int> >"},
        {"operator()<int>", "operator", "operator<int>"},
        {"geo::area(int (*)(int))", "geo::area", "geo::area"},
        {"operator<", "operator<", "operator<"},
        {"operator-><int>", "operator-><int>", "operator-><int>"},
        {"main.(*Cart).Add", "main.(*Cart).Add", "main.(*Cart).Add"},
        {"main.(*Set[int]).Add", "main.(*Set[int]).Add", "main.(*Set[int]).Add"},
        {"Point.<init>", "Point.<init>", "Point.<init>"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        pp_str binary = library(info(unit_of_function(cases[i][0])));
        assert_stack(binary, cases[i][1]);
        assert_string_equal(stack_with(binary, "'demangle=none'"), cases[i][0]);
        assert_string_equal(stack_with(binary, "'demangle=templates'"), cases[i][2]);
        assert_string_equal(stack_with(binary, "'demangle=full'"), cases[i][0]);
    }
}

TEST(a_relative_file_is_in_the_folder_of_the_compilation) {
    static const struct {
        int kind;
        const char *attributes, *folder, *place;
    } cases[] = {
        {UNIT_IN_FOLDER, "w0 '/build'", "src", "/build/src/a.c|7"},
        {UNIT_IN_FOLDER, "w0 '/build'", "/usr/include", "/usr/include/a.c|7"},
        {UNIT_WITH_LINES, "w0", "src", "src/a.c|7"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        pp_str units = unit(cases[i].kind, cases[i].attributes, entry(FUNCTION, "'f'", NONE));
        assert_string_equal(
            place_in(library(info(units), lines(cases[i].folder, row(0x1100, 0x100, 7)))),
            cases[i].place);
    }
}

TEST(code_that_the_linker_discarded_is_ignored) {
    pp_str functions =
        joined(entry_from(0, FUNCTION, "'discarded'", NONE), entry(FUNCTION, "'f'", NONE));
    pp_str rows = joined(row(0, 0x1108, 99), row(0x1100, 0x100, 7));
    assert_string_equal(
        place_in(library(info(unit(UNIT_WITH_LINES, "w0", functions)), lines("src", rows))),
        "src/a.c|7");
}

TEST(of_units_that_share_code_the_first_names_it) {
    assert_stack(library(info(joined(unit_of_function("first"), unit_of_function("second")))),
                 "first");
}

TEST(an_entry_that_is_its_own_origin_keeps_its_name) {
    // The unit's header and root take 11 bytes each.
    assert_stack(library(info(unit(UNIT, "", entry(INSTANCE, "'f' w22", NONE)))), "f");
}

TEST(calls_are_followed_to_1024_levels) {
    pp_str calls = joined(repeated(fields("u%d q0x1100 h0x100 'g'", CALL), 1100),
                          repeated(fields("u0"), 1100));
    assert_stack(library(info(unit(UNIT, "", entry(FUNCTION, "'f'", calls)))),
                 format("f%s", repeated(PP_STR(";g"), 1023).at));
}

TEST(a_call_in_a_nameless_function_is_kept) {
    assert_stack(library(info(unit(UNIT, "", entry(NAMELESS, "", entry(CALL, "'g'", NONE))))),
                 "[lib.so];g");
}

TEST(split_dwarf_is_a_warning) {
    for (int kind = SKELETON; kind <= GNU_SKELETON; kind++)
        assert_stack(elf_of({abbreviations(), info(unit(kind, "'a.dwo'", NONE))},
                            .symbols = {{"f", 0x1100, 0x100, STT_FUNC}}),
                     "f" INCOMPLETE "its inlined calls are in .dwo files, which are not read");
}

TEST(damage_is_a_warning_and_the_rest_is_used) {
    pp_str sound = unit_of_function("f");
    assert_stack(library(info(joined(sound, patched(sound, 0, fields("w1000"))))),
                 "f" INCOMPLETE "its DWARF is damaged");
    elf_section table = lines("src", row(0x1100, 0x100, 7));
    for (size_t at = table.contents.len - 2; at <= table.contents.len + 2; at += 4) {
        pp_str units = unit(UNIT_WITH_LINES, format("w%zu", at), entry(FUNCTION, "'f'", NONE));
        assert_stack(library(info(units), table), "f" INCOMPLETE "its DWARF is damaged");
    }
    assert_stack(library(info(sound), {".debug_str", .contents = PP_STR("no end")}),
                 "[lib.so]" INCOMPLETE "its .debug_str is damaged");
}

static pp_str deflated(pp_str data) {
    char bytes[256];
    uLongf size = sizeof bytes;
    assert_int_equal(compress((Bytef *)bytes, &size, (const Bytef *)data.at, data.len), Z_OK);
    return pp_copy(test_pool(), (pp_str){bytes, size});
}

static pp_str with_packed_info(int method, size_t size, pp_str stream) {
    return library({".debug_info", joined(fields("w%d w0 q%zu q1", method, size), stream),
                    .flags = SHF_COMPRESSED});
}

// The older form, of `objcopy --compress-debug-sections=zlib-gnu`.
static pp_str with_zdebug_info(size_t size, pp_str stream) {
    return library({".zdebug_info", .contents = joined(fields("<ZLIB> #%016zx", size), stream)});
}

TEST(compressed_sections_are_inflated) {
    pp_str units = unit_of_function("f");
    pp_str stream = deflated(units);
    assert_stack(with_packed_info(ELFCOMPRESS_ZLIB, units.len, stream), "f");
    assert_stack(with_zdebug_info(units.len, stream), "f");

    pp_str cut = pp_slice(stream, 0, stream.len / 2);
    assert_stack(with_packed_info(ELFCOMPRESS_ZLIB, units.len, cut),
                 "[lib.so]" INCOMPLETE "its .debug_info is damaged");
    const char *damaged = "[lib.so]" INCOMPLETE "its .zdebug_info is damaged";
    assert_stack(with_zdebug_info(units.len, cut), damaged);
    assert_stack(library({".zdebug_info", .contents = PP_STR("ZLIB")}), damaged);
    assert_stack(with_packed_info(99, units.len, stream),
                 "[lib.so]" INCOMPLETE "its .debug_info is damaged");
    assert_stack(with_packed_info(ELFCOMPRESS_ZLIB, units.len + 1, stream),
                 "[lib.so]" INCOMPLETE "its .debug_info is damaged");
    assert_stack(elf_of({abbreviations(),
                         {".debug_info", joined(fields("w1 w%zu w1", units.len), stream),
                          .flags = SHF_COMPRESSED}},
                        .is_32_bit = true),
                 "f");

    // This is a frame of zstd with one raw block.
    enum { ZSTD = 2 };
    pp_str frame = joined(fields("#28b52ffd20 b%zu h%zu b0", units.len, units.len << 3 | 1), units);
#ifdef PP_WITH_ZSTD
    assert_stack(with_packed_info(ZSTD, units.len, frame), "f");
    assert_stack(with_packed_info(ZSTD, units.len, stream),
                 "[lib.so]" INCOMPLETE "its .debug_info is damaged");
#else
    assert_stack(with_packed_info(ZSTD, units.len, frame),
                 "[lib.so]" INCOMPLETE
                 "this build has no libzstd; use `objcopy --decompress-debug-sections`");
#endif

    const char *too_large =
        format("[lib.so]" INCOMPLETE "%s", limit_to_a_megabyte("what is needed of it"));
    assert_stack(with_packed_info(ELFCOMPRESS_ZLIB, 1000000, stream), too_large);
    assert_stack(with_zdebug_info(1000000, stream), too_large);
    assert_stack(with_zdebug_info(SIZE_MAX, stream), too_large);
}

TEST(dwarf_beyond_max_bytes_leaves_the_symbols) {
    const char *too_large = limit_to_a_megabyte("what is needed of it");
    assert_stack(elf_of({abbreviations(),
                         info(unit_of_function("g")),
                         {".debug_str", .contents = repeated(fields("q0"), 150000)}},
                        .symbols = {{"f", 0x1100, 0x100, STT_FUNC}}),
                 format("f" INCOMPLETE "%s", too_large));
}

TEST(a_file_may_be_big_endian) {
    pp_str units = fields(
        "#00000021 #0004 w0 b8 u%d #00000000000011000100 u%d #00000000000011000100 'f' u0 u0", UNIT,
        FUNCTION);
    assert_stack(elf_of({abbreviations(), info(units)}, .is_big_endian = true), "f");
}

static elf_section supplement_link(const char *path, const char *build_id) {
    return (elf_section){".gnu_debugaltlink", .contents = fields("'%s' #%s", path, build_id)};
}

// As after dwz: the function's name is the first string of the supplement.
static pp_str sharing(const char *path, const char *build_id) {
    return library(info(unit(UNIT, "", entry(NAMED_IN_SUPPLEMENT, "w0", NONE))),
                   supplement_link(path, build_id));
}

static pp_str supplement(const char *strings, elf_section more) {
    return library(build_id_note("0a0b0c0d"), info(unit(UNIT, "", NONE)),
                   {".debug_str", .contents = fields("%s", strings)}, more);
}

TEST(a_supplement_is_found_in_each_of_its_places) {
    char folder[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    static const char *const folders[] = {"dwz", "d", "d/.build-id", "d/.build-id/0a"};
    for (size_t i = 0; i < PP_COUNT(folders); i++)
        mkdir(folders[i], 0700);
    const char *const cases[][2] = {{"dwz/common", "d/.build-id/0a/0b0c0d.debug"},
                                    {"dwz/common", "dwz/common"},
                                    {format("%s/dwz/common", folder), "dwz/common"},
                                    {"/gone/common", "d/common"}};
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        write_file(cases[i][1], supplement("'shared'", (elf_section){0}));
        assert_string_equal(stack_with(sharing(cases[i][0], "0a0b0c0d"), "'path=d'"), "shared");
        unlink(cases[i][1]);
    }
}

#define ADVICE "; give the folder of the right one with pprof_symbolize(source, 'path=FOLDER')"

TEST(a_supplement_that_will_not_do_is_a_warning) {
    pp_str binary = sharing("common", "0a0b0c0d");
    assert_stack(binary, "[lib.so]" INCOMPLETE "its supplement common: not found" ADVICE);
    write_file("common", supplement("'shared'", supplement_link("common", "0a0b0c0d")));
    assert_stack(binary,
                 "[lib.so]" INCOMPLETE "its supplement common: it has a supplement of its own");
    write_file("common", supplement("<no end>", (elf_section){0}));
    assert_stack(binary, "[lib.so]" INCOMPLETE "its .debug_str is damaged");
    assert_stack(sharing("common", "01020304"),
                 "[lib.so]" INCOMPLETE "its supplement common: common: another build (its build "
                 "id is 0a0b0c0d, not 01020304)" ADVICE);
    const char *damaged = "[lib.so]" INCOMPLETE "its .gnu_debugaltlink is damaged";
    assert_stack(sharing("common", ""), damaged);
    assert_stack(sharing("common", repeated(PP_STR("0a"), 65).at), damaged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_name_that_is_not_mangled_is_shortened_as_pprof_does),
        SQL_TEST(a_relative_file_is_in_the_folder_of_the_compilation),
        SQL_TEST(code_that_the_linker_discarded_is_ignored),
        SQL_TEST(of_units_that_share_code_the_first_names_it),
        SQL_TEST(an_entry_that_is_its_own_origin_keeps_its_name),
        SQL_TEST(calls_are_followed_to_1024_levels),
        SQL_TEST(a_call_in_a_nameless_function_is_kept),
        SQL_TEST(split_dwarf_is_a_warning),
        SQL_TEST(damage_is_a_warning_and_the_rest_is_used),
        SQL_TEST(compressed_sections_are_inflated),
        SQL_TEST(dwarf_beyond_max_bytes_leaves_the_symbols),
        SQL_TEST(a_file_may_be_big_endian),
        SQL_TEST(a_supplement_is_found_in_each_of_its_places),
        SQL_TEST(a_supplement_that_will_not_do_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
