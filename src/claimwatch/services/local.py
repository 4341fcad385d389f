"""What the local servers share: private files and loopback ports."""

import os
import socket
from pathlib import Path

LOOPBACK = "127.0.0.1"


def write_private(path: Path, content: str) -> None:
    """Write a file whole, readable by its owner alone from its first byte."""
    partial = path.with_name(f".{path.name}.partial")
    with open(partial, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
    partial.replace(path)


def free_port(wanted: int = 0) -> int | None:
    """The wanted port if nothing listens on it; with no wish, any free one."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, wanted))
        except OSError:
            return None
        return probe.getsockname()[1]
