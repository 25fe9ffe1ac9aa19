// pprof_demangle, and the filter of that name.
#include "support/addresses.h"

static const char *demangled(const char *name, const char *style) {
    return query(format("SELECT pprof_demangle('%s', '%s')", name, style));
}

// Two instances of a template, a function that its producer has named, and one in C.
static void bind_mangled(void) {
    bind_blob(":p", proto("1{1:$'samples' 2:$'count'}"
                          "2{1:[1] 2:[1]} 2{1:[2] 2:[2]} 2{1:[3] 2:[4]} 2{1:[4] 2:[8]}"
                          "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 4{1:3}} 4{1:4 4{1:4}}"
                          "5{1:1 2:$'_Z1fIiEvv' 3:$'_Z1fIiEvv'} 5{1:2 2:$'_Z1fIlEvv'}"
                          "5{1:3 2:$'own' 3:$'_Z1gi'} 5{1:4 2:$'main' 3:$'main'}"));
}

static const char *filtered(const char *option) {
    return query(format("SELECT group_concat(name || '=' || system_name, ' ') "
                        "FROM pprof_functions(pprof_filter(:p, '%s'))",
                        option));
}

TEST(other_names_are_unchanged) {
    static const char *const names[] = {"", "f", "i", "_", "_R", "_Realloc", "a<b>(c)", "f.cold"};
    for (size_t i = 0; i < PP_COUNT(names); i++)
        assert_string_equal(demangled(names[i], "simple"), names[i]);
    assert_string_equal(demangled("_Z1fv", "none"), "_Z1fv");
    assert_rows("SELECT pprof_demangle(NULL), pprof_demangle(1.5), pprof_demangle(x'61ff')",
                "NULL|1.5|a\\xff");
}

