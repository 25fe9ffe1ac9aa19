"""`sqlite-pprof compare BASE NEW`: the report of regression_test.sql, in four layouts."""

from __future__ import annotations

import json
import re

from .._bundled import recipe
from .._output import printable
from .._parameters import taking_filters
from .arguments import Options, refuse
from .display import first, show, table, write
from .filters import Reader
from .messages import Misuse
from .session import Row, Session

REGRESSION = 3  # This is the exit status.
_MEASURES = ("cum", "flat", "cum_pct", "flat_pct")
_CSV = "name verdict is_regression base_mean mean unit base_pct pct impact_pct p".split()
_TERMS = {
    "set :measure to cum": "add --measure cum",
    ":base has": "BASE has",
    ":profile has": "NEW has",
}

# These go in place of the recipe's last SELECT.
_SUMMARY = """SELECT failure,
  CASE WHEN failure IS NULL AND EXISTS (SELECT 1 FROM regressions) THEN 'regression' ELSE 'passed' END AS verdict,
  base_runs, runs, sample_type, min_pct, could_hide_pct FROM threshold, summary"""
_TOTAL = """SELECT name, verdict, is_regression, base_mean, mean, unit, delta_pct AS impact_pct, q AS p,
  delta_low, delta_high FROM totals"""
_CAUSES = """SELECT name, verdict, is_regression, base_mean, mean, unit, base_pct, pct, impact_pct, p, alike
FROM causes"""


def run(options: Options) -> int:
    if options.measure not in (None, *_MEASURES):
        raise Misuse(f"--measure must be one of {', '.join(_MEASURES)}")
    if (options.measure or "").startswith("flat"):
        refuse(options, "cum", f"is not allowed with --measure {options.measure}")
    session = Session(options)
    report = _report(session)
    # -n must not cut what the verdict rests on in favour of what it does not.
    causes = sorted(report["causes"], key=lambda cause: not cause["is_regression"])
    report["causes"] = first(causes, options.limit or (None if options.json or options.csv else 20))
    rows = [*report["causes"], *filter(None, [report["total"]])]
    if options.json:
        write(json.dumps(report, indent=2) + "\n")
    elif options.csv:
        rows = [{**row, "is_regression": int(row["is_regression"])} for row in rows]
        show(options, _CSV, [[row.get(name) for name in _CSV] for row in rows])
    else:
        layout = _markdown if options.markdown else _plain
        cells = [_for_people(session, row) for row in rows]
        notes = _notes(session, report, len(causes) - len(report["causes"]))
        write(layout(report, cells, notes))
    return REGRESSION if report["verdict"] == "regression" else 0


def _report(session: Session) -> Row:
    options = session.options
    reader = Reader(session, options.words, by_lines=bool(options.lines))
    reader.sources.check_sides(*options.words)
    base, profile = map(reader.runs, options.words)
    tables = taking_filters(recipe("regression_test")).rpartition("\nSELECT ")[0]
    parameters = {
        "base": base,
        "profile": profile,
        "sample_type": options.type,
        "measure": options.measure,
        "filters": reader.run_filters,
        "min_pct": options.min_pct,
    }

    def rows(select: str) -> list[Row]:
        return session.rows(f"{tables}\n{select}", **parameters)

    (summary,) = rows(_SUMMARY)
    if failure := summary.pop("failure"):
        for side in base, profile:
            reader.filtered(side)  # This tells whether the filters are at fault.
        failure = re.sub("|".join(_TERMS), lambda term: _TERMS[term[0]], failure)
        raise ValueError(f"these runs cannot show a regression: {failure}")
    summary["sample_type"] = session.type_name(profile, summary["sample_type"])
    totals = [{**row, "is_regression": bool(row["is_regression"])} for row in rows(_TOTAL)]
    causes = [
        {**row, "is_regression": bool(row["is_regression"]), "alike": json.loads(row["alike"])}
        for row in rows(_CAUSES)
    ]
    return {**summary, "total": totals[0] if totals else None, "causes": causes}


def _for_people(session: Session, row: Row) -> dict[str, str]:
    by_share = (session.options.measure or "").endswith("_pct")

    def level(prefix: str) -> str:
        if by_share:
            return f"{row[f'{prefix}pct']:.1f}%"
        return session.humanize(row[f"{prefix}mean"], row["unit"])

    return {
        "verdict": "regression" if row["is_regression"] else row["verdict"],
        "base": level("base_"),
        "new": level(""),
        "of total": "" if row["impact_pct"] is None else f"{row['impact_pct']:+.1f}%",
        "name": row["name"],
    }


def _notes(session: Session, report: Row, left_out: int) -> str:
    notes = [f"Means of {report['base_runs']} base runs and {report['runs']} new ones."]
    if left_out:
        notes.append(f"-n leaves out {left_out} more.")
    if total := report["total"]:
        low, high = (
            session.humanize(total[end], total["unit"], signed=True)
            for end in ("delta_low", "delta_high")
        )
        notes.append(f"The total changed by {low} to {high} (95% interval).")
    if report["verdict"] == "passed" and report["could_hide_pct"] is not None:
        notes.append(f"The noise could hide a growth of up to {report['could_hide_pct']}%.")
    return "\n".join(notes) + "\n"


def _headline(report: Row, sample_type: str) -> tuple[str, str]:
    size = f"by {report['min_pct']:g}% of the base's total {sample_type} or more."
    if report["verdict"] == "regression":
        return "Regression", f"Something grew {size}"
    return "No regression", f"Nothing is shown to have grown {size}"


def _plain(report: Row, rows: list[dict[str, str]], notes: str) -> str:
    headline = ". ".join(_headline(report, printable(report["sample_type"]))) + "\n"
    return "\n".join([headline, *([table(rows, ("verdict", "name"))] if rows else []), notes])


def _markdown(report: Row, rows: list[dict[str, str]], notes: str) -> str:
    verdict, sentence = _headline(report, _code(report["sample_type"]))
    lines = ["| Function | Verdict | Base | New | Of total |", "|---|---|--:|--:|--:|"]
    for row in rows:
        word = "**regression**" if row["verdict"] == "regression" else row["verdict"]
        name = _code(row["name"])
        lines.append(f"| {name} | {word} | {row['base']} | {row['new']} | {row['of total']} |")
    body = ["\n".join(lines) + "\n"] if rows else []
    return "\n".join([f"### Profiles: {verdict.lower()}\n", f"{sentence}\n", *body, notes])


def _code(text: str) -> str:
    """A code span, in which HTML, links and @mentions are plain text, and that fits in a cell."""
    text = printable(text if len(text) <= 300 else f"{text[:200]}...{text[-97:]}")
    # Renderers disagree on whether a backslash can escape the one that escapes a bar.
    text = re.sub(r"\\(?=\|)", r"\\x5c", text).replace("|", r"\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " * (len(fence) > 1 or text != text.strip() or text.endswith("\\") or not text)
    return f"{fence}{pad}{text}{pad}{fence}"
