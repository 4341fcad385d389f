"""Ports on loopback, for the local servers."""

import socket

LOOPBACK = "127.0.0.1"


def free_port(wanted: int = 0) -> int | None:
    """The wanted port if nothing listens on it; with no wish, any free one."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, wanted))
        except OSError:
            return None
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
