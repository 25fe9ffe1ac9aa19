// pprof_flamegraph, as text. tests/interfaces/browser has what needs a browser.
#include "support/stacks.h"

static pp_str draw(const char *arguments) {
    return query_bytes(format("SELECT pprof_flamegraph(%s)", arguments));
}

// What lies between the next `open` and the `close` after it, which `rest` moves past.
static pp_str next_between(pp_str *rest, const char *open, const char *close) {
    *rest = pp_skip(*rest, pp_min(rest->len, pp_find(*rest, pp_cstr(open)) + strlen(open)));
    pp_str found = pp_slice(*rest, 0, pp_find(*rest, pp_cstr(close)));
    *rest = pp_skip(*rest, found.len);
    return found;
}

// Each such piece of the group that has this class, and a '|' after it.
static pp_str pieces(pp_str svg, const char *group, const char *open, const char *close) {
    pp_str rest = next_between(&svg, format("<g class=\"%s\"", group), "</g>");
    pp_buffer out = pp_buffer_in(test_pool());
    while (pp_find(rest, pp_cstr(open)) < rest.len) {
        pp_put(&out, next_between(&rest, open, close));
        pp_put_char(&out, '|');
    }
    return pp_contents(&out);
}

static pp_str tooltips(pp_str svg) {
    return pieces(svg, "pprof-boxes", "<title>", "</title>");
}

static pp_str attributes(pp_str svg, const char *name) {
    return pieces(svg, "pprof-boxes", format(" %s=\"", name), "\"");
}

static pp_str labels(pp_str svg) {
    pp_buffer out = pp_buffer_in(test_pool());
    for (pp_str rest = pieces(svg, "pprof-labels", "<text ", "</text>"); rest.len > 0;) {
        pp_split(&rest, '>');
        pp_put(&out, pp_split(&rest, '|'));
        pp_put_char(&out, '|');
    }
    return pp_contents(&out);
}

// Its boxes have 1,000 pixels.
static pp_str draw_static(const char *source, const char *base) {
    return draw(format("%s, NULL, %s, 'static', 'width=1024'", source, base));
}

static size_t occurrences(pp_str text, const char *needle) {
    size_t count = 0;
    for (size_t at; (at = pp_find(text, pp_cstr(needle))) < text.len; count++)
        text = pp_skip(text, at + 1);
    return count;
}

#define assert_once(text, needle) assert_int_equal(occurrences(text, needle), 1)
#define assert_never(text, needle) assert_int_equal(occurrences(text, needle), 0)

#define USAGE "call it as pprof_flamegraph(source [, sample_type [, base [, option, ...]]])"
#define GREY "#e4e4e7|"
#define RED "#f7766a|"
#define BLUE "#6fabf7|"

// A profile of one stack with this many frames named by `frame`, which ends with ';'.
static void bind_tower(pp_str frame, size_t depth) {
    bind_text(":stack", joined(repeated(frame, depth), (pp_str){"leaf", sizeof "leaf"}).at);
    bind_blob(":p", query_bytes("SELECT pprof_build(:stack, 1)"));
}

TEST(boxes_are_the_call_tree) {
    bind_stacks(":p", "main;parse;lex 30\nmain;parse 20\nmain;eval 25\nidle 25\nunused 0");
    pp_str svg = draw_static(":p", "NULL");
    assert_str(tooltips(svg), "all\n100 (100.00%)|idle\n25 (25.00%), self 25 (25.00%)|"
                              "main\n75 (75.00%)|eval\n25 (25.00%), self 25 (25.00%)|"
                              "parse\n50 (50.00%), self 20 (20.00%)|"
                              "lex\n30 (30.00%), self 30 (30.00%)|");
    assert_str(attributes(svg, "x"), "0|0|250|250|500|500|");
    assert_str(attributes(svg, "width"), "999|249|749|249|499|299|");
    assert_str(attributes(draw(":p"), "x"), "0.00%|0.00%|25.00%|25.00%|50.00%|50.00%|");
    assert_str(attributes(svg, "y"), "0|18|18|36|36|54|");
    assert_once(svg, ">samples: 100</text>");
    assert_never(draw(":p"), " id=");
}

