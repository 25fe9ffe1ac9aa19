"""All that can be fetched. It is read at the start, so no request ever names a file."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .._bundled import FOLDER, recipe, recipe_names

_BUNDLED = Path(FOLDER)
_SCRIPTS = _BUNDLED / "js"
_TYPES = {".js": "text/javascript", ".css": "text/css"}


class Content(NamedTuple):
    type: str
    body: bytes


def site(version: str, settings: Mapping[str, object]) -> dict[str, Content]:
    """Each content by its path. `settings` become members of the viewer's engine."""
    contents = {
        file.relative_to(_SCRIPTS).as_posix(): Content(kind, file.read_bytes())
        for suffix, kind in _TYPES.items()
        for file in _SCRIPTS.glob(f"*/*{suffix}")
    }
    members = {"readyQueries": {name: recipe(name) for name in recipe_names()}, **settings}
    contents["settings"] = Content("application/json", json.dumps(members).encode())
    contents[""] = Content("text/html", _page(version).encode())
    return contents


def _page(version: str) -> str:
    notices = sorted([*_BUNDLED.glob("*.copyright"), *_BUNDLED.glob("NOTICES.txt")])
    parts = {
        "policy": "",  # It is a header.
        "style": '<link rel="stylesheet" href="viewer/style.css">',
        "script": '<script type="module" src="served/main.js"></script>',
        "version": html.escape(version),
        "notices": html.escape("\n".join(file.read_text("utf-8", "replace") for file in notices)),
    }
    page = (_SCRIPTS / "viewer" / "index.html").read_text("utf-8")
    return re.sub(r"<!--(\w+)-->", lambda placeholder: parts[placeholder[1]], page)
