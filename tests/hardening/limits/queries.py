"""A query on every table and function, and its right answer for a file of which we know facts."""

import re
from dataclasses import dataclass
from typing import Optional


@dataclass
class Facts:
    """They come from how a file is made, never from what the extension says of it. By default it
    has one sample of the value 1, in one function."""

    samples: int = 1
    value: int = 1  # of each sample, in the default type
    types: int = 1
    values: Optional[int] = None  # of each sample, added over all types; None if each is `value`
    depth: int = 1  # of each sample, in frames
    functions: int = 1
    names: int = 1  # The samples are spread evenly over them.
    is_main: bool = False  # Every function is named "main".
    locations: int = 1
    inlined: int = 1  # the lines of each location
    edges: int = 0
    mappings: int = 0
    comments: int = 0
    labels: int = 0  # of each sample
    keys: int = 0  # how many of those have the key "key"
    is_timed: bool = False


def scan(table, *columns, result="count(*)", arguments="$"):
    """Makes the extension produce `columns` for every row."""
    reads = " AND ".join(f"typeof({column}) <> ''" for column in columns)
    return f"SELECT {result} FROM pprof_{table}({arguments}) WHERE {reads}"


def find(table, column):
    return f"SELECT count(*) FROM pprof_{table}($) WHERE {column} = 'main'"


def total_of(source):
    return f"SELECT sum(total) FROM pprof_sample_types({source})"


def filtered(*options):
    return total_of(f"pprof_filter($, {', '.join(map(repr, options))})")


def row(*cells):
    return re.escape("|".join(map(str, cells)))


# $ stands for the source.
TWICE = "FROM (VALUES (1), (2))"
TWO_RUNS = f"(SELECT pprof_merge(pprof_filter($, 'tag=run=' || column1)) {TWICE})"
FLAT = "ifnull(sum(flat), 0)"
MEAN = "max(CAST(mean AS INTEGER)), max(abs(delta))"
QUERIES = {
    "total": total_of("$"),
    "types": scan("sample_types", "type", "unit"),
    "samples": scan("samples", "locations", "unit", "leaf", "sample_values"),
    "stack": scan("samples", "stack"),
    "json": scan("samples", "labels"),
    "locations": scan("locations", "function_id"),
    "functions": scan("functions", "name", "filename"),
    "meta": scan("meta", "value", result="sum(key = 'comment')"),
    "lines": scan("lines", "line"),
    "mappings": scan("mappings", "filename", "build_id"),
    "labels": scan("labels", "key", "str", "num_unit"),
    "frames": scan("frames", "name", "mapping"),
    "top": "SELECT flat, cum FROM pprof_top($) LIMIT 1",
    "top_lines": f"SELECT {FLAT} FROM pprof_top($, NULL, 'lines')",
    "edges": scan("edges", "caller"),
    "tree": scan("tree", "name"),
    "diff": "SELECT total(abs(flat_delta)) FROM pprof_diff($, $, NULL, 'lines')",
    "find_function": find("functions", "name"),
    "find_frame": find("frames", "name"),
    "find_stack": find("samples", "stack"),
    "files": "SELECT count(*) - count(format), count(error) FROM pprof_files($)",
    "merge": total_of(f"(SELECT pprof_merge($) {TWICE})"),
    "list": total_of("(SELECT json_group_array(path) FROM pprof_files($), (VALUES (1), (2)))"),
    "select": total_of("pprof_select($, '[1]')"),
    "filter": filtered("focus=.", "hide=none", "noinlines", "noinlines"),
    "tags": filtered("tagfocus=key=.", "tagroot=key"),
    "relabel": filtered("tag=k=v", "tagignore=5kb:", "taghide=none", "reverse"),
    "between": filtered("between=0,"),
    "sum": filtered("taghide=timestamp", "sum"),
    "rename": total_of("pprof_rename($, json_object('main', 'm'))"),
    "info": "SELECT samples, total FROM pprof_info($)",
    "top_by": scan("top_by", "label", result=FLAT, arguments="$, 'key'"),
    "totals": scan("totals", "label", result="sum(total)", arguments="$, 'key'"),
    "tag_totals": "SELECT ifnull(sum(total), 0) FROM pprof_tags($) WHERE key = 'key'",
    "timeline": scan("timeline", "unit", result="ifnull(sum(total), 0)"),
    "runs": scan("runs", "unit", result="sum(total)", arguments="$, NULL, json_array('noinlines')"),
    "callers": filtered("callers=main"),
    "stacks": scan("stacks", "unit", result="sum(total)"),
    "packages": f"SELECT {FLAT} FROM pprof_top($, NULL, 'packages')",
    "compare": scan("compare", "q", result=MEAN, arguments=f"{TWO_RUNS}, {TWO_RUNS}"),
    "source": scan("source", "text", result=FLAT, arguments="$, '.'"),
    "dot": "SELECT typeof(pprof_dot($))",
    "encode": "SELECT typeof(pprof_encode($))",
    "folded": "SELECT typeof(pprof_folded($))",
    "rprof": "SELECT typeof(pprof_rprof($))",
    "flamegraph": "SELECT substr(pprof_flamegraph($), -7, 6)",
    "flame_diff": "SELECT substr(pprof_flamegraph($, NULL, $), -7, 6)",
}


def no_label(key):
    return f"error: .*no label key '{key}'.*"


def answers_for(file):
    """The pattern of each query's outcome, if no limit is in the way."""
    each = file.values or file.value * file.types
    total, default_total = file.samples * each, file.samples * file.value
    frames = file.samples * file.depth
    paths = min(file.samples, file.names) if file.value else 0  # Reports leave out what is worth 0.
    heaviest = -(-file.samples // file.names) * file.value
    return {
        **dict.fromkeys(["total", "filter", "relabel", "sum", "rename"], row(total)),
        **dict.fromkeys(["merge", "list"], row(2 * total)),
        **dict.fromkeys(["samples", "stack", "json"], row(file.samples)),
        **dict.fromkeys(["top_lines", "source", "stacks", "packages", "runs"], row(default_total)),
        **dict.fromkeys(["dot", "folded", "rprof"], "text"),
        **dict.fromkeys(["flamegraph", "flame_diff"], "</svg>"),
        "types": row(file.types),
        "locations": row(file.locations),
        "functions": row(file.functions),
        "meta": row(file.comments),
        "lines": row(file.locations * file.inlined),
        "mappings": row(file.mappings),
        "labels": row(file.samples * file.labels),
        "frames": row(frames),
        "top": row(heaviest, heaviest) if paths else "",
        "edges": row(file.edges),
        "tree": row(1 + paths * file.depth),
        "diff": row(0.0),
        "find_function": row(file.functions if file.is_main else 0),
        "find_frame": row(frames if file.is_main else 0),
        "find_stack": row(file.samples if file.is_main and file.depth == 1 else 0),
        "files": row(0, 0),
        "select": row(each),
        "tags": row(total) if file.keys else no_label("key"),
        "between": row(total) if file.is_timed else no_label("timestamp"),
        "info": row(file.samples, default_total),
        "top_by": row(default_total * file.keys) if file.keys else no_label("key"),
        "totals": row(default_total) if file.keys else no_label("key"),
        "tag_totals": row(default_total * file.keys),
        "timeline": row(default_total if file.is_timed else 0),
        "callers": row(total if file.is_main else 0),
        "compare": row(default_total, 0.0),
        "encode": "blob",
    }
