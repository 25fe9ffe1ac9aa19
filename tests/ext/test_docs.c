// The docs against the product. The ```sql blocks of a page run in one session of the sqlite3
// shell, and a ```text block right after one is what it must print.
// NOLINTBEGIN(concurrency-mt-unsafe,cert-env33-c): there is one thread, and the commands are ours
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/sql.h"

#define MARK "@@ next example @@"
#define SHELL "\"$SQLITE3\" -init /dev/null"

struct language {
    const char *name;
    const char *prologue, *print_mark; // in that language
    const char *interpreter;           // reads standard input, and stops at an error
};

static const struct language sql = {"sql", ".load ./pprof", ".print '" MARK "'",
                                    SHELL " -bail -header -column :memory:"};
static const struct language sh = {"sh", "sqlite3() { command " SHELL " \"$@\"; }",
                                   "echo '" MARK "'", "sh -e"};

struct block {
    pp_str language, text;
    size_t line;        // of its opening fence
    bool follows_block; // with only blank lines between
};

typedef PP_VEC(struct block) blocks;

// The test's folder has no link to the docs, but it has one to their neighbour.
static pp_str read_page(const char *page) {
    return read_file(format("testdata/../%s", page));
}

static blocks blocks_of(pp_str page) {
    blocks found = {0};
    bool follows_block = false;
    for (size_t number = 1; page.len > 0; number++) {
        pp_str line = pp_skip_space(pp_split(&page, '\n'));
        if (!pp_starts_with(line, PP_STR("```"))) {
            follows_block &= line.len == 0;
            continue;
        }
        struct block block = {pp_skip(line, 3), page, number++, follows_block};
        for (block.text.len = 0;
             page.len > 0 && !pp_equal(pp_skip_space(pp_split(&page, '\n')), PP_STR("```"));
             number++)
            block.text.len = (size_t)(page.at - block.text.at);
        pp_push(test_pool(), &found, block);
        follows_block = true;
    }
    return found;
}

// Versions of the shell align columns differently, so only a line's words count. The rule under a
// header has a word for each column.
static pp_str words_of(pp_str line) {
    bool is_rule = strspn(pp_copy(test_pool(), line).at, "- ") == line.len;
    pp_buffer words = pp_buffer_in(test_pool());
    while ((line = pp_skip_space(line)).len > 0) {
        pp_str word = pp_split(&line, ' ');
        pp_put(&words, is_rule ? PP_STR("-") : word);
        pp_put_char(&words, ' ');
    }
    return pp_contents(&words);
}

// The page's first line that differs from what was printed, or 0.
static size_t first_difference(const struct block *expected, pp_str printed) {
    pp_str rest = expected->text;
    for (size_t line = expected->line + 1; rest.len > 0 || printed.len > 0; line++)
        if (!pp_equal(words_of(pp_split(&rest, '\n')), words_of(pp_split(&printed, '\n'))))
            return line;
    return 0;
}

static bool is_in(const struct block *block, const char *language) {
    return pp_equal(block->language, pp_cstr(language));
}

// What the examples print, with a mark after each that succeeds.
static pp_str run_examples(blocks page, const struct language *language) {
    pp_buffer script = pp_buffer_in(test_pool());
    pp_put_format(&script, "%s\n", language->prologue);
    for (size_t i = 0; i < page.len; i++) {
        if (is_in(&page.at[i], language->name)) {
            pp_put(&script, page.at[i].text);
            pp_put_format(&script, "%s\n", language->print_mark);
        }
    }
    write_file(".script", pp_contents(&script));
    const char *extension = getenv("PPROF_SHELL_EXTENSION");
    extension = extension ? extension : extension_path();
    assert_int_equal(symlink(extension, pp_base_name(pp_cstr(extension)).at), 0);
    assert_int_not_equal(system(format("%s <.script >.printed 2>&1", language->interpreter)), -1);
    return read_file(".printed");
}

// The first example that fails or prints something else, described; "" if there is none.
static const char *fault_in(const char *name, pp_str text, const struct language *language) {
    blocks page = blocks_of(text);
    pp_str rest = run_examples(page, language);
    for (size_t i = 0; i < page.len; i++) {
        const struct block *example = &page.at[i];
        if (!is_in(example, language->name))
            continue;
        pp_str printed = pp_copy(test_pool(), pp_slice(rest, 0, pp_find(rest, PP_STR(MARK "\n"))));
        if (printed.len == rest.len)
            return format("%s:%zu: the example fails:\n%s", name, example->line, printed.at);
        rest = pp_skip(rest, printed.len + strlen(MARK "\n"));
        bool has_output =
            i + 1 < page.len && example[1].follows_block && is_in(example + 1, "text");
        size_t line = has_output ? first_difference(example + 1, printed) : 0;
        if (line)
            return format("%s:%zu: differs from what is printed:\n%s", name, line, printed.at);
    }
    return "";
}

// Before 3.33 the shell cuts values to the width of the first row's.
static void skip_if_the_shell_cuts_columns(void) {
    assert_int_equal(system(SHELL " -column :memory: \"VALUES (1), ('a long value')\" >.probe"), 0);
    if (!strstr(read_file(".probe").at, "a long value"))
        skip();
}

