"""Keeps Airflow's components running until it is told to stop. Run as a program, in a session of its own."""

import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil

from claimwatch.services.local import is_listening

# Unlike `airflow standalone`, these open no log server, which would listen on every interface.
# No task needs the triggerer, but without one Airflow's home page shows a fault.
COMPONENTS = {
    "api-server": [],
    "scheduler": ["--skip-serve-logs"],
    "dag-processor": [],
    "triggerer": ["--skip-serve-logs"],
}
AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
LOOK_SECONDS = 1
GRACE_SECONDS = 15
LOG_BYTES = 20_000_000


def supervise(home: Path, port: int) -> None:
    """Start each component, and start it again if it ends, as the scheduler does when Postgres restarts."""
    stopping = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    running: dict[str, subprocess.Popen[bytes]] = {}
    while not stopping.is_set():
        for name, options in COMPONENTS.items():
            is_down = name not in running or running[name].poll() is not None
            # A task fails if it starts before the API server listens.
            if is_down and (name != "scheduler" or is_listening(port)):
                running[name] = _start(home, name, options)
        _rotate_logs(home)
        stopping.wait(LOOK_SECONDS)
    end(psutil.Process().children(recursive=True))


def end(processes: list[psutil.Process], grace: float = GRACE_SECONDS) -> None:
    """Ask the processes to end, and kill those that do not."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        _, processes = psutil.wait_procs(processes, timeout=grace)


def _start(home: Path, name: str, options: list[str]) -> subprocess.Popen[bytes]:
    with (home / f"{name}.log").open("ab") as log:
        return subprocess.Popen([*AIRFLOW, name, *options], stdout=log, stderr=subprocess.STDOUT)


def _rotate_logs(home: Path) -> None:
    for log in home.glob("*.log"):
        with suppress(OSError):  # a full disk must not end the supervisor
            if log.stat().st_size > LOG_BYTES:
                shutil.copy(log, f"{log}.1")
                log.write_bytes(b"")


if __name__ == "__main__":
    supervise(Path(sys.argv[1]), int(sys.argv[2]))
