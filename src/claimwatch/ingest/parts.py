"""Opens a file, or each member of an archive, as a stream. Nothing is unpacked to disk."""

import gzip
import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.inbox import InboxFile, is_visible, unreadable

BLOCK_BYTES = 4 * limits.MB
# CMS ends a name with the time, as in .T1200000, which is no suffix.
NAME = re.compile(r"(?P<stem>.*?)(\.(?P<suffix>(?!t\d{6}|gz$)[a-z][a-z0-9]*))?(\.gz)?", re.IGNORECASE | re.DOTALL)
IS_ENCRYPTED = 0x1
ZIP_START = b"PK\x03\x04"


class OutOfReach(Blocked):
    """The file may be sound, so the next run tries it again."""


@dataclass
class Part:
    file: InboxFile
    max_unpacked_gb: float
    member: str = ""
    """Its name in the archive, if it is in one."""
    packed: int = 0
    _content: str = ""

    @property
    def path(self) -> str:
        return "/".join(filter(None, [self.file.path, self.member]))

    @property
    def stem(self) -> str:
        return self._name["stem"]

    @property
    def suffix(self) -> str:
        """The kind of file, apart from any gzip."""
        return (self._name["suffix"] or "").lower()

    @property
    def _name(self) -> re.Match[str]:
        return NAME.fullmatch(PurePosixPath(self.path).name.strip())  # type: ignore[return-value]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained(), ExitStack() as stack:
            stream: Any = stack.enter_context(self.file.open())
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                require_plain(archive.getinfo(self.member), self.max_unpacked_gb)
                stream = stack.enter_context(archive.open(self.member))
            if self.path.lower().endswith(".gz"):
                stream = stack.enter_context(gzip.open(stream))
            yield stream

    def blocks(self) -> Iterator[bytes]:
        """The unpacked bytes, hashed on their way so that a new file is read once."""
        content, size = hashlib.sha256(), 0
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES):
                size += len(block)
                # A gzip states no size, so it is judged by how much of it has been unpacked so far.
                packed = stream.fileobj.tell() if isinstance(stream, gzip.GzipFile) else self.packed
                limits.require_size(size, min(packed, self.packed), self.max_unpacked_gb)
                content.update(block)
                yield block
        self._content = content.hexdigest()

    def content(self) -> str:
        """The SHA-256 of the unpacked bytes."""
        if not self._content:
            for _ in self.blocks():
                pass
        return self._content

    def require_unchanged(self) -> None:
        with _explained():
            if self.file.has_changed():
                raise Blocked("it changed while it was read, so it is still being written")

    def require_size(self, unpacked: int) -> None:
        limits.require_size(unpacked, self.packed, self.max_unpacked_gb)


def parts(file: InboxFile, max_unpacked_gb: float) -> list[Part]:
    """The members of an archive, or else the file itself."""
    if file.fault:
        raise Blocked(file.fault)
    whole = Part(file, max_unpacked_gb, packed=file.size)
    if not is_archive(whole):
        return [whole]
    with _explained(), file.open() as stream, zipfile.ZipFile(stream) as archive:
        members = [info for info in archive.infolist() if not info.filename.endswith("/")]
    if len(members) > limits.ARCHIVE_MEMBERS:
        raise Blocked(f"it holds more than {limits.ARCHIVE_MEMBERS:,} files, the limit")
    if len({info.filename for info in members}) < len(members) or sum(m.compress_size for m in members) > file.size:
        raise Blocked("the files in it share a name or overlap")
    found = [
        Part(file, max_unpacked_gb, info.filename, info.compress_size)
        for info in members
        if info.filename and is_visible(re.sub(r"(^|/)(\.\.?/)+", r"\1", info.filename))
    ]
    if not found:
        raise Blocked("the archive is empty")
    return sorted(found, key=lambda part: part.member)


def is_archive(whole: Part) -> bool:
    """CMS's zips may come with no suffix."""
    if whole.suffix:
        return whole.file.path.lower().endswith(".zip")
    with _explained(), whole.file.open() as stream:
        return stream.read(len(ZIP_START)) == ZIP_START


def require_plain(member: zipfile.ZipInfo, max_unpacked_gb: float) -> None:
    if member.flag_bits & IS_ENCRYPTED:
        raise Blocked("it is locked with a password; unpack it")
    # Python unpacks the other methods without a bound on memory, or not at all.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Blocked("it is packed by a method other than deflate; unpack it")
    limits.require_size(member.file_size, member.compress_size, max_unpacked_gb)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeDecodeError):
        raise Blocked("its compressed data is cut off or damaged") from None
    except OSError as error:
        raise OutOfReach(unreadable(error)) from None