// Most examples say so, or the shell does. Those that load perf.data only leave its addresses
// without names.
static bool is_for_want_of_a_library(const char *page, const char *fault) {
    if (*fault && strcmp(page, "docs/native.md") == 0)
        return system(SHELL " :memory: '.load ./pprof' \"SELECT pprof_symbolize("
                            "'testdata/symbols/c-lld.pb.gz') > 0\" 2>&1 | grep -q libdw") == 0;
    return strstr(fault, "no such table: zipfile") || strstr(fault, "this build has no lib") ||
           strstr(fault, "this build lacks") || strstr(fault, "libdw.so.1 cannot be loaded");
}

static void check_page(const char *page, const struct language *language) {
    skip_if_the_shell_cuts_columns();
    const char *fault = fault_in(page, read_page(page), language);
    if (is_for_want_of_a_library(page, fault))
        skip();
    if (*fault)
        fail_msg("%s", fault);
}

static void sql_examples_hold(void **page) {
    check_page(*page, &sql);
}

TEST(the_cookbooks_commands_hold) {
    check_page("docs/cookbook.md", &sh);
}

// These examples only write files. The total is the one that `go tool pprof -top` gives.
TEST(the_flame_graph_examples_draw_what_they_say) {
    check_page("docs/flamegraph.md", &sql);
    assert_non_null(strstr(read_file("cpu.svg").at, ">cpu: 2.35s<"));
    const char *report = read_file("report.svg").at;
    assert_true(strstr(report, ">Checkout<") && strstr(report, "width=\"800\""));
    assert_null(strstr(report, "<script"));
    assert_non_null(strstr(read_file("change.svg").at, "2.35s"));
    assert_non_null(strstr(read_file("growth.svg").at, "main.checkout"));
}

TEST(a_wrong_output_is_found_by_line) {
    pp_str page = PP_STR("```sql\n.mode list\nSELECT 1;\n```\nProse.\n```text\nunrelated\n```\n"
                         "```sql\nSELECT 2 AS n UNION SELECT 3;\n```\n\n```text\nn\n2\n```\n");
    assert_string_equal(fault_in("page.md", page, &sql),
                        "page.md:16: differs from what is printed:\nn\n2\n3\n");
}

TEST(a_failing_example_is_found_by_line) {
    pp_str page = PP_STR("```sh\necho fine\n```\n\n```sh\necho broken\nfalse\n```\n");
    assert_string_equal(fault_in("page.md", page, &sh), "page.md:5: the example fails:\nbroken\n");
}

// What stands under the heading `name`, in whichever page has it.
static const char *entry(const char *name) {
    for (const char **page = paths_matching("testdata/../docs/*.md"); *page; page++) {
        pp_str text = read_file(*page);
        size_t start = pp_find(text, pp_cstr(format("\n## %s\n", name)));
        if (start < text.len) {
            text = pp_skip(text, start + 1);
            return pp_copy(test_pool(), pp_slice(text, 0, pp_find(text, PP_STR("\n## ")))).at;
        }
    }
    fail_msg("no page has an entry for %s", name);
    return "";
}

static const char *next_line(pp_str *lines) {
    return pp_copy(test_pool(), pp_split(lines, '\n')).at;
}

static void assert_mentions(const char *name, const char *query) {
    const char *text = entry(name);
    for (pp_str wanted = query_bytes(query); wanted.len > 0;) {
        const char *words = next_line(&wanted);
        if (!strstr(text, words))
            fail_msg("the entry for %s lacks %s", name, words);
    }
}

TEST(the_reference_has_every_table_and_column) {
    pp_str tables = query_bytes("SELECT name FROM pragma_module_list WHERE name GLOB 'pprof*'");
    assert_true(tables.len > 0);
    run("CREATE VIRTUAL TABLE pprof_store USING pprof_store");
    while (tables.len > 0) {
        const char *table = next_line(&tables);
        bind_text(":table", table);
        assert_mentions(table,
                        "SELECT '`' || :table || '(' || group_concat(name, ', ') || ')`'"
                        " FROM pragma_table_xinfo(:table) WHERE hidden GROUP BY hidden UNION ALL "
                        "SELECT '`' || name || '`' FROM pragma_table_info(:table)");
    }
}

TEST(the_reference_has_every_function) {
    pp_str functions =
        query_bytes("SELECT name FROM pragma_function_list WHERE name GLOB 'pprof*'");
    assert_true(functions.len > 0);
    while (functions.len > 0) {
        const char *function = next_line(&functions);
        assert_mentions(function, format("SELECT '`%s('", function));
    }
}

static int test_each_page(void) {
    glob_t pages;
    glob("README.md", 0, NULL, &pages);
    glob("docs/*.md", GLOB_APPEND, NULL, &pages);
    glob("docs/*/*.md", GLOB_APPEND, NULL, &pages);
    struct CMUnitTest *tests = pp_alloc(test_pool(), pages.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){pages.gl_pathv[i], sql_examples_hold, sql_setup,
                                       sql_teardown, pages.gl_pathv[i]};
    int failed = _cmocka_run_group_tests("pages", tests, pages.gl_pathc, NULL, NULL);
    globfree(&pages);
    return failed;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(the_flame_graph_examples_draw_what_they_say),
        SQL_TEST(a_wrong_output_is_found_by_line),
        SQL_TEST(a_failing_example_is_found_by_line),
        SQL_TEST(the_cookbooks_commands_hold),
        SQL_TEST(the_reference_has_every_table_and_column),
        SQL_TEST(the_reference_has_every_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + test_each_page();
}
// NOLINTEND(concurrency-mt-unsafe,cert-env33-c)
