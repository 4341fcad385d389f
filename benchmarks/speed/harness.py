"""Generated inboxes, and timing of work in a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

import psycopg2

from claimwatch import pipeline
from claimwatch.services.postgres import LocalPostgres
from claimwatch.settings import Settings

AS_OF = date(2025, 6, 8)
# Loaded before the clock starts where a function is timed. A command's time includes its imports.
IMPORTS = ("pandas", "pyarrow.csv", "great_expectations")
# A child's peak memory starts from its parent's, so a small process stands between.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float = 0
    """Of the client process; Postgres's own memory is not counted."""
    result: Any = None


@dataclass(frozen=True)
class Line:
    """One row of the results."""

    work: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None


@dataclass(frozen=True)
class Bench:
    postgres: LocalPostgres
    scale: float
    seed: int
    sources: list[str]

    @property
    def folder(self) -> Path:
        return self.postgres.home

    def inbox(self, source: str, times: float = 1) -> Path:
        """An inbox with one generated source, made on first use."""
        out = self.folder / f"{source}-{times}"
        if not out.exists():
            options = ["--source", source, "--scale", self.scale * times, "--seed", self.seed, "--end", AS_OF]
            self.claimwatch("generate", "--out", out, *options)
        return out

    def empty_database(self, name: str) -> str:
        url = self.postgres.url(name, empty=True)
        query(url, "checkpoint")  # so that nobody pays for the writes of the run before
        return url

    def warehouse(self) -> str:
        """An empty warehouse, already migrated."""
        url = self.empty_database("ours")
        with pipeline.warehouse(url, Settings()):
            return url

    def environment(self, url: str = "", inbox: Path | None = None) -> dict[str, str]:
        own = {"HOME": self.folder, "DATABASE_URL": url, "INBOX": inbox or ""}
        others = {name: value for name, value in os.environ.items() if not name.startswith("CLAIMWATCH_")}
        return others | {f"CLAIMWATCH_{name}": str(value) for name, value in own.items()}

    def claimwatch(self, *arguments: object, url: str = "", inbox: Path | None = None, **variables: str) -> Timing:
        """Time the real command, from start to exit."""
        command = [Path(sys.executable).with_name("claimwatch"), *arguments]
        return process(command, env=self.environment(url, inbox) | variables, cwd=self.folder)


def process(command: list[Any], **options: Any) -> Timing:
    """Wall time, peak memory and standard output of a command that must succeed."""
    watched = [sys.executable, "-S", "-c", WATCHER, *map(str, command)]
    done = subprocess.run(watched, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[:3]} failed:\n{done.stderr[-3000:]}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, peak = map(float, figures.split())
    return Timing(seconds, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10), output)


def timed(function: Callable[..., Any], *arguments: object, with_imports: bool = False) -> Timing:
    """Time a function of text arguments in a new process; imports aside, unless it stands beside a command."""
    preload = [] if with_imports else IMPORTS
    call = [",".join(preload), function.__module__, function.__name__, *arguments]
    whole = process([sys.executable, "-m", __name__, *call])
    seconds, result = json.loads(whole.result.splitlines()[-1])
    return Timing(whole.seconds if with_imports else seconds, whole.peak_mb, result)


def query(url: str, sql: str) -> list[tuple[Any, ...]]:
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []


def _run_function(preload: str, module: str, name: str, *arguments: str) -> None:
    function = getattr(import_module(module), name)
    for library in filter(None, preload.split(",")):
        import_module(library)
    start = time.perf_counter()
    result = function(*arguments)
    print(json.dumps([time.perf_counter() - start, result]))


if __name__ == "__main__":
    _run_function(*sys.argv[1:])
