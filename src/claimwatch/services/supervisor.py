"""Keeps Airflow's components running until it is told to stop. Run as a program, in a session of its own."""

import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil

# Unlike `airflow standalone`, these open no log server, which would listen on every interface.
COMPONENTS = (["api-server"], ["scheduler", "--skip-serve-logs"], ["dag-processor"])
AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
RESTART_SECONDS = 5
GRACE_SECONDS = 15
LOG_BYTES = 20_000_000


def supervise(home: Path) -> None:
    """Start each component, and start it again if it ends, as the scheduler does when Postgres restarts."""
    stopping = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    running = [_start(home, component) for component in COMPONENTS]
    while not stopping.wait(RESTART_SECONDS):
        running = [
            process if process.poll() is None else _start(home, component)
            for process, component in zip(running, COMPONENTS, strict=True)
        ]
        _rotate_logs(home)
    end(psutil.Process().children(recursive=True))


def end(processes: list[psutil.Process], grace: float = GRACE_SECONDS) -> None:
    """Ask the processes to end, and kill those that do not."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        _, processes = psutil.wait_procs(processes, timeout=grace)


def _start(home: Path, component: list[str]) -> subprocess.Popen[bytes]:
    with (home / f"{component[0]}.log").open("ab") as log:
        return subprocess.Popen([*AIRFLOW, *component], stdout=log, stderr=subprocess.STDOUT)


def _rotate_logs(home: Path) -> None:
    for log in home.glob("*.log"):
        with suppress(OSError):  # a full disk must not end the supervisor
            if log.stat().st_size > LOG_BYTES:
                shutil.copy(log, f"{log}.1")
                log.write_bytes(b"")


if __name__ == "__main__":
    supervise(Path(sys.argv[1]))
