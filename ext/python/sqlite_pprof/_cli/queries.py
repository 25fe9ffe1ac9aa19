"""What `sql` and the recipes share: name=value, and showing or saving the result."""

from __future__ import annotations

from collections.abc import Sequence

from .._output import Rows
from .._parameters import names_in, no_parameter
from .arguments import Options
from .display import first, show
from .messages import Misuse


def parameters_of(sql: str, words: Sequence[str]) -> dict[str, str]:
    """A misspelt name is refused, since its parameter would silently keep its default."""
    known = names_in(sql)
    parameters: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or "://" in name:
            raise Misuse(f"expected name=value, not {word!r}; put a glob in quotes")
        if name not in known:
            raise Misuse(no_parameter(name, known))
        if name in parameters:
            raise Misuse(f"{name} is given twice")
        parameters[name] = value
    return parameters


def deliver(options: Options, names: Sequence[str], rows: Rows) -> None:
    rows = first(rows, options.limit)
    if not options.output:
        show(options, names, rows)
    elif len(rows) == 1 and isinstance(value := rows[0][-1], (str, bytes)):
        with open(options.output, "wb") as file:
            file.write(value.encode() if isinstance(value, str) else value)
    else:
        raise ValueError("-o saves the last column of a single row, which must be TEXT or a BLOB")
