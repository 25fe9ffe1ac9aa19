// Events share their labels in memory, but for their times. Whatever reads labels must give what it
// gives for the same profile as profile.proto, in which each sample has its own.
#include "support/sql.h"

#define SAMPLES_OF(profile) "SELECT value, labels FROM pprof_samples(" profile ")"

static const char *const queries[] = {
    "SELECT * FROM pprof_labels(:p)",
    "SELECT labels FROM pprof_samples(:p)",
    "SELECT * FROM pprof_totals(:p, 'timestamp', NULL, 1e6)",
    "SELECT * FROM pprof_timeline(:p, 'timestamp')",
    "SELECT label, name, cum FROM pprof_top_by(:p, 'timestamp')",
    SAMPLES_OF("(SELECT pprof_merge(:p) FROM (VALUES (1), (2)))"),
    SAMPLES_OF("pprof_filter(:p, 'taghide=thread', 'tag=run=1')"),
    SAMPLES_OF("pprof_filter(:p, 'tagshow=thread')"),
    "SELECT stack FROM pprof_samples(pprof_filter(:p, 'tagleaf=timestamp'))",
    SAMPLES_OF("pprof_filter(:p, 'tagfocus=timestamp=' || "
               "(SELECT max(num) FROM pprof_labels(:p) WHERE key = 'timestamp') || 'ns:')"),
};

static void check_file(const char *path) {
    const char *rows[PP_COUNT(queries)];
    bind_blob(":p", read_file(path));
    assert_rows("SELECT count(DISTINCT num) > 1 FROM pprof_labels(:p) WHERE key = 'timestamp'",
                "1");
    for (size_t i = 0; i < PP_COUNT(queries); i++) {
        rows[i] = query(queries[i]);
        assert_true(*rows[i] && !strstr(rows[i], "error: "));
    }
    bind_blob(":p", query_bytes("SELECT pprof_encode(:p)"));
    for (size_t i = 0; i < PP_COUNT(queries); i++)
        assert_rows(queries[i], rows[i]);
}

TEST(each_event_keeps_its_own_time) {
    check_file("testdata/small/events.jfr");
    check_file("testdata/small/nodes.cpuprofile");
    check_file("testdata/small/perf-script.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {SQL_TEST(each_event_keeps_its_own_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
