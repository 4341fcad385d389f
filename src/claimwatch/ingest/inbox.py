"""Lists the files of an inbox, which is only ever read."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath
from typing import IO, Any, cast

import fsspec

from claimwatch.bundle import digest
from claimwatch.errors import Unavailable, UsageError
from claimwatch.ingest.normalise import plain

# What local and object stores report that changes when a file's content does.
CHANGE_MARKS = ("size", "mtime", "created", "ETag", "etag", "generation")
LIKE_A_DATE = re.compile(r"\s*(\d{4}[-_. ]\d\d?[-_. ]\d\d?|\d\d?[-_. ]\d\d?[-_. ]\d{4}|\d{8})\b.*")
DEEPEST = 20
# Faults of one file or folder, which last until someone mends it. Any other is the store's, and may pass.
LASTING = (FileNotFoundError, NotADirectoryError, PermissionError)
LASTING_NUMBERS = (errno.ELOOP, errno.ENAMETOOLONG, errno.ENXIO)


@dataclass(frozen=True)
class InboxFile:
    """A file as it lies in the inbox, or a place there that cannot be listed."""

    store: fsspec.AbstractFileSystem
    location: str
    path: str
    """Its path under the source's folder."""
    stamp: str
    size: int = 0
    fault: str = ""
    """Why it cannot be taken, if that is known without opening it."""

    @property
    def delivered_on(self) -> date | None:
        return delivery_date(self.path.partition("/")[0])

    def has_changed(self) -> bool:
        self.store.invalidate_cache()
        with passing_faults(self.location):
            return _stamp(self.store.info(self.location)) != self.stamp

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """If the store fails, that is the error, whatever a parser makes of it."""
        with passing_faults(self.location):
            stream = _WatchedStream(self.store.open(self.location))
        try:
            yield cast(IO[bytes], stream)
        finally:
            stream.close()
            if stream.fault:
                with passing_faults(self.location):
                    raise stream.fault


@dataclass
class _WatchedStream:
    stream: IO[bytes]
    fault: Exception | None = None

    def read(self, size: int = -1) -> bytes:
        try:
            return self.stream.read(size)
        except Exception as error:
            self.fault = error
            raise

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def passing_faults(location: str) -> Iterator[None]:
    """Raise Unavailable for a fault of the store, so that it is tried again and says nothing about a file."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (*LASTING, Unavailable)) or getattr(error, "errno", None) in LASTING_NUMBERS:
            raise
        raise Unavailable(f"The inbox is out of reach ({_cause(error)}) at {location!r}. Rerun later.") from None


def files(inbox: str, source: str) -> list[InboxFile]:
    """A source's files in order of path."""
    store, root = located(inbox)
    return files_under(store, source_folder(store, root, source))


def located(inbox: str) -> tuple[fsspec.AbstractFileSystem, str]:
    try:
        store, root = fsspec.core.url_to_fs(inbox)
    except (ValueError, ImportError) as error:
        raise UsageError(f"The inbox is not a folder or a URL that fsspec can open: {error}") from None
    store.invalidate_cache()
    return store, root.rstrip("/")


def source_folder(store: fsspec.AbstractFileSystem, root: str, source: str) -> str:
    """The folder named after a source, in whatever case or spacing."""
    exact = f"{root}/{source}"
    with suppress(OSError), passing_faults(root):
        with suppress(FileNotFoundError):
            store.info(exact)
            return exact
        alike = (entry for entry in store.ls(root, detail=False) if plain(PurePosixPath(entry).name) == plain(source))
        return min(alike, default=exact).rstrip("/")
    return exact


def has_folder(store: fsspec.AbstractFileSystem, root: str, source: str) -> bool:
    """Unlike fsspec's `isdir`, does not answer no when the store fails."""
    with suppress(OSError), passing_faults(root):
        return store.info(source_folder(store, root, source))["type"] == "directory"
    return False


def files_under(store: fsspec.AbstractFileSystem, folder: str, start: str = "") -> list[InboxFile]:
    """The files in a source's folder, or those at one location inside it."""
    return sorted(_walk(store, folder, start or folder), key=lambda file: file.path)


def is_visible(path: str) -> bool:
    return not any(name.startswith((".", "~$", "__MACOSX")) for name in path.split("/"))


def _walk(store: fsspec.AbstractFileSystem, folder: str, location: str) -> Iterator[InboxFile]:
    """Unlike fsspec's `find`, follows links and reports what it may not read."""
    path = location.removeprefix(folder).lstrip("/").encode(errors="backslashreplace").decode()
    if not is_visible(path):
        return
    try:
        with passing_faults(location):
            info = store.info(location)
            if info["type"] != "directory":
                if path:
                    yield InboxFile(store, location, path, _stamp(info), info["size"], _misdated(path))
            elif path.count("/") >= DEEPEST or _leads_back(store, folder, location):
                fault = "its folders link back to themselves or nest too deep"
                yield InboxFile(store, location, path, "loop", fault=fault)
            else:
                for entry in {entry.rstrip("/") for entry in store.ls(location, detail=False)} - {location}:
                    yield from _walk(store, folder, entry)
    except OSError as error:
        if path or not isinstance(error, FileNotFoundError):
            yield InboxFile(store, location, path, "unreadable", fault=unreadable(error))


def _leads_back(store: fsspec.AbstractFileSystem, folder: str, location: str) -> bool:
    above = (str(parent) for parent in PurePosixPath(location).parents if parent.is_relative_to(folder))
    inode = store.info(location).get("ino")
    return (
        bool(inode) and store.info(location).get("islink") and any(store.info(up).get("ino") == inode for up in above)
    )


def unreadable(error: OSError) -> str:
    return f"it cannot be read ({_cause(error)})"


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or type(error).__name__


def delivery_date(folder: str) -> date | None:
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", folder):
            return date.fromisoformat(folder)
    return None


def _misdated(path: str) -> str:
    """Taken for history, a delivery's rows would be known too early."""
    folder, inside, _ = path.partition("/")
    if inside and LIKE_A_DATE.fullmatch(folder) and not delivery_date(folder):
        return "its folder looks like a delivery, but is not a date written as YYYY-MM-DD"
    return ""


def _stamp(info: dict[str, Any]) -> str:
    return digest([info.get(mark) for mark in CHANGE_MARKS])
