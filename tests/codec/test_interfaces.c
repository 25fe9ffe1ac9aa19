// What we declare of elfutils and liblzma, against their own headers.
#include "support/check.h"
#include "symbols/interfaces.h"

// A function that is declared otherwise does not compile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations
#define CHECK_FUNCTION(result, name, parameters)                                                   \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result parameters), #name);
// NOLINTEND(bugprone-macro-parentheses)
#define CHECK_NUMBER(name, value) assert_int_equal(name, value);
#define CHECK_FIELD(ours, theirs, field)                                                           \
    assert_int_equal(offsetof(struct ours, field), offsetof(theirs, field));                       \
    assert_int_equal(sizeof((struct ours *)0)->field, sizeof((theirs *)0)->field)
#define CHECK_ROOM(ours, theirs)                                                                   \
    assert_true(sizeof(struct ours) >= sizeof(theirs) && _Alignof(struct ours) >= _Alignof(theirs))
#define CHECK_UNSIGNED(type) assert_true(__builtin_types_compatible_p(type, unsigned))

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <elfutils/libdw.h>

PP_ELFUTILS_FUNCTIONS(CHECK_FUNCTION)

TEST(elfutils_is_as_we_declare_it) {
    PP_ELFUTILS_NUMBERS(CHECK_NUMBER)
    PP_DWARF_NUMBERS(CHECK_NUMBER)
    CHECK_UNSIGNED(Elf_Cmd);
    CHECK_UNSIGNED(Elf_Kind);
    CHECK_UNSIGNED(Elf_Type);
    CHECK_UNSIGNED(Dwarf_Cmd);

    CHECK_ROOM(pp_elf_data, Elf_Data);
    CHECK_FIELD(pp_elf_data, Elf_Data, d_buf);
    CHECK_FIELD(pp_elf_data, Elf_Data, d_type);
    CHECK_FIELD(pp_elf_data, Elf_Data, d_version);
    CHECK_FIELD(pp_elf_data, Elf_Data, d_size);

    CHECK_ROOM(pp_dwarf_die, Dwarf_Die);
    CHECK_FIELD(pp_dwarf_die, Dwarf_Die, addr);
    CHECK_FIELD(pp_dwarf_die, Dwarf_Die, cu);

    // We copy an attribute, and step through arrays of operations.
    assert_int_equal(sizeof(struct pp_dwarf_attribute), sizeof(Dwarf_Attribute));
    CHECK_FIELD(pp_dwarf_attribute, Dwarf_Attribute, code);
    assert_int_equal(sizeof(struct pp_dwarf_op), sizeof(Dwarf_Op));
    CHECK_FIELD(pp_dwarf_op, Dwarf_Op, atom);
    CHECK_FIELD(pp_dwarf_op, Dwarf_Op, number);
    CHECK_FIELD(pp_dwarf_op, Dwarf_Op, number2);
}

#else

TEST(elfutils_is_as_we_declare_it) {
    skip();
}

#endif

#ifdef PP_WITH_LZMA

#include <lzma.h>

PP_LZMA_FUNCTIONS(CHECK_FUNCTION)

TEST(liblzma_is_as_we_declare_it) {
    PP_LZMA_NUMBERS(CHECK_NUMBER)
    CHECK_UNSIGNED(lzma_ret);
    CHECK_UNSIGNED(lzma_action);
    CHECK_ROOM(pp_lzma_stream, lzma_stream);
    CHECK_FIELD(pp_lzma_stream, lzma_stream, next_in);
    CHECK_FIELD(pp_lzma_stream, lzma_stream, avail_in);
    CHECK_FIELD(pp_lzma_stream, lzma_stream, next_out);
    CHECK_FIELD(pp_lzma_stream, lzma_stream, avail_out);
}

#else

TEST(liblzma_is_as_we_declare_it) {
    skip();
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elfutils_is_as_we_declare_it),
        cmocka_unit_test(liblzma_is_as_we_declare_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
