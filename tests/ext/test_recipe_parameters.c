// What holds for the parameters of all the ready queries, and the functions that check them.
#include <glob.h>

#include "support/recipes.h"

// Of the head comment's lines for parameters, those that have `word`: the names, each with a space.
static pp_str parameters_marked(pp_str recipe, const char *word) {
    pp_buffer names = pp_buffer_in(test_pool());
    while (pp_starts_with(recipe, PP_STR("--"))) {
        pp_str line = pp_split(&recipe, '\n');
        pp_split(&line, ' ');
        pp_str name = pp_split(&line, ' ');
        if (pp_starts_with(name, PP_STR(":")) && pp_starts_with(pp_skip_space(line), pp_cstr(word)))
            pp_put_format(&names, "%.*s ", (int)name.len, name.at);
    }
    return pp_contents(&names);
}

static const char *next_name(pp_str *names) {
    return pp_copy(test_pool(), pp_split(names, ' ')).at;
}

static void for_each_recipe(void (*check)(pp_str recipe)) {
    glob_t files;
    assert_int_equal(glob("sql/*.sql", 0, NULL, &files), 0); // NOLINT(concurrency-mt-unsafe)
    for (size_t i = 0; i < files.gl_pathc; i++)
        check(read_file(files.gl_pathv[i]));
    globfree(&files);
}

static void check_head_comment(pp_str recipe) {
    sqlite3_stmt *statement;
    const char *rest;
    assert_int_equal(sqlite3_prepare_v2(db, recipe.at, -1, &statement, &rest), SQLITE_OK);
    assert_string_equal(rest, "\n");
    int count = 0;
    pp_str names =
        joined(parameters_marked(recipe, "required  "), parameters_marked(recipe, "optional  "));
    for (; names.len > 0; count++)
        assert_true(sqlite3_bind_parameter_index(statement, next_name(&names)));
    assert_int_equal(sqlite3_bind_parameter_count(statement), count);
    sqlite3_finalize(statement);
}

TEST(each_is_one_statement_that_lists_its_parameters) {
    for_each_recipe(check_head_comment);
}

// Binds all of `required` but one to `value`, which serves as a source, a name and a pattern alike.
static void check_without(pp_str recipe, pp_str required, const char *unset, const char *value) {
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_prepare_v2(db, recipe.at, -1, &statement, NULL), SQLITE_OK);
    while (required.len > 0)
        sqlite3_bind_text(statement, sqlite3_bind_parameter_index(statement, next_name(&required)),
                          value, -1, SQLITE_STATIC);
    sqlite3_bind_null(statement, sqlite3_bind_parameter_index(statement, unset));
    sqlite3_step(statement);
    sqlite3_finalize(statement);
    assert_string_equal(sqlite3_errmsg(db), format("parameter %s is not set", unset));
}

static void check_unset_parameters(pp_str recipe) {
    pp_str required = parameters_marked(recipe, "required");
    for (pp_str rest = required; rest.len > 0;) {
        const char *unset = next_name(&rest);
        check_without(recipe, required, unset, "empty");
        check_without(recipe, required, unset, "full");
    }
}

TEST(an_unset_parameter_is_named_even_if_there_are_no_rows) {
    write_file("empty", proto(HEAP));
    write_file("full", proto(HEAP CODE "2{1:[1] 2:[1 1 1]}"));
    for_each_recipe(check_unset_parameters);
}

TEST(a_path_a_glob_and_a_blob_give_one_answer) {
    const char *recipes[] = {"bytes_per_allocation", "callers_and_callees", "cost_by_label",
                             "cost_by_library",      "cost_by_package",     "heap_growth",
                             "hot_addresses",        "hot_functions",       "hot_lines",
                             "share_of_stacks",      "self_time_by_line"};
    const char *path = "testdata/go-heap-after.pb.gz";
    bind_text(":base", "testdata/go-heap-before.pb.gz");
    bind_text(":function", "main.search");
    bind_text(":key", "bytes");
    bind_text(":pattern", "flate");
    for (size_t i = 0; i < PP_COUNT(recipes); i++) {
        bind_text(":profile", path);
        const char *expected = answer(recipes[i]);
        assert_non_null(strchr(expected, '|'));
        bind_text(":profile", "testdata/go-heap-a*");
        assert_answer(recipes[i], expected);
        bind_blob(":profile", read_file(path));
        assert_answer(recipes[i], expected);
    }
}

