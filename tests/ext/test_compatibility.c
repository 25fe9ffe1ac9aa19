// What has been released. Only additions pass: a table, a function, an option, a setting, or an
// optional argument after the others. A new column would change what `SELECT *` gives.
#include "support/sql.h"

// Hidden columns are a table's arguments; they have no type, and their own order.
static const struct {
    const char *name, *hidden, *visible;
} tables[] = {
    {"pprof_sample_types", "profile",
     "type TEXT, unit TEXT, position INTEGER, is_default INTEGER, total INTEGER"},
    {"pprof_samples", "profile, sample_type",
     "value INTEGER, locations TEXT, sample_id INTEGER, unit TEXT, leaf_location_id INTEGER, leaf "
     "TEXT, stack TEXT, labels TEXT, sample_values TEXT"},
    {"pprof_locations", "profile",
     "location_id INTEGER, function_id INTEGER, line INTEGER, mapping_id INTEGER, address INTEGER, "
     "is_folded INTEGER"},
    {"pprof_functions", "profile",
     "function_id INTEGER, name TEXT, system_name TEXT, filename TEXT, start_line INTEGER"},
    {"pprof_meta", "profile", "key TEXT, value TEXT"},
    {"pprof_lines", "profile",
     "location_id INTEGER, position INTEGER, function_id INTEGER, line INTEGER, column_number "
     "INTEGER"},
    {"pprof_mappings", "profile",
     "mapping_id INTEGER, memory_start INTEGER, memory_limit INTEGER, file_offset INTEGER, "
     "filename TEXT, build_id TEXT, has_functions INTEGER, has_filenames INTEGER, has_line_numbers "
     "INTEGER, has_inline_frames INTEGER"},
    {"pprof_labels", "profile",
     "sample_id INTEGER, key TEXT, str TEXT, num INTEGER, num_unit TEXT"},
    {"pprof_files", "pattern",
     "path TEXT, size INTEGER, format TEXT, time_nanos INTEGER, duration_nanos INTEGER, error "
     "TEXT"},
    {"pprof_frames", "profile, sample_type",
     "sample_id INTEGER, position INTEGER, name TEXT, filename TEXT, line INTEGER, value INTEGER, "
     "unit TEXT, is_inlined INTEGER, is_recursive INTEGER, location_id INTEGER, function_id "
     "INTEGER, mapping TEXT, address INTEGER"},
    {"pprof_top", "profile, sample_type, granularity",
     "name TEXT, flat INTEGER, flat_pct REAL, cum INTEGER, cum_pct REAL, unit TEXT, filename TEXT, "
     "line INTEGER"},
    {"pprof_edges", "profile, sample_type", "caller TEXT, callee TEXT, value INTEGER, unit TEXT"},
    {"pprof_tree", "profile, sample_type",
     "node_id INTEGER, parent_id INTEGER, depth INTEGER, name TEXT, flat INTEGER, cum INTEGER, "
     "unit TEXT"},
    {"pprof_diff", "base, profile, sample_type, granularity",
     "name TEXT, flat_delta INTEGER, cum_delta INTEGER, base_flat INTEGER, flat INTEGER, base_cum "
     "INTEGER, cum INTEGER, base_flat_pct REAL, flat_pct REAL, base_cum_pct REAL, cum_pct REAL, "
     "unit TEXT, filename TEXT, line INTEGER"},
    {"pprof_info", "profile",
     "format TEXT, time_nanos INTEGER, duration_nanos INTEGER, period INTEGER, period_type TEXT, "
     "period_unit TEXT, default_type TEXT, unit TEXT, total INTEGER, samples INTEGER, warnings "
     "INTEGER"},
    {"pprof_top_by", "profile, key, sample_type, granularity, step",
     "label, name TEXT, flat INTEGER, flat_pct REAL, cum INTEGER, cum_pct REAL, unit TEXT, "
     "filename TEXT, line INTEGER, total INTEGER"},
    {"pprof_compare", "base, profile, sample_type, measure, filter_options",
     "name TEXT, verdict TEXT, base_mean REAL, mean REAL, delta REAL, delta_pct REAL, delta_low "
     "REAL, delta_high REAL, p REAL, q REAL, unit TEXT, base_runs INTEGER, runs INTEGER"},
    {"pprof_causes", "base, profile, sample_type, filter_options",
     "name TEXT, verdict TEXT, base_mean REAL, mean REAL, unit TEXT, base_pct REAL, pct REAL, "
     "impact_pct REAL, p REAL, alike TEXT"},
    {"pprof_changes", "profile, sample_type, filter_options",
     "run INTEGER, source TEXT, time_nanos INTEGER, runs INTEGER, name TEXT, verdict TEXT, "
     "base_mean REAL, mean REAL, unit TEXT, base_pct REAL, pct REAL, impact_pct REAL, p REAL, "
     "alike TEXT"},
    {"pprof_source", "profile, function, sample_type, folder",
     "name TEXT, filename TEXT, line INTEGER, flat INTEGER, cum INTEGER, unit TEXT, text TEXT"},
    {"pprof_stacks", "profile, sample_type",
     "sample_id INTEGER, total INTEGER, abs_total REAL, unit TEXT"},
    {"pprof_totals", "profile, key, sample_type, step, origin",
     "label, total INTEGER, abs_total REAL, unit TEXT, hottest TEXT, flat INTEGER, min_num "
     "INTEGER, num_unit TEXT"},
    {"pprof_tags", "profile, sample_type, filter_options",
     "key TEXT, label, total INTEGER, pct REAL, unit TEXT, num_unit TEXT"},
    {"pprof_timeline", "profile, key, sample_type, slots, filter_options",
     "label, slot INTEGER, from_second REAL, to_second REAL, total INTEGER, unit TEXT, last_slot "
     "INTEGER"},
    {"pprof_runs", "profile, sample_type, filter_options",
     "run INTEGER, source TEXT, time_nanos INTEGER, total INTEGER, unit TEXT"},
    {"pprof_help", NULL, "name TEXT, kind TEXT, signature TEXT, summary TEXT, example TEXT"},
    {"pprof_warnings", NULL, "source TEXT, message TEXT"},
};

