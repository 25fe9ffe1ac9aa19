"""SQL values in JSON, as ext/js/served/wire.js has them.

What JavaScript could not read exactly is an object: {"integer": "9007199254740993"},
{"real": "Infinity"} or {"blob": BASE64}.
"""

from __future__ import annotations

import json
import math
import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, NamedTuple

_SAFE = 2**53 - 1
_SURROGATE = re.compile("[\ud800-\udfff]")


class Query(NamedTuple):
    sql: str
    values: dict[str, object]
    limit: int | None


class Table(NamedTuple):
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    sql: str = ""


def read_query(body: bytes) -> Query:
    try:
        asked = json.loads(body)
        values = {name: _value(each) for name, each in asked.get("values", {}).items()}
        limit = asked.get("limit")
        if limit is None or (isinstance(limit, int) and limit >= 0):
            return Query(_text(asked["sql"]), values, limit)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise ValueError('expected {"sql": TEXT, "values": {NAME: VALUE}, "limit": ROWS}')


def _text(text: str) -> str:
    """Half of a pair has no UTF-8, so it is replaced, as a browser would do."""
    return _SURROGATE.sub("\ufffd", text)


def _value(sent: Any) -> object:
    if isinstance(sent, dict):
        return int(sent["integer"]) if "integer" in sent else float(sent["real"])
    return _text(sent) if isinstance(sent, str) else sent


def write_table(table: Table) -> bytes:
    rows = [[_cell(value) for value in row] for row in table.rows]
    return json.dumps(table._replace(rows=rows)._asdict(), separators=(",", ":")).encode()


def _cell(value: object) -> object:
    if type(value) is int:
        return value if -_SAFE <= value <= _SAFE else {"integer": str(value)}
    if type(value) is float:
        return value if math.isfinite(value) else {"real": "Infinity" if value > 0 else "-Infinity"}
    return {"blob": b64encode(value).decode()} if type(value) is bytes else value
