"""What the commands that work source by source share."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from claimwatch.cli.application import opened
from claimwatch.errors import ClaimwatchError, UsageError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from claimwatch.settings import Settings


def for_each_source(settings: "Settings", names: list[str], work: Callable[["Connection", str], None]) -> list[str]:
    """Do the work for each source on a connection of its own, and return those for which it failed."""
    failed = []
    for name in names:
        try:
            with opened(settings) as db:
                work(db, name)
        except UsageError:
            raise
        except ClaimwatchError as error:
            typer.echo(f"{name}: {error}", err=True)
            failed.append(name)
    return failed


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C end the process at once; Python would first wait for the running query. No step is left half done."""
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def is_synthetic(db: "Connection", name: str) -> bool:
    from claimwatch.warehouse.statements import execute

    return bool(execute(db, "select true from ledger.synthetic_source where source = :name", name=name).scalar())


def show_notes(heading: str, notes: dict[str, str]) -> None:
    typer.echo("\n".join([heading, *(f"  {scorer}: {note}" for scorer, note in notes.items())]))
