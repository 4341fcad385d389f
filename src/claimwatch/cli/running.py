"""`claimwatch run` and `claimwatch withdraw`."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import AsOf, SourceName, command, opened
from claimwatch.errors import ClaimwatchError, UsageError

if TYPE_CHECKING:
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
    from claimwatch.ingest import inbox

    if not any(inbox.files(settings.inbox, name) for name in names):
        raise ClaimwatchError(f"The inbox has no source. Put files in a folder of it named {', '.join(names)}.")
    with opened(settings):  # so that a warehouse out of reach is reported once
        failed = []
    for name in names:
        try:
            with opened(settings) as db:
                outcome = pipeline.run(db, settings, name, as_of)
        except UsageError:
            raise
        except ClaimwatchError as error:
            typer.echo(f"{name}: not published. {error}", err=True)
            failed.append(name)
            continue
        if outcome.status != "no files":
            typer.echo(f"{name}: {outcome.status} as of {as_of}")
        for scorer, note in outcome.notes.items():
            typer.echo(f"  {scorer}: {note}")
    if failed:
        raise ClaimwatchError(f"Not published: {', '.join(failed)}. Their last good scores stay in the views.")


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
