"""Opening a browser without showing it the secret on its command line, which any user can read."""

from __future__ import annotations

import html
import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def has_browser() -> bool:
    """Without a display, webbrowser would hand the terminal to one that runs no scripts."""
    names = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, names))


@contextmanager
def opened(url: str) -> Iterator[None]:
    """The browser is given a private file that leads to `url`, and lasts as long as the context."""
    with tempfile.TemporaryDirectory(prefix="sqlite-pprof-") as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">', "utf-8")
        # The call may last until the browser is closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
