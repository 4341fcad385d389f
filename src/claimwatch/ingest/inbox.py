"""Lists and opens the files of an inbox, which is only ever read."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath
from typing import IO, Any

import fsspec

from claimwatch.bundle import digest
from claimwatch.errors import Blocked

# What local and object stores report that changes when a file's content does.
CHANGE_MARKS = ("size", "mtime", "created", "ETag", "etag", "generation")
READABLE = re.compile(r"(?P<stem>.+?)\.csv(\.gz)?", re.IGNORECASE)


@dataclass(frozen=True)
class InboxFile:
    """A file as it lies in the inbox."""

    store: fsspec.AbstractFileSystem
    location: str
    path: str
    """Its path under the source's folder."""
    stamp: str

    @property
    def delivered_on(self) -> date | None:
        folder = self.path.partition("/")[0]
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", folder):
            return None
        try:
            return date.fromisoformat(folder)
        except ValueError:
            raise Blocked(f"The folder {folder} looks like a delivery but is no date. Rename it.") from None

    @property
    def is_archive(self) -> bool:
        return self.path.lower().endswith(".zip")

    def parts(self) -> list[str]:
        """The names of the files in an archive; for any other file, one empty name."""
        if not self.is_archive:
            return [""]
        with self.store.open(self.location) as file, zipfile.ZipFile(file) as archive:
            return sorted(name for name in archive.namelist() if not name.endswith("/") and _visible(name))

    def stem(self, part: str) -> str | None:
        """The name without folder and suffixes, if the suffixes are of a readable kind."""
        found = READABLE.fullmatch(PurePosixPath(part or self.path).name)
        return found["stem"] if found else None

    @contextmanager
    def open(self, part: str) -> Iterator[IO[bytes]]:
        """The unpacked bytes."""
        with ExitStack() as stack:
            stream = stack.enter_context(self.store.open(self.location))
            if part:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(stream)).open(part))
            if (part or self.path).lower().endswith(".gz"):
                stream = stack.enter_context(gzip.open(stream))
            yield stream

    def has_changed(self) -> bool:
        self.store.invalidate_cache()
        return _stamp(self.store.info(self.location)) != self.stamp


def files(inbox: str, source: str) -> list[InboxFile]:
    """A source's files in order of path."""
    store, root = fsspec.core.url_to_fs(inbox)
    store.invalidate_cache()
    folder = f"{root.rstrip('/')}/{source}"
    return [
        InboxFile(store, location, location.removeprefix(f"{folder}/"), _stamp(info))
        for location, info in sorted(_walk(store, folder))
        if _visible(location.removeprefix(folder))
    ]


def _walk(store: fsspec.AbstractFileSystem, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Unlike fsspec's `find`, follows links and fails on a folder that it may not read."""
    for entry in store.ls(folder, detail=True) if store.isdir(folder) else []:
        info = store.info(entry["name"]) if entry.get("islink") else entry
        if info["type"] != "directory":
            yield entry["name"], info
        elif entry["name"].rstrip("/") != folder:
            yield from _walk(store, entry["name"].rstrip("/"))


def _stamp(info: dict[str, Any]) -> str:
    return digest([info.get(mark) for mark in CHANGE_MARKS])


def _visible(path: str) -> bool:
    return not any(name.startswith((".", "~$", "__MACOSX")) for name in path.split("/"))
