"""What the local servers share: private files and loopback ports."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

LOOPBACK = "127.0.0.1"


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, and that its owner alone can read from its first byte."""
    handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def write_private(path: Path, content: str) -> None:
    with private_file(path) as file:
        file.write(content.encode())


def free_port(wanted: int = 0) -> int | None:
    """The wanted port if nothing listens on it; with no wish, any free one."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, wanted))
        except OSError:
            return None
        return probe.getsockname()[1]
