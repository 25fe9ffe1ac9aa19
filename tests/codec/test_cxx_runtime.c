// C++ names from the system's C++ library. A build with libiberty has no other use for this code.
#include "support/check.h"
#include "symbols/cxx_runtime.h"

static const char *demangled(const char *name, bool with_parameters) {
    pp_buffer out = pp_buffer_in(test_pool());
    char *copy = (char *)format("%s", name);
    bool is_done = pp_demangle_by_runtime(&out, copy, with_parameters);
    assert_string_equal(copy, name);
    return is_done ? pp_copy(test_pool(), pp_contents(&out)).at : "refused";
}

// The expected names are those of `c++filt -i -p`, and of `c++filt -i`.
TEST(parameters_can_be_left_out) {
    static const char *const cases[][3] = {
        {"_Z1fi", "f", "f(int)"},
        {"_Z1fIiEvT_", "f<int>", "void f<int>(int)"},
        {"_Z1fB3tagv", "f[abi:tag]", "f[abi:tag]()"},
        {"_ZSt4swapIiEvRT_S1_", "std::swap<int>", "void std::swap<int>(int&, int&)"},
        {"_ZNKR1A1fEv", "A::f", "A::f() const &"},
        {"_ZNVO1AIiE1fIlEEvv", "A<int>::f<long>", "void A<int>::f<long>() volatile &&"},
        {"_ZN1A4SAFEEv", "A::SAFE", "A::SAFE()"},
        {"_Z1fIJiiEEvDpT_", "f<int, int>", "void f<int, int>(int, int)"},
        {"_ZZ1fIiEvT_EN5Space5spawnEv", "f<int>(int)::Space::spawn", "f<int>(int)::Space::spawn()"},
        {"_ZThn8_N1A1fEi", "non-virtual thunk to A::f(int)", "non-virtual thunk to A::f(int)"},
        {"_ZGVZ1fvE1x", "guard variable for f()::x", "guard variable for f()::x"},
        {"_ZN1A", "refused", "refused"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_string_equal(demangled(cases[i][0], false), cases[i][1]);
        assert_string_equal(demangled(cases[i][0], true), cases[i][2]);
    }
}

TEST(a_name_that_could_expand_without_end_is_refused) {
    const char *pairs = "1AIiE"; // Each is a pair of the one before it.
    for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++)
        pairs = format("%sS_IS%c_S%c_E", pairs, *last, *last);
    assert_string_equal(demangled(format("_Z1f%s", pairs), false), "f");
    assert_string_equal(demangled(format("_Z1f%s", pairs), true), "refused");
    assert_string_equal(demangled(format("_Z1fI%sEvv", pairs), false), "refused");

    const char *function = "1fIiEvT_"; // Each is the argument of the next, which says it thrice.
    for (size_t i = 0; i < 30; i++)
        function = format("1fIZ%sE1xEvT_T_", function);
    assert_string_equal(demangled(format("_Z%s", function), true), "refused");

    const char *packs = "T_"; // Each is repeated for every item of the one around it.
    for (size_t i = 0; i < 12; i++)
        packs = format("Dp1AIT_%sE", packs);
    assert_string_equal(demangled(format("_Z1fIJiiiiiiiiiiEEv%s", packs), true), "refused");
}

// The identifier looks like back references, and each start of it is tried.
TEST(all_the_tries_at_one_name_share_a_limit) {
    const char *identifier = repeated(PP_STR("S_"), 400).at;
    const char *name = format("_Z800%sv", identifier);
    assert_string_equal(demangled(name, true), format("%s()", identifier));
    assert_string_equal(demangled(name, false), "refused");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_can_be_left_out),
        cmocka_unit_test(a_name_that_could_expand_without_end_is_refused),
        cmocka_unit_test(all_the_tries_at_one_name_share_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