TEST(values_are_in_human_units_of_the_chosen_type) {
    bind_blob(":p", proto("1{1:$'space' 2:$'bytes'} 1{1:$'cpu' 2:$'nanoseconds'}"
                          "2{2:[3670016 1250000000]}"));
    assert_str(tooltips(draw(":p")), "all\n1.25s (100.00%), self 1.25s (100.00%)|");
    assert_once(draw(":p, 'space'"), ">space: 3.50MB</text>");
    assert_once(draw(":p, 0"), ">space: 3.50MB</text>");
}

TEST(a_box_too_narrow_to_see_is_only_in_the_data) {
    bind_stacks(":p", "wide 999999999997\nneedle 3");
    assert_str(attributes(draw_static(":p", "NULL"), "width"), "999|999|");
    assert_never(draw_static(":p", "NULL"), "needle");
    assert_once(draw(":p"), "\tneedle\n");
}

TEST(narrow_boxes_of_one_colour_are_drawn_as_one) {
    bind_stacks(":p", "p.a 2\np.b 1\np.c 3\nwide 994");
    pp_str svg = draw_static(":p", "NULL");
    assert_str(attributes(svg, "d"), "M0 18H6v17H0z|");
    assert_str(labels(svg), "all|wide|");
}

TEST(the_data_has_every_call) {
    bind_stacks(":p", "b;net/http.Get 33\na -2");
    pp_str data = draw(":p");
    data = next_between(&data, "<metadata class=\"pprof-data\">", "</metadata>");
    assert_once(pp_split(&data, '\n'), "{\"count\":4,");
    assert_str(pp_split(&data, '\n'), "??\?B@ACC?D?`@");
    assert_once(data, "\tnet/\thttp.\tGet");
    bind_text(":name", "App\\x01\\\x01");
    assert_once(draw("pprof_build(:name, 1)"), "\tApp\\x5cx01\\x5c\\x01<");
}

