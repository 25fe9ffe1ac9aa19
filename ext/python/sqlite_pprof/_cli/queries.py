"""What `sql` and the recipes share: name=value, and showing or saving the result."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._output import Rows
from .._parameters import names_in, no_parameter
from .arguments import Options
from .display import first, save, show
from .messages import Misuse


def is_parameter(word: str) -> bool:
    return bool(re.match(r"\w+=", word))


def parameters_of(sql: str, words: Sequence[str], advice: str) -> dict[str, str]:
    """A misspelt name is refused, since its parameter would silently keep its default.

    `advice` is for a word that is no name=value.
    """
    known = names_in(sql)
    parameters: dict[str, str] = {}
    for word in words:
        if not is_parameter(word):
            raise Misuse(f"expected name=value, not {word!r}; {advice}")
        name, _, value = word.partition("=")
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
        save(
            options.output,
            value.encode(errors="surrogateescape") if isinstance(value, str) else value,
        )
    else:
        raise ValueError("-o saves the last column of a single row, which must be TEXT or a BLOB")
