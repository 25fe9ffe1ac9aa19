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
    assert_string_equal(package("<a::B as c::D>::run"), "<a::B as c::D>");
    assert_string_equal(package("<fn() -> a::B>::call"), "<fn() -> a::B>");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(it_ends_at_the_first_separator_after_the_last_slash),
        SQL_TEST(brackets_are_left_aside),
        SQL_TEST(it_is_empty_if_there_is_none),
        SQL_TEST(any_value_gives_valid_text_or_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