TEST(labels_keep_the_name_of_the_function) {
    static const struct {
        const char *name;
        int pixels;
        const char *label;
    } cases[] = {
        {"net/http.(*conn).serve", 200, "net/http.(*conn).serve"},
        {"net/http.(*conn).serve", 125, "http.(*conn).serve"},
        {"net/http.(*conn).serve", 100, "(*conn).serve"},
        {"net/http.(*conn).serve", 50, "serve"},
        {"net/http.(*conn).serve", 33, "se\u2026"},
        {"example.org/cart/v2.Total", 100, "cart/v2.Total"},
        {"example.org/cart/v2.Total", 60, "Total"},
        {"main.serve.func1.2", 100, "serve.func1.2"},
        {"resize.isra.0", 62, "resize.i\u2026"},
        {"ns::resize(int) [clone .isra.0]", 56, "resize\u2026"},
        {"search::(anonymous namespace)::Build", 100, "Build"},
        {"(anonymous namespace)::Build", 100, "Build"},
        {"std::pair<a::b, c> ns::make<d::e>", 90, "make&lt;d::e&gt;"},
        {"search::Index::operator()", 125, "Index::operator()"},
        {"search::Index::operator", 125, "Index::operator"},
        {"search::Index::operators", 70, "operators"},
        {"search::Index::operator_id", 80, "operator_id"},
        {"application::handle_connection", 125, "handle_connection"},
        {"Table<fn() -> a::b>::get", 50, "get"},
        {"<bool as core::fmt::Debug>::fmt", 100, "fmt"},
        {"app::run::{{closure}}::h0123456789abcdef", 45, "run::\u2026"},
        {"java.util.HashMap.get", 100, "HashMap.get"},
        {"www/index.php", 80, "index.php"},
        {"handle (app/views.py:12)", 60, "handle\u2026"},
        {"memcpy@@GLIBC_2.2.5", 72, "memcpy\u2026"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        bind_text(":name", cases[i].name);
        bind_blob(":p",
                  query_bytes(format(
                      "SELECT pprof_build(column1, column2) FROM (VALUES (:name, %d), ('~', %d))",
                      cases[i].pixels, 1000 - cases[i].pixels)));
        assert_str(labels(draw_static(":p", "NULL")), format("all|%s|~|", cases[i].label));
    }
}

TEST(a_package_has_one_colour_in_every_graph) {
    bind_stacks(":p", "net/http.Get;sort.Slice;net/http.Post 1");
    bind_stacks(":q", "sort.Ints;net/http.Head 1");
    pp_str colours = attributes(draw(":p"), "fill");
    pp_split(&colours, '|');
    const char *http = pp_copy(test_pool(), pp_split(&colours, '|')).at;
    const char *sort = pp_copy(test_pool(), pp_split(&colours, '|')).at;
    assert_string_not_equal(http, sort);
    assert_str(pp_split(&colours, '|'), http);
    assert_str(attributes(draw(":q"), "fill"), format(GREY "%s|%s|", sort, http));
}

TEST(a_base_colours_by_change_in_share) {
    bind_stacks(":p", "down 1\nsame 4\nup 5");
    bind_stacks(":base", "up 20\nsame 40\ndown 40");
    pp_str svg = draw(":p, NULL, :base");
    assert_str(attributes(svg, "fill"), GREY BLUE GREY RED);
    assert_str(tooltips(svg), "all\n10 (100.00%)\nbase 100 (100.00%), 0 points\n"
                              "absolute change -90, to 0.10 times the base|"
                              "down\n1 (10.00%), self 1 (10.00%)\nbase 40 (40.00%), -30.00 points\n"
                              "absolute change -39, to 0.03 times the base|"
                              "same\n4 (40.00%), self 4 (40.00%)\nbase 40 (40.00%), 0 points\n"
                              "absolute change -36, to 0.10 times the base|"
                              "up\n5 (50.00%), self 5 (50.00%)\nbase 20 (20.00%), +30.00 points\n"
                              "absolute change -15, to 0.25 times the base|");
    assert_once(svg, ">The total shrank, so a larger share may be a smaller value.<");
    assert_once(svg, ">samples: 10, base 100</text>");
    assert_once(svg, ">-30.00</text>");
    assert_once(svg, ">+30.00 points of share</text>");
}

TEST(the_absolute_change_can_colour_instead) {
    bind_stacks(":p", "down 1\nsame 8\nup 5");
    bind_stacks(":base", "down 5\nsame 8\nup 1");
    pp_str svg = draw(":p, NULL, :base, 'absolute', 'static'");
    assert_str(attributes(svg, "fill"), GREY BLUE GREY RED);
    assert_once(svg, ">-4</text>");
    assert_once(svg, ">+4 absolute change</text>");
    assert_int_equal(occurrences(svg, "\nabsolute change 0<"), 2);
    assert_never(svg, "points of share");
    assert_never(svg, "The total");
    assert_once(draw(":p, NULL, :base, 'absolute'"), "points of share");
    assert_true(
        pp_equal(draw(":p, NULL, NULL, 'absolute', 'static'"), draw(":p, NULL, NULL, 'static'")));
}

TEST(what_grew_with_the_total_is_red_only_by_absolute_change) {
    bind_stacks(":p", "a 500\nb 500");
    bind_stacks(":base", "a 100\nb 100");
    assert_str(attributes(draw(":p, NULL, :base"), "fill"), GREY GREY GREY);
    assert_once(draw(":p, NULL, :base"),
                ">The total grew, so a smaller share may be a larger value.<");
    pp_str colours = attributes(draw(":p, NULL, :base, 'absolute'"), "fill");
    assert_true(pp_starts_with(colours, PP_STR(RED)));
    assert_never(colours, GREY);
    assert_once(draw(":p, NULL, :p, 'absolute'"), ">+10 absolute change<");
}

TEST(what_only_the_base_has_stands_beside_the_profile) {
    bind_stacks(":p", "a;x 3\nb;new 1");
    bind_stacks(":base", "a;x 6\nb;x;old 2");
    pp_str svg = draw_static(":p", ":base");
    assert_str(labels(svg), "all|a|x|b|new|paths only in base|b|x|old|");
    assert_str(attributes(svg, "x"), "0|0|0|600|600|800|800|800|800|");
    assert_str(attributes(svg, "width"), "799|599|599|199|199|199|199|199|199|");
    assert_str(attributes(svg, "fill"), GREY GREY GREY GREY RED GREY GREY BLUE BLUE);
    assert_once(
        svg, "new\n1 (25.00%), self 1 (25.00%)\nthis call path is not in the base, +25.00 points\n"
             "absolute change +1<");
    assert_once(svg, "b\ncall paths below that only the base has: 2 (25.00%)<");
    assert_once(svg, "old\nthis call path is only in the base: 2 (25.00%)<");
}

TEST(either_side_of_a_comparison_may_be_empty) {
    bind_stacks(":some", "a 1");
    bind_stacks(":none", "a 0");
    assert_str(attributes(draw(":some, NULL, :none"), "fill"), RED RED);
    assert_str(labels(draw(":none, NULL, :some")), "paths only in base|a|");
    assert_once(draw(":none, NULL, :none"), "Nothing to draw");
}

TEST(negative_values_are_as_wide_as_positive_ones) {
    bind_stacks(":p", "main;up 5\nmain;down -5\ncancelled 5\ncancelled -5");
    pp_str svg = draw_static(":p", "NULL");
    assert_str(attributes(svg, "width"), "999|999|499|499|");
    assert_str(attributes(svg, "fill"), GREY GREY BLUE RED);
    assert_once(svg, "down\n-5 (-25.00%)");
    assert_once(svg, ">negative</text>");
}

TEST(a_difference_says_what_its_shares_are_of) {
    bind_stacks(":p", "up 7\ndown -3");
    assert_once(draw(":p"), ">samples: a difference of +4<");
    assert_once(draw(":p"), ">Shares are of 10, the sum of both without their signs.<");
    bind_blob(":q",
              proto("1{1:$'n' 2:$'count'} 2{1:[1] 2:[7]} 2{2:[-3] 3{1:$'pprof::base' 2:$'true'}}"
                    "4{1:1}"));
    assert_once(draw(":q"), ">Shares are of 3, the total of the base.<");
}

TEST(a_tiny_share_is_not_zero) {
    bind_stacks(":p", "a 99999\nb 1");
    bind_stacks(":base", "a 1");
    assert_once(draw(":p, NULL, :base"), "base 1 (100.00%), -0.0010 points\n");
    bind_stacks(":q", "a;b 1000000000000\na -3");
    assert_once(draw(":q"), "self -3 (-3.0e-10%)<");
}

TEST(each_side_keeps_its_own_scale) {
    bind_blob(":p", proto("1{1:$'cpu' 2:$'milliseconds'} 2{2:[1500]}"));
    bind_blob(":base", proto("1{1:$'cpu' 2:$'nanoseconds'} 2{2:[750000000]}"));
    assert_once(draw(":p, NULL, :base"), ">cpu: 1.50s, base 750ms<");
    write_file("whole", PP_STR("a 30\nb 10\n"));
    write_file("parts", PP_STR("a 12.5\nb 37.5\n"));
    assert_once(
        draw("'whole', NULL, 'parts'"),
        "base 12.5 (25.00%), +50.00 points\nabsolute change +17.5, to 2.40 times the base<");
    assert_once(draw("'parts', NULL, 'whole'"), "absolute change -17.5,");
    assert_once(draw(":p, NULL, :base"), ">+750ms absolute change<");
}

TEST(two_counts_are_a_comparison_unless_one_is_asked_for) {
    write_file("two", PP_STR("main;parse 2 8\nmain;emit 8 2\n"));
    assert_once(draw("'two'"), "base 2 (20.00%), +60.00 points\n");
    assert_never(draw_static("'two'", "'two'"), "+60.00");
    assert_once(draw("'two', 'after'"), ">after: 10</text>");
    bind_blob(":p", proto("1{1:$'before' 2:$'apples'} 1{1:$'after' 2:$'pears'} 2{2:[2 8]}"));
    assert_once(draw(":p"), "absolute change +6,");
}

TEST(options_give_a_title_a_width_and_a_static_graph) {
    bind_stacks(":p", "a 1");
    pp_str svg = draw(":p, NULL, NULL, 'title=<a> = b', 'width=640'");
    assert_once(svg, ">&lt;a&gt; = b</text>");
    assert_once(svg, ">samples: 1</text>");
    assert_once(svg, "class=\"pprof-flamegraph\" width=\"640\"");
    assert_once(svg, "<script>");
    svg = draw(":p, NULL, NULL, 'static'");
    assert_once(svg, "class=\"pprof-flamegraph\" width=\"1200\"");
    assert_once(svg, "<svg");
    assert_never(svg, "<script");
    assert_never(svg, "<metadata");
    assert_never(svg, "%\"");
}

TEST(reversed_stacks_have_callers_below_and_no_self) {
    bind_stacks(":p", "main;lex 3");
    pp_str svg = draw("pprof_filter(:p, 'reverse'), NULL, NULL, 'reversed'");
    assert_str(tooltips(svg), "all\n3 (100.00%)|lex\n3 (100.00%)|main\n3 (100.00%)|");
    assert_once(svg, ">Width is share; callees are above callers.<");
}

TEST(a_bad_option_is_refused) {
    bind_stacks(":p", "a 1");
    assert_error("SELECT pprof_flamegraph(:p, NULL, NULL, 'static=1')",
                 "pprof_flamegraph: unknown option 'static=1'; "
                 "the options are title=TEXT, width=PIXELS, static, absolute and reversed");
    static const char *const widths[] = {"", "99", "30001", "-800", "800px", "1e3"};
    for (size_t i = 0; i < PP_COUNT(widths); i++)
        assert_error(format("SELECT pprof_flamegraph(:p, NULL, NULL, 'width=%s')", widths[i]),
                     format("pprof_flamegraph: width must be a whole number of pixels "
                            "from 100 to 30000, not '%s'",
                            widths[i]));
    assert_error("SELECT pprof_flamegraph(:p, NULL, NULL, NULL)",
                 "pprof_flamegraph: each option must be text, such as 'title=TEXT'; " USAGE);
}

TEST(an_empty_graph_says_why) {
    bind_blob(":p", proto("6:''"));
    assert_once(draw(":p"), "Nothing to draw: no sample has a value.");
    assert_never(draw(":p"), "<script");
    bind_stacks(":q", "a 5\na -5");
    assert_once(draw(":q"), "Nothing to draw: the values cancel out.");
}

TEST(names_stay_text) {
    bind_blob(":p", proto("1{1:$'<t\\xff>' 2:$'<u>'} 2{1:[1] 2:[1]} 4{1:1 4{1:1}} 5{1:1 2:$'"
                          "<script>&]]>\\x00\\x01\\x0a\\x7f\\xc2\\x85\\xef\\xbf\\xbe\\xef\\xbf\\xbf"
                          "\\xff\\xc3\\xa9'}"));
    pp_str svg = draw(":p");
    const char *name =
        "&lt;script&gt;&amp;]]&gt;\\x00\\x01\\x0a\\x7f\\u0085\\ufffe\\uffff\\xff\u00e9";
    assert_str(labels(svg), format("all|%s|", name));
    assert_once(svg, format("<title>%s\n", name));
    assert_once(svg, ">&lt;t\\xff&gt;: 1</text>");
    assert_int_equal(occurrences(svg, "]]>"), occurrences(svg, "<![CDATA["));
}

TEST(a_long_name_is_spelled_out_once) {
    pp_str name = joined(PP_STR("x"), repeated(PP_STR("\u00e9"), 500));
    bind_tower(joined(name, PP_STR(";")), 3);
    pp_str svg = draw(":p");
    assert_once(svg, pp_copy(test_pool(), name).at);
    assert_int_equal(
        occurrences(svg, format("<title>x%s\u2026\n", repeated(PP_STR("\u00e9"), 128).at)), 3);
}

TEST(past_a_million_boxes_the_narrowest_are_cut) {
    bind_tower(PP_STR("f;"), 999998);
    bind_blob(":q", query_bytes("SELECT pprof_build(column1, column2) FROM "
                                "(VALUES (:stack, 2), ('narrow', 1), ('z;tied', 2))"));
    pp_str svg = draw(":q");
    assert_once(svg, "The narrowest 3 of 1000003 boxes are merged into those named (cut).");
    assert_once(svg, "<title>tied\n");
    assert_once(svg, "<title>(cut)\n1 (20.00%)<");
    assert_never(svg, "\tnarrow");
    assert_never(svg, "\tleaf");
    assert_in_range(occurrences(svg, "</title>"), 19000, 20000);
}

TEST(null_is_no_source_or_no_base) {
    bind_stacks(":p", "a 1");
    assert_rows("SELECT pprof_flamegraph(NULL), pprof_flamegraph(NULL, NULL, :p),"
                "       pprof_flamegraph(:p, NULL, NULL) = pprof_flamegraph(:p),"
                "       typeof(pprof_flamegraph(:p))",
                "NULL|NULL|1|text");
}

TEST(errors_name_the_source_at_fault) {
    write_file("a", proto_of_stacks("a 1"));
    write_file("other", proto("1{1:$'cpu' 2:$'seconds'}"));
    write_file("huge", proto_of_stacks("a 9223372036854775807\nb 1"));
    assert_error("SELECT pprof_flamegraph('a', 'cpu', 'other')",
                 "a: no sample type 'cpu'; it has samples");
    assert_error("SELECT pprof_flamegraph('a', NULL, 'other')",
                 "other: no sample type 'samples'; it has cpu");
    assert_error("SELECT pprof_flamegraph('a', NULL, 'huge')", "huge: " SUM_OVERFLOWS);
    assert_error("SELECT pprof_flamegraph('a', NULL, 1)",
                 "pprof_flamegraph: a source must be a path, a glob, a BLOB or a store's profile, "
                 "not a number; " USAGE);
}

TEST(the_picture_in_the_docs_is_current) {
    if (!pp_equal(draw("'testdata/go-cpu.pb.gz'"), read_file("testdata/../docs/flamegraph.svg")))
        fail_msg("%s", "it is out of date: run `make docs/flamegraph.svg`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(boxes_are_the_call_tree),
        SQL_TEST(values_are_in_human_units_of_the_chosen_type),
        SQL_TEST(a_box_too_narrow_to_see_is_only_in_the_data),
        SQL_TEST(narrow_boxes_of_one_colour_are_drawn_as_one),
        SQL_TEST(the_data_has_every_call),
        SQL_TEST(labels_keep_the_name_of_the_function),
        SQL_TEST(a_package_has_one_colour_in_every_graph),
        SQL_TEST(a_base_colours_by_change_in_share),
        SQL_TEST(the_absolute_change_can_colour_instead),
        SQL_TEST(what_grew_with_the_total_is_red_only_by_absolute_change),
        SQL_TEST(what_only_the_base_has_stands_beside_the_profile),
        SQL_TEST(either_side_of_a_comparison_may_be_empty),
        SQL_TEST(negative_values_are_as_wide_as_positive_ones),
        SQL_TEST(a_difference_says_what_its_shares_are_of),
        SQL_TEST(a_tiny_share_is_not_zero),
        SQL_TEST(each_side_keeps_its_own_scale),
        SQL_TEST(two_counts_are_a_comparison_unless_one_is_asked_for),
        SQL_TEST(options_give_a_title_a_width_and_a_static_graph),
        SQL_TEST(reversed_stacks_have_callers_below_and_no_self),
        SQL_TEST(a_bad_option_is_refused),
        SQL_TEST(an_empty_graph_says_why),
        SQL_TEST(names_stay_text),
        SQL_TEST(a_long_name_is_spelled_out_once),
        SQL_TEST(past_a_million_boxes_the_narrowest_are_cut),
        SQL_TEST(null_is_no_source_or_no_base),
        SQL_TEST(errors_name_the_source_at_fault),
        SQL_TEST(the_picture_in_the_docs_is_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
