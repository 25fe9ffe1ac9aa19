// The names of PLT stubs. The addresses and names are those that objdump shows, and for `*ABS*+N`
// that of nm's symbol at N.
#include "support/addresses.h"
#include "support/elf_image.h"

#ifdef PP_WITH_DW

#include <elf.h>

// These are offsets in the file.
#define names_in(binary, ...)                                                                      \
    (write_file("bin", binary),                                                                    \
     symbolized(profile_of({"bin", NULL, 0x7000000, 0, {__VA_ARGS__}}), ""))

TEST(a_stub_is_named_after_its_function_and_not_after_init) {
    assert_string_equal(
        names_in(symbols_file("shop-lld"), 0xa80, 0xa8f, 0xa90, 0xaab, 0xab0, 0xacf),
        "[bin] [bin] __cxa_finalize@plt exit@plt price_basket@plt strtol@plt");
    write_file("shop-split.dbg", symbols_file("shop-split.dbg"));
    assert_string_equal(names_in(symbols_file("shop-split"), 0x1000, 0x1026, 0x1030, 0x1060),
                        "_init [bin] price_basket@plt __cxa_finalize@plt");
}

TEST(with_branch_tracking_the_stubs_are_in_a_second_section) {
    assert_string_equal(names_in(symbols_file("stubs-ibt.so"), 0x370, 0x3a0, 0x3b4, 0x3c0, 0x3df),
                        "[bin] pointed_at@plt second@plt first@plt imported@plt");
}

TEST(a_static_program_has_short_stubs) {
    assert_string_equal(names_in(symbols_file("stubs-static"), 0x118, 0x11f, 0x120, 0x128),
                        "second@plt second@plt first@plt one");
}

TEST(a_stub_of_arm64_is_found_from_any_of_its_instructions) {
    pp_str library = symbols_file("stubs-arm64.so");
    assert_string_equal(
        names_in(library, 0x5e0, 0x5e8, 0x5fc, 0x600, 0x610, 0x614, 0x618),
        "[bin] [bin] [bin] pointed_at@plt pointed_at@plt pointed_at@plt imported@plt");
    assert_string_equal(names_in(library, 0x630, 0x644, 0x648, 0x65c),
                        "first@plt first@plt second@plt second@plt");
    // The last `nop` becomes the `stp` that the code for thread-local variables starts with.
    assert_string_equal(names_in(patched(library, 0x62c, fields("w0xa9bf0fe2")), 0x62c), "[bin]");
}

// The one stub is at the offset 0x100, and its slot at the address 0x3000.
static pp_str with_relocation(pp_str relocation, unsigned flags) {
    return elf_of(.sections = {{".plt", fields("#ff25 w%d", 0x3000 - 0x1106), .address = 0x1100},
                               {".rela.plt", relocation, SHT_RELA, .flags = flags}},
                  .symbols = {{"f@@V1", 0x1200, 0x10, STT_GNU_IFUNC}});
}

TEST(a_stub_has_no_version_and_no_name_without_a_symbol) {
    pp_str indirect = fields("q0x3000 q%d q0x1200", R_X86_64_IRELATIVE);
    assert_string_equal(names_in(with_relocation(indirect, 0), 0x100), "f@plt");
    assert_string_equal(names_in(with_relocation(patched(indirect, 16, fields("q1")), 0), 0x100),
                        "[bin]");
    assert_string_equal(names_in(with_relocation(fields("q0x3000 w7 w9 q0"), 0), 0x100), "[bin]");
    assert_string_equal(names_in(with_relocation(fields("q0x3000 w7 w-1 q0"), 0), 0x100), "[bin]");
}

TEST(damaged_relocations_leave_the_other_names) {
    assert_string_equal(
        names_in(with_relocation(PP_STR("short"), SHF_COMPRESSED), 0x100, 0x200),
        "[bin] f@@V1\nsymbols of bin are incomplete: bin: its .rela.plt is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(a_stub_is_named_after_its_function_and_not_after_init),
        SQL_TEST(with_branch_tracking_the_stubs_are_in_a_second_section),
        SQL_TEST(a_static_program_has_short_stubs),
        SQL_TEST(a_stub_of_arm64_is_found_from_any_of_its_instructions),
        SQL_TEST(a_stub_has_no_version_and_no_name_without_a_symbol),
        SQL_TEST(damaged_relocations_leave_the_other_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
