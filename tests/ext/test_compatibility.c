// What has been released. Only additions pass: a table, a function, an optional argument after the
// others, or a column after the other visible ones.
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
};

static void assert_columns_start_with(const char *table, bool hidden, const char *released) {
    const char *columns =
        query(format("SELECT group_concat(trim(name || ' ' || type), ', ') || ',' "
                     "FROM pragma_table_xinfo('%s') WHERE hidden = %d",
                     table, hidden));
    assert_string_equal(format("%s: %.*s", table, (int)strlen(released) + 1, columns),
                        format("%s: %s,", table, released));
}

TEST(columns_keep_their_names_positions_and_types) {
    for (size_t i = 0; i < PP_COUNT(tables); i++) {
        assert_columns_start_with(tables[i].name, false, tables[i].visible);
        assert_columns_start_with(tables[i].name, true, tables[i].hidden);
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
};

TEST(functions_keep_their_arguments) {
    bind_blob(":p", proto("1{1:$'a'} 1{1:$'b'} 2{1:1 2:[1 10]} 2{1:2 2:[2 20]}"
                          "4{1:1 4{1:1}} 4{1:2 4{1:2}} 5{1:1 2:$'f'} 5{1:2 2:$'g'}"));
    for (size_t i = 0; i < PP_COUNT(calls); i++)
        assert_rows(format("SELECT %s", calls[i][0]), calls[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(columns_keep_their_names_positions_and_types),
        SQL_TEST(functions_keep_their_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
