// pprof_package.
#include "support/sql.h"

static const char *package(const char *name) {
    return query(format("SELECT pprof_package('%s')", name));
}

TEST(it_ends_at_the_first_separator_after_the_last_slash) {
    assert_string_equal(package("main.main.func1"), "main");
    assert_string_equal(package("net/http.(*conn).serve"), "net/http");
    assert_string_equal(package("example.com/a.b/c.F"), "example.com/a.b/c");
    assert_string_equal(package("tokio::runtime::park"), "tokio");
    assert_string_equal(package("a:b::c"), "a:b");
}

TEST(brackets_are_left_aside) {
    assert_string_equal(package("std::vector<a::b>::at"), "std");
    assert_string_equal(package("slices.Sort[net/url.URL]"), "slices");
    assert_string_equal(package("main.f(a/b.c){d/e.f}"), "main");
    assert_string_equal(package("<a::B as c::D>::run"), "a");
    assert_string_equal(package("<fn() -> a::B>::call"), "a");
    assert_string_equal(package("a::operator<(b/c)"), "a");
    assert_string_equal(package("a>b.c"), "a>b");
}

TEST(it_is_empty_if_there_is_none) {
    static const char *const names[] = {"", "malloc", "[libc.so.6]", "f(a::b)", "a.b/c", "a:"};
    for (size_t i = 0; i < PP_COUNT(names); i++)
        assert_string_equal(package(names[i]), "");
}

TEST(any_value_gives_valid_text_or_null) {
    assert_rows("SELECT pprof_package(NULL), pprof_package(1.5), pprof_package(x'61ff002e62')",
                "NULL|1|a\\xff\\x00");
}

#define assert_package(name, expected) assert_string_equal(package(name), expected)

TEST(a_rust_method_belongs_to_the_crate_of_its_type) {
    assert_package("<&mut shop::Cart as core::fmt::Write>::write_str", "shop");
    assert_package("<<shop::A as b::B>::C as d::D>::e", "shop");
    assert_package("<alloc::vec::Vec<shop::Item>>::push", "alloc");
    assert_package("<u8 as core::fmt::Display>::fmt", "core");
    assert_package("<str>::len", "");
    assert_package("core::ptr::drop_in_place<shop::Cart>", "core");
}

TEST(return_types_operators_and_symbol_versions_do_not_count) {
    assert_package("std::vector<int> shop::make<int>(std::string const&) const", "shop");
    assert_package("unsigned long const* shop::find<a::b>", "shop");
    assert_package("decltype(a::b) shop::get<int>()", "shop");
    assert_package("std::string global<int>(int)", "");
    assert_package("non-virtual thunk to shop::Cart::total()", "shop");
    assert_package("shop::Money::operator/=(int)", "shop");
    assert_package("shop::Money::operator std::string() const", "shop");
    assert_package("std::ostream& shop::operator<< <int>(std::ostream&)", "shop");
    assert_package("operator/(shop::Money, int)", "");
    assert_package("memcpy@@GLIBC_2.14", "");
    assert_package("std::terminate()@GLIBCXX_3.4", "std");
    assert_package("node_modules/@scope/lib.run", "node_modules/@scope/lib");
    assert_package("int operators::add(int)", "operators");
}

TEST(a_java_method_belongs_to_what_precedes_its_class) {
    assert_package("java.util.TreeMap.put", "java.util");
    assert_package("java.util.TreeMap.<init>(java.util.Map)", "java.util");
    assert_package("java.lang.Object java.util.TreeMap.get(java.lang.Object)", "java.util");
    assert_package("com.shop.Cart$$Lambda$14/0x0000000800c03000.apply", "com.shop");
    assert_package("com.shop.Cart.lambda$total$0", "com.shop");
    assert_package("java/util/TreeMap.put_[j]", "java/util");
    assert_package("java/util/regex/Pattern$Slice.match", "java/util/regex");
    assert_package("com.sun.proxy.$Proxy12.invoke", "com.sun.proxy");
}

TEST(go_names_that_resemble_those_keep_their_package) {
    static const char *const in_main[] = {"server.Handle",
                                          "server.Handle.func1",
                                          "server.Handle.func1.2",
                                          "server.Handle.gowrap1",
                                          "server.Handle.deferwrap2",
                                          "server.Handle-fm",
                                          "run.All.each-range1",
                                          "run.New.(*T).set.func1",
                                          "run.Map[go.shape.int].func1",
                                          "glob..func1",
                                          "operator.Run",
                                          "F[go.shape.struct { A int }]"};
    for (size_t i = 0; i < PP_COUNT(in_main); i++)
        assert_package(format("main.%s", in_main[i]), "main");
    assert_package("github.com/a/Lib.parse", "github.com/a/Lib");
    assert_package("shop/Cart.Total", "shop/Cart");
    assert_package("shop/Cart.(*item).total", "shop/Cart");
    assert_package("shop/Cart.item.total", "shop/Cart");
    assert_package("shop/Cart/db.open", "shop/Cart/db");
    assert_package("k8s.io/operator/run.F", "k8s.io/operator/run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(it_ends_at_the_first_separator_after_the_last_slash),
        SQL_TEST(brackets_are_left_aside),
        SQL_TEST(it_is_empty_if_there_is_none),
        SQL_TEST(any_value_gives_valid_text_or_null),
        SQL_TEST(a_rust_method_belongs_to_the_crate_of_its_type),
        SQL_TEST(return_types_operators_and_symbol_versions_do_not_count),
        SQL_TEST(a_java_method_belongs_to_what_precedes_its_class),
        SQL_TEST(go_names_that_resemble_those_keep_their_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
