"""Rows as a table, CSV or JSON. Whatever a profile calls its functions, they stay text."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Union

Value = Union[None, int, float, str, bytes]
Rows = Sequence[Sequence[Value]]

# What moves a terminal's cursor, starts an escape code or changes the direction of writing.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# What a spreadsheet would run, which a quantity such as -1.5ms is not. The page has the same rule.
FORMULA = re.compile(r"\s*(?![+-][0-9.]+[a-zA-Zµ%]*\Z)[-+=@]")
NEEDS_QUOTES = re.compile(r'\A\Z|[",;\t\r\n]')


def printable(text: str, keep: str = "") -> str:
    """`text` with its control characters spelled out, other than those in `keep`."""
    return CONTROL.sub(lambda each: each[0] if each[0] in keep else ascii(each[0])[1:-1], text)


def as_table(names: Sequence[str], rows: Rows) -> str:
    """Aligned columns. A lone value of several lines, such as folded stacks, comes as it is."""
    if len(rows) == len(names) == 1 and isinstance(text := rows[0][0], str) and "\n" in text:
        return printable(text.rstrip("\n"), keep="\n\t") + "\n"
    columns = [_column(name, [row[at] for row in rows]) for at, name in enumerate(names)]
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns))


def _column(name: str, values: list[Value]) -> list[str]:
    cells = [printable(name), *map(table_cell, values)]
    width = max(map(len, cells))
    cells.insert(1, "-" * width)
    is_text = any(isinstance(value, str) for value in values)
    return [cell.ljust(width) if is_text else cell.rjust(width) for cell in cells]


def table_cell(value: Value) -> str:
    if isinstance(value, bytes):
        return f"({len(value)} bytes; -o saves them)"
    if isinstance(value, float):
        # Padding a number that the query has rounded would show digits that it does not have.
        if round(value, 6) == value:
            return repr(value)
        return f"{value:.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return "" if value is None else printable(str(value))


def as_csv(names: Sequence[str], rows: Rows) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe. A BLOB is hexadecimal."""
    return "".join(",".join(map(_csv_field, row)) + "\n" for row in [names, *rows])


def _csv_field(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else value.hex() if isinstance(value, bytes) else str(value)
    text = "'" * bool(FORMULA.match(value)) + printable(value, keep="\n")
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def as_json(names: Sequence[str], rows: Rows) -> str:
    """An array with an object for each row, in ASCII. A BLOB is hexadecimal."""
    if len(set(names)) < len(names):
        raise ValueError("JSON needs a different name for each column; give them with AS")
    objects = (
        json.dumps(dict(zip(names, row)), default=bytes.hex, allow_nan=False) for row in rows
    )
    return "[" + ",\n".join(objects) + "]\n"
