// The grammar of Rust's symbols. The names are synthetic; test_demangle.c has those of rustc.
#include "support/sql.h"

static const char *demangled(const char *name) {
    return query(format("SELECT pprof_demangle('%s', 'full')", name));
}

// The expected names are those of `c++filt -i`. For the quote and the number of 17 digits, which it
// gets wrong, they are llvm-cxxfilt's.
TEST(each_rule_of_v0_is_followed) {
    static const char *const cases[][2] = {
        {"_RINvC1a1bKpKanf_Kb0_Kb1_Kc61_Kca_Kce9_Kc0_E",
         "a::b::<_, -15, false, true, 'a', '\\n', '\\u{e9}', '\\u{0}'>"},
        {"_RINvC1a1bKc27_Kc1f_Ko123456789abcdef01_E",
         "a::b::<'\\'', '\\u{1f}', 0x123456789abcdef01>"},
        {"_RINvC1a1babcdefhijlmnopstuvxyzE",
         "a::b::<i8, bool, char, f64, str, f32, u8, isize, usize, i32, u32, i128, u128, _, i16, "
         "u16, (), ..., i64, u64, !>"},
        {"_RINvC1a1bRhQhPhOhAhj4_ShTETaETahEL_E",
         "a::b::<&u8, &mut u8, *const u8, *mut u8, [u8; 4], [u8], (), (i8,), (i8, u8), '_>"},
        {"_RINvC1a1bFUKChEaFK8C_unwindEuE",
         "a::b::<unsafe extern \"C\" fn(u8) -> i8, extern \"C-unwind\" fn()>"},
        {"_RINvC1a1bFG_QL0_hDNtC1a1TEL0_EuE", "a::b::<for<'a> fn(&'a mut u8, dyn a::T + 'a)>"},
        {"_RINvC1a1bDG_INtC1a2FnTRL0_hEEp6OutputuNtC1a4SendEL_E",
         "a::b::<dyn for<'a> a::Fn<(&'a u8,), Output = ()> + a::Send>"},
        {"_RINvC1a1bDNtC1a1Tp1Ahp1BaEL_E", "a::b::<dyn a::T<A = u8, B = i8>>"},
        {"_RINvC1a1bFGp_RL0_hRL1_hEuE",
         "a::b::<for<'a, 'b, 'c, 'd, 'e, 'f, 'g, 'h, 'i, 'j, 'k, 'l, 'm, 'n, 'o, 'p, 'q, 'r, 's, "
         "'t, 'u, 'v, 'w, 'x, 'y, 'z, '_26> fn(&'_26 u8, &'z u8)>"},
        {"_RNvYhNtC1a1T1f", "<u8 as a::T>::f"},
        {"_RNvXs0_C1ahNtB5_1T1fB5_", "<u8 as a::T>::f"},
        {"_RNSNvC1a1bs_6vtable", "a::b::{shim:vtable#1}"},
        {"_RNXNvC1a1b0", "a::b::{X#0}"},
        {"_RNvNvC1a1b0", "a::b"},
        {"_RNvC1a3_1ab.llvm.12", "a::1ab"},
        {"_RNvC1au10wgv71a119e", "a::日本語"},
        {"_RNvC1au9Gre_6ka8i", "a::Größe"},
        {"_RNvMINvC1a1bKc61_Kj1_DNtC1au7caf_dmap1AhEL_Eh1f", "<u8>::f"},
        {"_RINvC1a1bKj1_KB8_E", "a::b::<1, 1>"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_string_equal(demangled(cases[i][0]), cases[i][1]);
}

TEST(a_name_that_breaks_a_rule_is_kept) {
    static const char *const names[] = {"_RNvC1a9b",
                                        "_RNvC1a99999999999999999999999b",
                                        "_RNvC1ab",
                                        "_RN0C1a1b",
                                        "_RN~C1a1b",
                                        "_RNvCs$_1a1b",
                                        "_RNvB9_1b",
                                        "_RNvB_1b",
                                        "_RNvZ1b",
                                        "_RNvC1a1bC1cC1d",
                                        "_RINvC1a1bgE",
                                        "_RINvC1a1b~E",
                                        "_RINvC1a1bRL0_hE",
                                        "_RINvC1a1bKe61_E",
                                        "_RINvC1a1bKj1xE",
                                        "_RINvC1a1bDNtC1a1TEE",
                                        "_RNvC1au3a_A",
                                        "_RNvC1au3a_9",
                                        "_RNvC1au16a_99999999999999",
                                        "_RNvC1au6_99999a",
                                        "_RNvC1au4ib9b"};
    for (size_t i = 0; i < PP_COUNT(names); i++)
        assert_string_equal(demangled(names[i]), names[i]);
    const char *name = format("_RNvC1au257%s", repeated(PP_STR("a"), 257).at);
    assert_string_equal(demangled(name), name);
}

TEST(a_name_that_is_cut_off_is_kept) {
    const char *whole = "_RINvC1a1bFG_UKCQL0_Ahj4_DINtC1a2FnTaEEp1OuEL0_EPhKc61_E";
    assert_string_not_equal(demangled(whole), whole);
    for (int length = 0; whole[length]; length++) {
        const char *start = format("%.*s", length, whole);
        assert_string_equal(demangled(start), start);
    }
}

// Nothing of this path is printed, so only the count of steps ends it.
TEST(a_name_that_rereads_itself_without_end_is_kept) {
    const char *name = format("_RINvC1a1bMINvC1a1b%sEu%sE", repeated(PP_STR("h"), 8000).at,
                              repeated(PP_STR("B7_"), 200).at);
    assert_string_equal(demangled(name), name);
    name = format("_RINvC1a1bMINvC1a1b%sEuB7_E", repeated(PP_STR("h"), 8000).at);
    assert_string_equal(demangled(name), "a::b::<<()>, <()>>");
}

// The expected names are those of `c++filt -i`.
TEST(a_legacy_name_ends_with_its_hash_or_else_is_one_of_cxx) {
    static const char *const cases[][2] = {
        {"_ZN4a..b7_$LT$c$17h0123456789abcdefE", "a::b::<c$"},
        {"_ZN1a17h0123456789abcdefEi", "a::h0123456789abcdef(int)"},
        {"_ZN1a17h0123456789abcdegE", "a::h0123456789abcdeg"},
        {"_ZN1a17h0123456789abcdef17g0123456789abcdefE", "a::h0123456789abcdef::g0123456789abcdef"},
        {"_ZN17h0123456789abcdef9aE", "_ZN17h0123456789abcdef9aE"},
        {"_ZN1a17h0123456789abcdefE.llvm.1", "a"},
        {"_ZNK17h0123456789abcdef1aEv", "h0123456789abcdef::a() const"},
        {"_Z17h0123456789abcdefv", "h0123456789abcdef()"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_string_equal(demangled(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_rule_of_v0_is_followed),
        SQL_TEST(a_name_that_breaks_a_rule_is_kept),
        SQL_TEST(a_name_that_is_cut_off_is_kept),
        SQL_TEST(a_name_that_rereads_itself_without_end_is_kept),
        SQL_TEST(a_legacy_name_ends_with_its_hash_or_else_is_one_of_cxx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
