"""`claimwatch run` and `claimwatch withdraw`."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import AsOf, SourceName, command, opened
from claimwatch.errors import ClaimwatchError, UsageError, without_values

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from claimwatch.settings import Settings

Inbox = Annotated[str | None, typer.Option(metavar="DIR", help="A folder or an fsspec URL.")]


@command()
def run(
    inbox: Inbox = None,
    as_of: AsOf = None,
    source: SourceName = None,
) -> None:
    """Ingest, check, train if due, score and publish."""
    from claimwatch.clock import as_of_date
    from claimwatch.settings import load_settings
    from claimwatch.sources import NAMES, declared

    settings = load_settings(inbox=inbox)
    day = as_of_date(as_of, settings)
    with interruptible():
        run_sources(settings, [declared(source, settings).name] if source else list(NAMES), day)


def run_sources(settings: "Settings", names: list[str], as_of: date) -> None:
    """Run each source whatever becomes of the others, and fail at the end if one did."""
    from claimwatch import pipeline
    from claimwatch.ingest import inbox

    with without_values(debug=settings.debug):
        in_inbox = [name for name in names if inbox.files(settings.inbox, name)]
    if not in_inbox:
        raise ClaimwatchError(f"The inbox has no source. Put files in a folder of it named {', '.join(names)}.")

    def run_source(db: "Connection", name: str) -> None:
        outcome = pipeline.run(db, settings, name, as_of)
        if outcome.status != "no files":
            remark = " (synthetic data)" if is_synthetic(db, name) else ""
            show_notes(f"{name}: {outcome.status} as of {as_of}{remark}", outcome.notes)
        elif name in in_inbox:
            typer.echo(f"{name}: skipped, as no file of it is known as of {as_of}")

    with opened(settings) as db:  # so that a warehouse out of reach is reported once
        names = [name for name in pipeline.sources_with_files(db, settings) if name in names]
    if failed := for_each_source(settings, names, run_source):
        raise ClaimwatchError(f"Not published: {', '.join(failed)}. Their last good scores stay in the views.")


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


@command()
def withdraw(file: Annotated[str, typer.Argument(help="Its path in the inbox, as SOURCE/PATH.")]) -> None:
    """Take a loaded file out of use. The next run publishes without it."""
    from claimwatch.ingest import ledger
    from claimwatch.settings import load_settings
    from claimwatch.warehouse.connection import locked

    settings = load_settings()
    source, _, path = file.removeprefix(f"{settings.inbox.rstrip('/')}/").partition("/")
    with opened(settings) as db, locked(db, source):
        rows = ledger.withdraw(db, source, path)
    typer.echo(f"Withdrew {file} ({rows:,} rows).")
