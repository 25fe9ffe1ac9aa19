"""The values of flags. Each function reads one from its text, or says how to write it."""

from __future__ import annotations

import os
import re
from argparse import ArgumentTypeError
from datetime import datetime, timedelta, timezone

_NUMBER = r"[0-9]{1,12}(?:\.[0-9]+)?"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_SPAN = f"({_NUMBER})({'|'.join(_SECONDS)})"
_START = datetime.now(timezone.utc)  # Ages count from one moment, so that ranges can adjoin.


def typed(text: str) -> int | float | str:
    """A number where the text spells one and names no file."""
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", text) and not os.path.exists(text):
        return float(text) if "." in text else int(text)
    return text


def count(text: str) -> int:
    """A number of rows as LIMIT takes it. As in pprof, 0 is all of them."""
    if not re.fullmatch(r"-1|[0-9]{1,18}", text):
        raise ArgumentTypeError(f"{text!r} is not a number of rows, or 0 for all")
    return int(text) or -1


def port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port, such as 8080")
    return int(text)


def percent(text: str) -> float:
    if not re.fullmatch(f"{_NUMBER}%?", text):
        raise ArgumentTypeError(f"{text!r} is not a percentage, such as 2.5")
    return float(text.rstrip("%"))


def size(text: str) -> int:
    match = re.fullmatch(rf"({_NUMBER})(?:([kmgt])i?)?b?", text.lower())
    total = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if not 0 < total < 2**63:
        raise ArgumentTypeError(f"{text!r} is not a size, such as 500MB or 4GB")
    return total


def duration(text: str) -> float:
    """Seconds, from text such as 1h30m. A bare number could be taken for any unit."""
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_SPAN, text))
    if not re.fullmatch(f"(?:{_SPAN})+", text) or not 0 < seconds < 200 * 365 * 86400:
        raise ArgumentTypeError(f"{text!r} is not a duration, such as 30s, 5m, 2h, 30d or 4w")
    return seconds


def seconds(text: str) -> float:
    """The same where a mistake costs no data, so that a bare number can be seconds, as in pprof."""
    return duration(f"{text}s" if re.fullmatch(_NUMBER, text) else text)


def moment(text: str) -> str:
    """A time or an age, as a store's column `time` has it."""
    try:
        if text == "now" or re.fullmatch(f"(?:{_SPAN})+", text):
            return stored_time(_START - timedelta(seconds=0 if text == "now" else duration(text)))
        time = datetime.fromisoformat(re.sub("Z$", "+00:00", text))
        return stored_time(time if time.tzinfo else time.replace(tzinfo=timezone.utc))
    except (ValueError, OverflowError):
        raise ArgumentTypeError(
            f"{text!r} is not a time, such as '2026-03-01 14:00', or an age, such as 2h"
        ) from None


def stored_time(time: datetime) -> str:
    return time.astimezone(timezone.utc).replace(tzinfo=None).isoformat(" ", "milliseconds")


def tag(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key, value
