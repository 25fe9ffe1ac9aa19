// DWARF's line tables. All are synthetic; `make test-symbols` compares those of real compilers.
#include "support/elf_image.h"
#include "support/perf_data.h"
#include "symbols/line_table.h"

#ifdef PP_WITH_DW

#include <dwarf.h>

// The header's fields from minimum_instruction_length on, for the versions 4 and 5.
#define PARAMETERS "b1 b1 b1 b-5 b14 b13 #000101010000000100000001 "

// A sequence with the lines 1 and 3 of file 1, at 0x100 and at 0x104, which ends at 0x108.
#define TWO_ROWS "b0 u9 b2 q0x100 b1 b2 u4 b3 s2 b1 b2 u4 b0 u1 b1"

static pp_line_sections sections_of(pp_str tables) {
    return (pp_line_sections){tables, fields("'x' 'b.c'"), fields("'/proj' 'a.c'"), false};
}

// Returns FILE:LINE:COLUMN or `?` for each of the addresses, which rise and end with 0.
static const char *look_up(pp_line_sections sections, const uint64_t *addresses) {
    pp_sites sites = {.pool = test_pool()};
    for (; *addresses; addresses++)
        pp_push(sites.pool, &sites, (pp_site){.address = *addresses});
    pp_source_files files = {.directory = "/build"};
    pp_buffer out = pp_buffer_in(sites.pool);
    if (!pp_read_line_table(&sections, 0, &files, &sites))
        return "damaged";
    for (size_t i = 0; i < sites.len; i++) {
        pp_position at = sites.at[i].position;
        pp_put_format(&out, "%s", i > 0 ? " " : "");
        pp_put(&out,
               pp_cstr(at.file ? format("%s:%d:%d", at.file, (int)at.line, (int)at.column) : "?"));
    }
    return pp_copy(sites.pool, pp_contents(&out)).at;
}

#define positions(tables, ...) look_up(sections_of(tables), (uint64_t[]){__VA_ARGS__, 0})

static pp_str table(const char *version, const char *header, const char *program) {
    return with_length(
        concat(fields("%s", version), with_length(fields("%s", header)), fields("%s", program)));
}

static pp_str table_4(const char *program) {
    return table("h4", PARAMETERS "'src' b0 'a.c' u1 u0 u0 '/b.h' u1 u0 u0 b0", program);
}

static pp_str table_5(const char *entries) {
    return table("h5 b8 b0", format(PARAMETERS "%s", entries), TWO_ROWS);
}

// This is the example in appendix D.5.3 of the DWARF 5 standard, in both of its encodings.
TEST(a_row_reaches_up_to_the_next) {
    const char *programs[] = {"#02b904 #0b388273 #0202 #000101",
                              "#093902 #0b #090300 #0b #090800 #0a #090700 #0a #090200 #000101"};
    for (size_t i = 0; i < PP_COUNT(programs); i++)
        assert_string_equal(
            positions(
                table("h2", "b1 b1 b1 b15 b10 #000101010000000100 b0 'a' u0 u0 u0 b0", programs[i]),
                0x238, 0x239, 0x23b, 0x23c, 0x244, 0x24c, 0x24d),
            "? /build/a:3:0 /build/a:3:0 /build/a:5:0 /build/a:6:0 /build/a:7:0 ?");
}

TEST(opcodes_move_the_registers_and_unknown_ones_are_skipped) {
    // DW_LNS_const_add_pc adds 17 here. Of two rows at one address, the later counts.
    assert_string_equal(positions(table_4("b0 u5 b2 w0x100 b1 b4 u2 b5 u9 b12 u300 b0 u2 b4 u1 b1 "
                                          "b8 b4 u3 b1 b2 u1 b0 u1 b1"),
                                  0x100, 0x110, 0x111),
                        "/b.h:1:9 /b.h:1:9 ?");
}

TEST(sequences_come_in_any_order) {
    assert_string_equal(
        positions(table_4(TWO_ROWS " b0 u9 b2 q0x50 b3 s8 b1 b2 u1 b0 u1 b1"), 0x50, 0x51, 0x104),
        "src/a.c:9:0 ? src/a.c:3:0");
}