static const char *columns_of(const char *table, bool hidden) {
    return query(format("SELECT '%s: ' || group_concat(trim(name || ' ' || type), ', ') || ',' "
                        "FROM pragma_table_xinfo('%s') WHERE hidden = %d",
                        table, table, hidden));
}

TEST(columns_keep_their_names_positions_and_types) {
    for (size_t i = 0; i < PP_COUNT(tables); i++) {
        const char *name = tables[i].name;
        assert_string_equal(columns_of(name, false), format("%s: %s,", name, tables[i].visible));
        if (!tables[i].hidden)
            continue;
        const char *released = format("%s: %s,", name, tables[i].hidden);
        assert_string_equal(format("%.*s", (int)strlen(released), columns_of(name, true)),
                            released);
    }
}

// A call with each released number of arguments, whose result shows that each kept its meaning. The
// profile :p has the stacks f and g, worth 1 and 2 of the type a, and 10 and 20 of b.
static const char *const calls[][2] = {
    {"typeof(pprof_version())", "text"},
    {"pprof_error('gone')", "gone: no such file"},
    {"pprof_humanize(2048, 'bytes')", "2kB"},
    {"pprof_package('net/http.serve')", "net/http"},
    {"pprof_config('threads', 5)", "5"},
    {"pprof_config('threads')", "5"},
    {"pprof_folded(:p)", "f 10\ng 20\n"},
    {"pprof_folded(:p, 'a')", "f 1\ng 2\n"},
    {"pprof_folded(pprof_encode(:p))", "f 10\ng 20\n"},
    {"pprof_folded(pprof_merge(:p))", "f 10\ng 20\n"},
    {"pprof_folded(pprof_merge(:p, 3))", "f 30\ng 60\n"},
    {"pprof_folded(pprof_select(:p, '[2]'))", "g 20\n"},
    {"pprof_folded(pprof_filter(:p, 'focus=f'))", "f 10\n"},
    {"pprof_folded(pprof_filter(:p, 'focus=f', 'sample_index=a'))", "f 1\n"},
    {"pprof_folded(pprof_build('h', 4), 'samples')", "h 4\n"},
    {"(SELECT type || unit FROM pprof_sample_types((SELECT pprof_build('h', 4, 'x', 'y'))))", "xy"},
    {"typeof(pprof_rprof(pprof_build('h', 4)))", "text"},
    {"instr(pprof_flamegraph(:p), '<svg') > 0", "1"},
    {"pprof_flamegraph(:p, 'a') != pprof_flamegraph(:p, 'b')", "1"},
    {"pprof_flamegraph(:p, 'a', 'gone')", "error: gone: no such file"},
    {"instr(pprof_flamegraph(:p, NULL, NULL, 'title=Heading'), '>Heading<') > 0", "1"},
    {"instr(pprof_flamegraph(:p, NULL, NULL, 'width=777'), 'width=\"777\"') > 0", "1"},
    {"instr(pprof_flamegraph(:p, NULL, NULL, 'static', 'width=777'), '<script')", "0"},
    {"pprof_folded(pprof_rename(:p, '{\"f\": \"h\"}'))", "g 20\nh 10\n"},
    {"instr(pprof_dot(:p), 'digraph')", "1"},
    {"pprof_dot(:p, 'a') != pprof_dot(:p, 'b')", "1"},
    {"length(pprof_dot(:p, 'a', 1)) < length(pprof_dot(:p, 'a', 2))", "1"},
    {"pprof_raise('stop')", "error: stop"},
    {"pprof_demangle('main')", "main"},
    {"pprof_demangle('main', 'simple') || pprof_demangle('.', 'templates')", "main."},
    {"pprof_demangle('main', 'full') || pprof_demangle('_Z1fv', 'none')", "main_Z1fv"},
    {"pprof_folded(pprof_symbolize(:p))", "f 10\ng 20\n"},
    {"pprof_folded(pprof_symbolize(:p, 'binary=testdata/symbols/shop-lld', 'path=.', "
     "'path=testdata', 'demangle=none'))",
     "f 10\ng 20\n"},
};

