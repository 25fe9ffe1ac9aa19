"""What a SOURCE stands for: files, a URL, a pipe or a store's database."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import stat
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from .._databases import is_database
from .arguments import refuse
from .messages import Misuse, name_source, without_secrets
from .session import Session

if TYPE_CHECKING:
    from .stores import Store


class Profile(NamedTuple):
    source: str | bytes  # This is a path, a stored profile or a file's bytes.
    name: str
    tags: str = "{}"  # These two are a stored profile's.
    time: str | None = None


def is_url(word: str) -> bool:
    return word.lower().startswith(("http://", "https://"))


def split_database(word: str) -> tuple[str, str] | None:
    """The path and the part, if `word` is DB or DB@PART."""
    word = os.path.expanduser(word)
    ends = [len(word)] if os.path.exists(word) else [at.start() for at in re.finditer("@", word)]
    return next(((word[:end], word[end + 1 :]) for end in ends if is_database(word[:end])), None)


def _is_stream(path: str) -> bool:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


class Sources:
    """Resolves the words that a command was given. Each fetch or pipe is read when asked for."""

    def __init__(
        self, session: Session, words: Sequence[str], store_flags: str = "tags since until"
    ):
        """`words` are all the command's SOURCEs. Without a store, `store_flags` are refused."""
        self.session = session
        self._store_flags = store_flags.split()
        self._streams: dict[str, bytes] = {}
        self.has_store = any(map(split_database, words))
        if not self.has_store:
            for name in self._store_flags:
                hint = "; --tagfocus goes by a sample's label" if name == "tags" else ""
                refuse(session.options, name, f"narrows a store, but no SOURCE is one{hint}")
        if not any(map(is_url, words)):
            refuse(session.options, "timeout", "limits a fetch, but no SOURCE is a URL")
        for place in filter(None, [*(session.options.symbols or []), session.options.binary]):
            if not os.path.exists(os.path.expanduser(place)):
                raise OSError(f"{place}: no such file or folder")

    def check_sides(self, base: str | None, other: str | None) -> None:
        """The flags narrow both sides alike, so a store against itself could only seem unchanged."""
        if base and base == other and (database := split_database(base)):
            path = database[0]
            raise Misuse(
                f"both sides are the same profiles; name two parts of the store, such as"
                f" {path}@version=v7 {path}@version=v8, or {path}@2h..1h {path}@1h.."
            )

    def store(self, word: str) -> Store | None:
        """The chosen rows of a store, if `word` names a database."""
        database = split_database(word)
        if not database:
            return None
        from .stores import Store

        return Store(self.session, word, *database, by_tag="tags" in self._store_flags)

    def profiles(self, word: str) -> list[Profile]:
        """What `word` stands for, unmerged."""
        store = self.store(word)
        found = store.profiles(self.session.options.type) if store else self.loose_profiles(word)
        found = [self.with_symbols(each) for each in found]
        for each in found:
            name_source(each.source, each.name)
        return found

    def loose_profiles(self, word: str) -> list[Profile]:
        """The profiles of a word that names no database."""
        if is_url(word):
            from .fetch import fetch

            data = fetch(word, self.session.options.timeout, self.max_bytes())
            return [Profile(data, without_secrets(word))]
        if word == "-" or _is_stream(word):
            return [self._stream(word)]
        if os.path.isfile(word):
            return [Profile(word, word)]
        is_folder = os.path.isdir(os.path.expanduser(word))
        pattern = os.path.join(re.sub(r"[*?[]", r"[\g<0>]", word), "**") if is_folder else word
        rows = self.session.rows("SELECT path FROM pprof_files(:pattern)", pattern=pattern)
        if is_folder and not rows:
            raise OSError(f"{word}: the folder has no files")
        return [Profile(row["path"], row["path"]) for row in rows] or self._missing(word)

    def _missing(self, word: str) -> list[Profile]:
        if re.match(r"[\w.-]+:[0-9]+/", word):
            raise OSError(f"no such file; to fetch it, write http://{word}")
        if error := self.session.call("pprof_error", word):
            raise OSError(error)
        return [Profile(word, word)]

    def max_bytes(self) -> int:
        return int(self.session.call("pprof_config", "max_bytes"))

    def _stream(self, word: str) -> Profile:
        name = "standard input" if word == "-" else word
        if word not in self._streams:
            with open(0 if word == "-" else word, "rb") as file:
                try:
                    self._streams[word] = read_all(file, self.max_bytes())
                except ValueError as error:
                    raise ValueError(f"{name}: {error}") from None
        return Profile(self._streams[word], name)

    def with_symbols(self, profile: Profile) -> Profile:
        options = self.session.options
        places = [f"path={folder}" for folder in options.symbols or []]
        places += [f"binary={options.binary}"] if options.binary else []
        if not places:
            return profile
        name_source(profile.source, profile.name)
        source = profile.source
        if isinstance(source, str) and source.startswith("pprof_store:"):
            source = self.session.call("pprof_filter", source, "all_frames")
        # Another connection keeps to itself its warnings of the symbols that are missing until now.
        other = Session(options, factory=sqlite3.Connection)
        with closing(other.conn):
            return profile._replace(source=other.call("pprof_symbolize", source, *places))

    def item(self, profile: Profile) -> str:
        """The profile as an item of a list. Bytes go into a temporary store for that."""
        if isinstance(profile.source, str):
            return profile.source
        self.session.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.given USING pprof_store")
        # The time 0 is none, where a store would take the present.
        insert = """INSERT INTO temp.given(profile, name, time)
            SELECT :data, :name, CASE WHEN time_nanos IS NULL THEN 0 END FROM pprof_info(:data)"""
        name_source(profile.source, profile.name)
        row = self.session.execute(insert, data=profile.source, name=profile.name).lastrowid
        item: str = self.session.value("SELECT profile FROM temp.given WHERE id = :id", id=row)
        name_source(item, profile.name)
        return item

    def listed(self, profiles: Sequence[Profile], name: str) -> str:
        """A list of the profiles, which messages call `name`."""
        items = json.dumps([self.item(each) for each in profiles], ensure_ascii=False)
        name_source(items, name)
        return items


def read_all(file: BinaryIO, max_bytes: int) -> bytes:
    """Memory is taken as the bytes come, and not past the limit."""
    data = bytearray()
    while piece := file.read(1 << 16):
        data += piece
        if len(data) > max_bytes:
            raise ValueError(
                f"too large: it has more than {max_bytes} bytes; raise the limit with --max-bytes"
            )
    return bytes(data)