// SQLite copies a `profile` column into every row that it sorts, if a query needs it afterwards.
static void check_memory(pp_str recipe) {
    sqlite3_memory_highwater(true);
    const char *rows = query(recipe.at);
    if (!strchr(rows, '|') || pp_starts_with(pp_cstr(rows), PP_STR("error: ")))
        fail_msg("%.60s: %s", recipe.at, rows);
    assert_in_range(sqlite3_memory_highwater(false), 0, 8 << 20);
}

TEST(none_copies_a_blob_for_each_sample) {
    pp_str runs = PP_STR("2{1:[1 3] 2:[1 1 1 1 1 1 1] 3{1:$'run' 3:1} 3{1:$'timestamp' 3:1}} "
                         "2{1:[4 3] 2:[1 1 1 1 1 1 1] 3{1:$'run' 3:2}}");
    const char *head =
        HEAP "1{1:$'contentions'} 1{1:$'delay'} 1{1:$'goroutine'}" SAMPLES CODE "4{1:4 3:16}";
    pp_str large = proto(format("%s %s", head, repeated(runs, 1000).at));
    bind_blob(":base", proto(format("%s %s", head, repeated(runs, 2000).at)));
    bind_blob(":profile", large);
    for (int i = 0; i < 4; i++)
        write_proto(format("%d.pb", i), format("%s %s 9:%d000000000", head,
                                               repeated(runs, i < 2 ? 1 : 500).at, 58 + i));
    bind_text(":files", "*.pb");
    bind_text(":at", "1970-01-01 00:01");
    bind_text(":function", "f");
    bind_text(":key", "run");
    bind_text(":pattern", "f");
    run("PRAGMA temp_store = memory");
    for_each_recipe(check_memory);
}

#define NOT_FOUND(parameter, name, nearest)                                                        \
    "error: parameter " parameter ": '" name "' is not found; the nearest: " nearest

// Runs a ready query with values that suit them all, but for `parameter`. Gives its error, if any.
static const char *error_with(pp_str recipe, const char *parameter, const char *value) {
    const char *values[][2] = {{":profile", "*.pb"},        {":base", "*.pb"},
                               {":files", "*.pb"},          {":function", "f"},
                               {":pattern", "f"},           {":key", "timestamp"},
                               {":at", "1970-01-01 00:01"}, {parameter, value}};
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_prepare_v2(db, recipe.at, -1, &statement, NULL), SQLITE_OK);
    for (size_t i = 0; i < PP_COUNT(values); i++)
        sqlite3_bind_text(statement, sqlite3_bind_parameter_index(statement, values[i][0]),
                          values[i][1], -1, SQLITE_STATIC);
    sqlite3_step(statement);
    return sqlite3_finalize(statement) == SQLITE_OK ? "" : format("%s", sqlite3_errmsg(db));
}

static void check_nonsense(pp_str recipe) {
    assert_string_equal(error_with(recipe, ":limit", "-1"), "");
    pp_str names =
        joined(parameters_marked(recipe, "required"), parameters_marked(recipe, "optional"));
    while (names.len > 0) {
        const char *name = next_name(&names);
        const char *error = error_with(recipe, name, "500ms");
        if (!strstr(error, name + 1) && !strstr(error, "500ms"))
            fail_msg("%.60s: %s gives '%s'", recipe.at, name, error);
    }
}

TEST(nonsense_in_any_parameter_is_an_error_that_names_it) {
    const char *types = HEAP "1{1:$'contentions'} 1{1:$'delay'} 1{1:$'goroutine'}" SAMPLES;
    const char *sample = "2{1:[4 1] 2:[1 1 1 1 1 1 1] 3{1:$'timestamp' 3:5}} 4{1:4 3:16}";
    for (int i = 0; i < 4; i++)
        write_proto(format("%d.pb", i),
                    format("%s %s %s 9:%d000000000", types, CODE, sample, 58 + i));
    for_each_recipe(check_nonsense);
}

TEST(an_unknown_name_is_an_error_that_offers_the_nearest) {
    write_stacks("p", "main.main;main.validateSKU 5");
    bind_text(":profile", "p");
    bind_text(":files", "p");
    bind_text(":function", "validatesku");
    const char *recipes[] = {"callers_and_callees", "hot_lines", "function_trend"};
    for (size_t i = 0; i < PP_COUNT(recipes); i++)
        assert_answer(recipes[i],
                      NOT_FOUND(":function", "validatesku", "'main.validateSKU', 'main.main'"));
    bind_blob(":profile", proto("1{1:$'goroutine'} 2{1:1 2:1 3{1:$'thread' 2:$'x'}} 4{1:1 4{1:1}}"
                                "5{1:1 2:$'a.com/shop.render'}"));
    bind_text(":key", "worker");
    assert_answer("cost_by_label", NOT_FOUND(":key", "worker", "'thread'"));
    assert_answer("timeline", NOT_FOUND(":key", "worker", "'thread'"));
    bind_text(":own", "a.com/sho");
    assert_answer("goroutine_leaks", NOT_FOUND(":own", "a.com/sho", "'a.com/shop'"));
    bind_text(":sample_type", "sample");
    assert_answer("function_trend", NOT_FOUND(":sample_type", "sample", "'samples'"));
}