TEST(functions_keep_their_arguments) {
    bind_blob(":p", proto("1{1:$'a'} 1{1:$'b'} 2{1:1 2:[1 10]} 2{1:2 2:[2 20]}"
                          "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}"));
    for (size_t i = 0; i < PP_COUNT(calls); i++)
        assert_rows(format("SELECT %s", calls[i][0]), calls[i][1]);
}

// An option, and the stack and labels that it makes of the sample f;g with k=v.
static const char *const filter_options[][2] = {
    {"focus=f", "f;g|{\"k\":\"v\"}"},
    {"ignore=f", ""},
    {"hide=f", "g|{\"k\":\"v\"}"},
    {"show=f", "f|{\"k\":\"v\"}"},
    {"show_from=g", "g|{\"k\":\"v\"}"},
    {"prune_from=f", "f|{\"k\":\"v\"}"},
    {"callees=g", "g|{\"k\":\"v\"}"},
    {"callers=g", "g;f|{\"k\":\"v\"}"},
    {"tagfocus=k=w", ""},
    {"tagignore=k=v", ""},
    {"tagroot=k", "v;f;g|{\"k\":\"v\"}"},
    {"tagleaf=k", "f;g;v|{\"k\":\"v\"}"},
    {"taghide=k", "f;g|{}"},
    {"tagshow=other", "f;g|{}"},
    {"tag=k=w", "f;g|{\"k\":\"w\"}"},
    {"reverse", "g;f|{\"k\":\"v\"}"},
    {"noinlines", "f;g|{\"k\":\"v\"}"},
    {"all_frames", "f;g|{\"k\":\"v\"}"},
    {"demangle", "f;g|{\"k\":\"v\"}"},
    {"demangle=none", "f;g|{\"k\":\"v\"}"},
};

TEST(filter_options_keep_their_names) {
    bind_blob(":p", PP_STR("f;g 1\n"));
    for (size_t i = 0; i < PP_COUNT(filter_options); i++) {
        bind_text(":option", filter_options[i][0]);
        assert_rows("SELECT stack, labels FROM pprof_samples(pprof_filter(:p, 'tag=k=v', :option))",
                    filter_options[i][1]);
    }
}

TEST(measures_keep_their_names) {
    assert_rows("SELECT DISTINCT column1, unit FROM (VALUES ('cum'), ('flat'), ('cum_pct'), "
                "('flat_pct')), pprof_compare('testdata/runs/main/*', 'testdata/runs/branch/*', "
                "'samples', column1) ORDER BY 1",
                "cum|count\ncum_pct|percent\nflat|count\nflat_pct|percent");
}

// The sandbox comes last, as it locks the others.
TEST(settings_keep_their_names) {
    assert_rows("SELECT pprof_config('symbolize'), pprof_config('sandbox')", "1|0");
    assert_rows("SELECT pprof_config('max_bytes', 5000000)", "5000000");
    assert_rows("SELECT pprof_config('cache_bytes', 6000000)", "6000000");
    assert_rows("SELECT pprof_config('symbolize', 0)", "0");
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(columns_keep_their_names_positions_and_types),
        SQL_TEST(functions_keep_their_arguments),
        SQL_TEST(filter_options_keep_their_names),
        SQL_TEST(measures_keep_their_names),
        SQL_TEST(settings_keep_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