// The expected names are what c++filt gives for the whole symbols, less the hash.
TEST(a_half_demangled_rust_name_is_finished) {
    static const char *const cases[][2] = {
        {"shop::run::h0123456789abcdef", "shop::run"},
        {"shop::run::h0123456789abcdef.llvm.123", "shop::run"},
        {"_$LT$shop..Cart$u20$as$u20$core..fmt..Debug$GT$::fmt::h0123456789abcdef",
         "<shop::Cart as core::fmt::Debug>::fmt"},
        {"a::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef", "a::{{closure}}"},
        {"drop_$LT$$LP$$RF$a$C$$BP$b$SP$$RP$$GT$::h0123456789abcdef", "drop_<(&a,*b@)>"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_string_equal(demangled(cases[i][0], "simple"), cases[i][1]);
        assert_string_equal(demangled(cases[i][0], "full"), cases[i][1]);
        assert_string_equal(demangled(cases[i][0], "none"), cases[i][0]);
    }
    assert_string_equal(demangled("caf$ue9$::h0123456789abcdef", "simple"), "café");
}

TEST(what_is_no_rust_escape_or_hash_is_kept) {
    static const char *const paths[] = {"$XY$", "$u$", "$u20", "$u0$", "$ud800$", "$u110000$"};
    for (size_t i = 0; i < PP_COUNT(paths); i++)
        assert_string_equal(demangled(format("%s::h0123456789abcdef", paths[i]), "simple"),
                            paths[i]);
    static const char *const names[] = {"a..b::h0123456789abcde", "a..b::h0123456789abcdef0",
                                        "a..bh0123456789abcdef", "::h0123456789abcdef", "f@plt"};
    for (size_t i = 0; i < PP_COUNT(names); i++)
        assert_string_equal(demangled(names[i], "simple"), names[i]);
}

TEST(a_wrong_style_is_an_error) {
    assert_error("SELECT pprof_demangle('f', 'short')",
                 "pprof_demangle: no demangling style 'short'; there are simple, templates, full "
                 "and none");
}

TEST(it_is_allowed_in_a_schema_and_in_the_sandbox) {
    assert_rows("PRAGMA trusted_schema = OFF; SELECT pprof_config('sandbox', 1);"
                "CREATE VIEW v AS SELECT pprof_demangle('main'); SELECT * FROM v",
                "1\nmain");
}

TEST(names_are_those_of_pprof) {
    pp_str rest = symbols_file("demangle.tsv");
    size_t count = 0;
    for (pp_split(&rest, '\n'); rest.len > 0; count++) {
        pp_str line = pp_split(&rest, '\n');
        const char *name = pp_copy(test_pool(), pp_split(&line, '\t')).at;
        assert_str(pp_split(&line, '\t'), demangled(name, "simple"));
        assert_str(line, demangled(name, "full"));
    }
    assert_int_equal(count, 92);
}

TEST(each_style_shows_more) {
    static const char *const cases[][4] = {
        {"_ZNK3geo3VecIiLi8EEltERKS1_", "geo::Vec::operator<", "geo::Vec<int, 8>::operator<",
         "geo::Vec<int, 8>::operator<(geo::Vec<int, 8> const&) const"},
        {"_ZZ1fiENKUllE_clEl", "f()::{lambda(long)#1}::operator()",
         "f()::{lambda(long)#1}::operator()", "f(int)::{lambda(long)#1}::operator()(long) const"},
        {"_ZlsIiEvT_", "operator<<", "operator<< <int>", "void operator<< <int>(int)"},
        {"_Z11my_operatorIiEvv", "my_operator", "my_operator<int>", "void my_operator<int>()"},
        {"_ZN12_GLOBAL__N_11fEv.isra.0.cold", "(anonymous namespace)::f",
         "(anonymous namespace)::f", "(anonymous namespace)::f()"},
        {"__Z1fi", "f", "f", "f(int)"},
        {"_Z1fIiEvT_@plt", "f@plt", "f<int>@plt", "void f<int>(int)@plt"},
        {"_ZN1a1b17h0123456789abcdefE.llvm.123", "a::b", "a::b", "a::b"},
        {"_RINvC1a1bFEhE", "a::b::<>", "a::b::<fn() -> u8>", "a::b::<fn() -> u8>"},
        {"_Z10a_operatorIiEvv", "a_operator", "a_operator<int>", "void a_operator<int>()"},
        {"_Z1fIXgtLi1ELi2EEEvv", "f", "f<((1)>(2))>", "void f<((1)>(2))>()"},
        {"_ZN1AcvT_IiEEPT_", "A::operator int", "A::operator int<int>",
         "A::operator int<int>(int*)"},
        {"_ZN3cvt1TE", "cvt::T", "cvt::T", "cvt::T"},
        {"_Z1fIJiEEv1AIXsZT_EE", "f", "f<int>", "void f<int>(A<1>)"},
        {"_ZZ1fIJiEEvDpT_ENKUlvE_clEv", "f()::{lambda()#1}::operator()",
         "f<int>()::{lambda()#1}::operator()", "f<int>(int)::{lambda()#1}::operator()() const"},
        {"_RNvMC1aINtC1a2B1hE1f", "<a::B1<>>::f", "<a::B1<u8>>::f", "<a::B1<u8>>::f"},
        {"_RNvMC1aINtC1au7caf_dmahE1f", "<a::café<>>::f", "<a::café<u8>>::f", "<a::café<u8>>::f"},
        {"_RNvMC1aINCNvC1a1b0hE1f", "<a::b::{closure#0}<>>::f", "<a::b::{closure#0}<u8>>::f",
         "<a::b::{closure#0}<u8>>::f"},
        {"_RINvC1a1bFG_RL0_hEuE", "a::b::<>", "a::b::<for<'a> fn(&'a u8)>",
         "a::b::<for<'a> fn(&'a u8)>"},
        {"_RINvC1a1bFG0_RL0_hRL1_hEuE", "a::b::<>", "a::b::<for<'a, 'b> fn(&'b u8, &'a u8)>",
         "a::b::<for<'a, 'b> fn(&'b u8, &'a u8)>"},
        {"_RNvC0_1a", "::a", "::a", "::a"},
        {"_RNvC1a4FG12", "a::FG12", "a::FG12", "a::FG12"},
        {"_RNvCsFGabc_3foo6XDGabc", "foo::XDGabc", "foo::XDGabc", "foo::XDGabc"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_string_equal(demangled(cases[i][0], "simple"), cases[i][1]);
        assert_string_equal(demangled(cases[i][0], "templates"), cases[i][2]);
        assert_string_equal(demangled(cases[i][0], "full"), cases[i][3]);
    }
}

// libiberty's parser of trees takes only one of the two spellings of A<T>::x, and which is chance.
// The expected name is that of c++filt.
TEST(a_name_with_a_pack_may_have_an_unresolved_name_in_either_spelling) {
    const char *expected = "void f<int>(B<A<int>::x>, int)";
    assert_string_equal(demangled("_Z1fIJiEEv1BIXsr1AIiEE1xEEDpT_", "full"), expected);
    assert_string_equal(demangled("_Z1fIJiEEv1BIXsr1AIiE1xEEDpT_", "full"), expected);
}

// The expected name is that of c++filt. libstdc++ 12 does not know the type.
TEST(a_name_with_a_pack_may_have_a_type_that_only_some_releases_know) {
#ifndef PP_WITH_IBERTY
    skip();
#endif
    assert_string_equal(demangled("_Z1fIJiEEvDpT_DF16_", "full"), "void f<int>(int, _Float16)");
}

static const char *times(const char *piece, size_t count) {
    return repeated(pp_cstr(piece), count).at;
}

// A function's parameters, each a pair of the one before it.
static const char *pairs(size_t count) {
    const char *list = "1AIiE";
    for (size_t i = 0; i < count; i++) {
        char last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];
        list = format("%sS_IS%c_S%c_E", list, last, last);
    }
    return list;
}

TEST(a_name_that_would_take_for_ever_is_kept) {
    assert_string_equal(demangled(format("_Z1f%s", pairs(1)), "full"),
                        "f(A<int>, A<A<int>, A<int> >)");
    const char *names[] = {
        format("_Z1f%s", pairs(35)),                                     // output
        format("_Z1fDpFv%sE", pairs(35)),                                // a search for a pack
        format("_ZN1Acv%si%sEv", times("T_I", 99), times("E", 99)),      // backtracking
        format("_Z1f%si", times("P", 100000)),                           // the stack
        format("_RINvC1a1b%shE", times("R", 10000)),                     // the same in Rust
        "_RNvMINvC1a1bFGzzzzzzzzzz_EuEu1f",                              // unprinted lifetimes
        "_RINvC1a1bFGzzzzzzzzzz_EuE",                                    // printed ones
        format("_RINvC1a9000%s%sE", times("b", 9000), times("B0_", 99)), // output
    };
    for (size_t i = 0; i < PP_COUNT(names); i++)
        assert_string_equal(demangled(names[i], "full"), names[i]);
}

TEST(a_name_that_is_malformed_or_too_long_is_kept) {
    assert_string_equal(demangled("_Z1fDp", "full"), "_Z1fDp");
    assert_rows("SELECT pprof_demangle('_Z1fv' || char(0)), pprof_demangle('_R' || char(0))",
                "_Z1fv\\x00|_R\\x00");
    const char *name = format("_Z1019%s", times("f", 1019)); // 1,025 bytes
    assert_string_equal(demangled(name, "simple"), name);
    assert_string_equal(demangled(format("_Z1018%s", times("f", 1018)), "simple"),
                        times("f", 1018));
}

TEST(the_filter_names_functions_that_have_only_a_system_name) {
    bind_blob(":p", proto("1{1:$'samples' 2:$'count'} 2{1:[1 2 3] 2:[1]}"
                          "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 4{1:3}} 5{1:1 3:$'_Z1fv' 4:$'a.cc'}"
                          "5{1:2 3:$'_Z1fv' 4:$'b.cc'} 5{1:3 3:$'main'}"));
    assert_string_equal(filtered("demangle"), "f=_Z1fv f=_Z1fv main=main");
}

TEST(the_filter_renames_functions_and_keeps_the_original) {
    bind_mangled();
    assert_string_equal(filtered("demangle"), "f=_Z1fIiEvv f=_Z1fIlEvv own=_Z1gi main=main");
    assert_string_equal(filtered("demangle=full"),
                        "void f<int>()=_Z1fIiEvv void f<long>()=_Z1fIlEvv g(int)=_Z1gi main=main");
    assert_rows("SELECT name, flat FROM pprof_top(pprof_filter(:p, 'demangle', 'focus=^f$'))",
                "f|3");
    assert_rows("SELECT group_concat(name) FROM pprof_functions("
                "pprof_filter(:p, 'demangle', 'demangle=none'))",
                "_Z1fIiEvv,_Z1fIlEvv,_Z1gi,main");
}

#define WARNINGS                                                                                   \
    "SELECT value FROM pprof_meta(pprof_filter('p', 'demangle=%s')) WHERE key = 'warning'"

TEST(a_refused_name_is_a_warning_only_where_libiberty_might_do_better) {
    write_file("p", pp_cstr(format("_Z1f%s;_RX;_Z1gv 1\n", pairs(35))));
#ifdef PP_WITH_IBERTY
    assert_rows(format(WARNINGS, "full"), "");
#else
    assert_rows(
        format(WARNINGS, "full"),
        "some C++ names stay mangled, because this build has no libiberty, and the system's "
        "C++ library is missing or cannot be trusted with them; on Debian or Ubuntu, install "
        "libiberty-dev and build again");
#endif
    assert_rows(format(WARNINGS, "none"), "");
    assert_rows(format(WARNINGS, "simple"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(other_names_are_unchanged),
        SQL_TEST(a_half_demangled_rust_name_is_finished),
        SQL_TEST(what_is_no_rust_escape_or_hash_is_kept),
        SQL_TEST(a_wrong_style_is_an_error),
        SQL_TEST(it_is_allowed_in_a_schema_and_in_the_sandbox),
        SQL_TEST(names_are_those_of_pprof),
        SQL_TEST(each_style_shows_more),
        SQL_TEST(a_name_with_a_pack_may_have_an_unresolved_name_in_either_spelling),
        SQL_TEST(a_name_with_a_pack_may_have_a_type_that_only_some_releases_know),
        SQL_TEST(a_name_that_would_take_for_ever_is_kept),
        SQL_TEST(a_name_that_is_malformed_or_too_long_is_kept),
        SQL_TEST(the_filter_names_functions_that_have_only_a_system_name),
        SQL_TEST(the_filter_renames_functions_and_keeps_the_original),
        SQL_TEST(a_refused_name_is_a_warning_only_where_libiberty_might_do_better),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
