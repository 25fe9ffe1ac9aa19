"""Queries on a profile that is in the cache, against plain tables."""

import sys

from timing import Bench, quoted

JOIN = """SELECT count(*), sum(flat) FROM (SELECT f.name, sum(s.value) AS flat FROM {} AS s
 LEFT JOIN {} AS l ON l.location_id = s.leaf_location_id
 LEFT JOIN {} AS f USING (function_id) GROUP BY 1 ORDER BY 2 DESC);"""


def run(bench: Bench) -> None:
    path = quoted(bench.inputs.file("pprof", 1_000_000))
    setup = f""".parameter init
INSERT INTO temp.sqlite_parameters VALUES (':blob', readfile({path}));
CREATE TABLE samples AS SELECT value, leaf_location_id FROM pprof_samples({path});
CREATE TABLE locations AS SELECT * FROM pprof_locations({path});
CREATE TABLE functions AS SELECT * FROM pprof_functions({path});
CREATE UNIQUE INDEX by_location ON locations(location_id);
CREATE UNIQUE INDEX by_function ON functions(function_id);
"""
    inner = "pprof_locations(s.profile)", "pprof_functions(s.profile)"
    (plain, answer), *joins = bench.timed(
        setup,
        JOIN.format("samples", "locations", "functions"),
        JOIN.format(f"pprof_samples({path})", *inner),
        JOIN.format("pprof_samples(:blob)", *inner),
    )
    print(
        f"The three-table join on 1,000,000 cached samples\n  indexed plain tables {plain * 1000:8.1f} ms"
    )
    for source, (seconds, result) in zip(("a path", "a BLOB"), joins, strict=True):
        if result != answer:
            sys.exit("the joins' answers differ")
        print(f"  from {source}          {seconds * 1000:8.1f} ms, {seconds / plain:.2f} of that")
    top = f"SELECT cum FROM pprof_top({path})"
    again, lookup = bench.timed(
        "",
        f"{top} LIMIT 20;\n" * 1000,
        f"{top} WHERE name = {quoted(bench.inputs.program.names[7])};\n" * 1000,
    )
    print(
        f"pprof_top again on that profile: {again[0] * 1000:.0f} us; a lookup by name: {lookup[0] * 1000:.0f} us"
    )