TEST(discarded_code_has_no_rows) {
    const char *starts[] = {"u9 b2 q0", "u9 b2 q0xffffffffffffffff", "u5 b2 w0xffffffff"};
    for (size_t i = 0; i < PP_COUNT(starts); i++)
        assert_string_equal(
            positions(
                table_4(format(TWO_ROWS " b0 %s b2 u2 b3 s98 b1 b2 u999 b0 u1 b1", starts[i])),
                0x104, 0x200, 0x100000002),
            "src/a.c:3:0 ? ?");
}

TEST(version_5_describes_its_entries) {
    static const struct {
        int form;
        const char *value;
    } indexes[] = {{DW_FORM_udata, "u1"},
                   {DW_FORM_data1, "b1"},
                   {DW_FORM_data2, "h1"},
                   {DW_FORM_data4, "w1"},
                   {DW_FORM_data8, "q1"}};
    for (size_t i = 0; i < PP_COUNT(indexes); i++) {
        const char *file = format("w2 %s q0 q0 u2 h0", indexes[i].value);
        pp_str tables = table_5(format(
            "b1 u%d u%d u2 w6 w0 b4 u%d u%d u%d u%d u%d u%d u%d u%d u2 %s %s", DW_LNCT_path,
            DW_FORM_line_strp, DW_LNCT_path, DW_FORM_strp, DW_LNCT_directory_index, indexes[i].form,
            DW_LNCT_MD5, DW_FORM_data16, DW_LNCT_timestamp, DW_FORM_block, file, file));
        assert_string_equal(positions(tables, 0x104), "/proj/b.c:3:0");
    }
}

TEST(offsets_may_have_64_bits_and_numbers_be_big_endian) {
    pp_str header = fields(PARAMETERS "b0 'a.c' u0 u0 u0 b0");
    pp_str rest = concat(fields("#0004%016zx", header.len), header,
                         fields("b0 u9 b2 #0000000000000100 b1 b9 #0004 b0 u1 b1"));
    pp_line_sections sections = sections_of(joined(fields("#ffffffff%016zx", rest.len), rest));
    sections.is_big_endian = true;
    assert_string_equal(look_up(sections, (uint64_t[]){0x103, 0x104, 0}), "/build/a.c:1:0 ?");
}

TEST(damage_is_told) {
    pp_str tables[] = {
        table("h1", PARAMETERS "b0 b0", ""),
        table("h6 b8 b0", PARAMETERS "b0 b0", ""),
        table("h4", "b1 b1 b1 b-5 b0 b1 b0 b0", "b20"),     // line_range is 0
        table("h4", "b1 b1 b1 b-5 b14 b0 b0 b0", "b20"),    // opcode_base is 0
        table("h4", PARAMETERS "b0 'a.c' u1 u0 u0 b0", ""), // no such directory
        table_4("b0 u0 b1"),
        table_4("b0 u9 b2 w1"),
        table_5("b0 u999999999999"), // entries without a path
        table_5(format("b1 u1 u%d u1 w10 b0 u0", DW_FORM_line_strp)),
        table_5(format("b1 u1 u%d u1 b0 b0 u0", DW_FORM_flag)),
        table_5(format("b1 u1 u%d u2 'one'", DW_FORM_string)),
    };
    for (size_t i = 0; i < PP_COUNT(tables); i++)
        assert_string_equal(positions(tables[i], 0x100), "damaged");
    pp_str whole = table_4(TWO_ROWS);
    for (size_t length = 0; length < whole.len; length++)
        assert_string_equal(positions(pp_slice(whole, 0, length), 0x100), "damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_row_reaches_up_to_the_next),
        SQL_TEST(opcodes_move_the_registers_and_unknown_ones_are_skipped),
        SQL_TEST(sequences_come_in_any_order),
        SQL_TEST(discarded_code_has_no_rows),
        SQL_TEST(version_5_describes_its_entries),
        SQL_TEST(offsets_may_have_64_bits_and_numbers_be_big_endian),
        SQL_TEST(damage_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
