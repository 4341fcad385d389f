"""Writes files that hold patient data or secrets."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from claimwatch.errors import UsageError


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """A file to write that only its owner can read, and that takes the path's place once it is whole."""
    partial = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, partial = mkstemp(dir=path.parent, prefix=".partial-", suffix=path.suffix)
        os.close(handle)
        yield Path(partial)
        with Path(partial).open("rb") as written:
            os.fsync(written.fileno())  # or a crash could leave an empty file in the old one's place
        Path(partial).replace(path)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if partial:
            Path(partial).unlink(missing_ok=True)


def save_text(path: Path, text: str) -> Path:
    with saving(path) as partial:
        partial.write_text(text, encoding="utf-8")
    return path