TEST(a_function_that_costs_nothing_is_no_error) {
    bind_blob(":profile", proto(HEAP CODE "2{1:[1] 2:[1 8 0]}"));
    bind_text(":function", "f");
    bind_text(":sample_type", "inuse_space");
    assert_answer("hot_lines", "");
}

TEST(a_profile_of_the_wrong_kind_is_refused) {
    write_proto("p", HEAP CODE "2{1:[1] 2:[1 8 0]}");
    bind_text(":profile", "p");
    assert_answer("goroutine_leaks", "error: p: no sample type 'goroutine'; it has alloc_objects, "
                                     "alloc_space, inuse_space");
    assert_answer("hot_addresses", "error: parameter :profile has no addresses; try hot_functions");
    bind_text(":objects_type", "alloc_space");
    assert_answer("bytes_per_allocation",
                  "error: parameter :objects_type is in bytes, and is no count");
    bind_text(":bytes_type", "alloc_objects");
    assert_answer("bytes_per_allocation", "error: parameter :bytes_type is in count, not in bytes");
}

TEST(the_five_nearest_names_come_in_order) {
    assert_rows("SELECT pprof_check_name('n', 'b', json_array('a', NULL, 'b'))", "b");
    assert_rows("SELECT pprof_check_name('n', 'serve', json_array('x', 'y', 'z', 'server', 'sevre',"
                " 'main.Serve', 'sarve', 'serv', 'w'))",
                NOT_FOUND("n", "serve", "'server', 'main.Serve', 'serv', 'sarve', 'sevre'"));
    assert_error("SELECT pprof_check_name('n', 'a', '[]')", "parameter n: 'a' is not found");
    assert_rows("SELECT pprof_check_name('n', 'a::f', json_array('b::f', '_ZN1a1fEv', '_Z1gv'))",
                NOT_FOUND("n", "a::f", "'_ZN1a1fEv', 'b::f', '_Z1gv'"));
}

TEST(a_number_must_be_of_its_kind) {
    assert_rows(
        "SELECT pprof_check_number('n', '-1', 'limit'), pprof_check_number('n', 0, 'amount'),"
        " pprof_check_number('n', '0.5', 'positive'), pprof_check_number('n', NULL, 'limit')",
        "-1|0|0.5|NULL");
    assert_error("SELECT pprof_check_number('n', 1.5, 'limit')",
                 "parameter n is not a whole number of rows, or -1 for all");
    assert_error("SELECT pprof_check_number('n', -2, 'limit')",
                 "parameter n is not a whole number of rows, or -1 for all");
    assert_error("SELECT pprof_check_number('n', -1, 'amount')",
                 "parameter n is not a number, 0 or more");
    assert_error("SELECT pprof_check_number('n', 9e999, 'positive')",
                 "parameter n is not a number above 0");
}

TEST(a_misused_check_shows_its_usage) {
    const char *calls[] = {"name(NULL, 'a', '[]')", "name('n', 'a', NULL)",
                           "name('n', 'a', '[1]')", "number(NULL, 1, 'limit')",
                           "number('n', 1, 'odd')", "number('n', 1, 1)"};
    for (size_t i = 0; i < PP_COUNT(calls); i++)
        assert_non_null(strstr(query(format("SELECT pprof_check_%s", calls[i])), "(parameter, "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(each_is_one_statement_that_lists_its_parameters),
        SQL_TEST(an_unset_parameter_is_named_even_if_there_are_no_rows),
        SQL_TEST(a_path_a_glob_and_a_blob_give_one_answer),
        SQL_TEST(none_copies_a_blob_for_each_sample),
        SQL_TEST(nonsense_in_any_parameter_is_an_error_that_names_it),
        SQL_TEST(an_unknown_name_is_an_error_that_offers_the_nearest),
        SQL_TEST(a_function_that_costs_nothing_is_no_error),
        SQL_TEST(a_profile_of_the_wrong_kind_is_refused),
        SQL_TEST(the_five_nearest_names_come_in_order),
        SQL_TEST(a_number_must_be_of_its_kind),
        SQL_TEST(a_misused_check_shows_its_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
