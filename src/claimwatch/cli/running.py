"""`claimwatch run` and `claimwatch withdraw`."""

from collections.abc import Callable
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
    run_sources(settings, [declared(source, settings).name] if source else list(NAMES), day)


def run_sources(settings: "Settings", names: list[str], as_of: date) -> None:
    """Run each source whatever becomes of the others, and fail at the end if one did."""
    from claimwatch import pipeline

    with without_values(debug=settings.debug):
        in_inbox = [name for name in names if _is_in_inbox(settings, name)]
    if not in_inbox:
        raise ClaimwatchError(f"The inbox has no source. Put files in a folder of it named {', '.join(names)}.")

    def run_source(db: "Connection", name: str) -> None:
        outcome = pipeline.run(db, settings, name, as_of)
        if outcome.status != "no files":
            show_notes(f"{name}: {outcome.status} as of {as_of}", outcome.notes)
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


def show_notes(heading: str, notes: dict[str, str]) -> None:
    typer.echo("\n".join([heading, *(f"  {scorer}: {note}" for scorer, note in notes.items())]))


def _is_in_inbox(settings: "Settings", name: str) -> bool:
    from claimwatch.ingest import inbox

    try:
        return bool(inbox.files(settings.inbox, name))
    except OSError:  # that is the source's own failure, and is reported in its turn
        return True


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
