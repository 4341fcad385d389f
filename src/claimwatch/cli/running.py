"""`claimwatch run`, `claimwatch accept` and `claimwatch withdraw`."""

import getpass
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import AsOf, Inbox, SourceName, command, opened
from claimwatch.cli.each_source import for_each_source, interruptible, is_synthetic, show_notes
from claimwatch.errors import ClaimwatchError, without_values

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from claimwatch.settings import Settings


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
    from claimwatch.ingest import presence
    from claimwatch.pipeline import workers
    from claimwatch.services.postgres import has_warehouse, warehouse_url

    if not has_warehouse(settings):  # a mistyped path is no reason to make one
        with without_values(debug=settings.debug):
            presence.require_files(settings.inbox, names)

    def run_source(db: "Connection", name: str) -> None:
        outcome = workers.run(db, warehouse_url(settings), settings, name, as_of)
        if outcome.status == "no files":
            typer.echo(f"{name}: skipped, as no file of it is known as of {as_of}")
        else:
            remark = " (synthetic data)" if is_synthetic(db, name) else ""
            show_notes(f"{name}: {outcome.status} as of {as_of}{remark}", outcome.notes)

    with opened(settings) as db:  # so that a warehouse or an inbox out of reach is reported once
        names = pipeline.sources_to_run(db, settings, as_of, names)
    if failed := for_each_source(settings, names, run_source):
        raise ClaimwatchError(f"Not published: {', '.join(failed)}. Their last good scores stay in the views.")


@command()
def accept(
    path: Annotated[str, typer.Argument(metavar="PATH", help="The delivery or a file of it, as SOURCE/PATH.")],
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is meant.")] = None,
    who: Annotated[str | None, typer.Option("--who", "--by", metavar="NAME", help="[default: your login]")] = None,
    inbox: Inbox = None,
) -> None:
    """Let through a delivery that the guard or a suite holds back. It holds for its files as they are now."""
    from claimwatch.ingest import acceptance, ledger
    from claimwatch.ingest import inbox as folders
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared
    from claimwatch.warehouse.connection import locked

    settings = load_settings(inbox=inbox)
    name, own = _in_inbox(path, settings)
    source = declared(name, settings)
    with opened(settings) as db, locked(db, name):
        if folders.files(settings.inbox, name):  # `check` may have found the block before any run did
            ledger.ingest(db, source, settings)
        acceptance.accept(db, name, own, (who or "").strip() or getpass.getuser(), why)
    typer.echo(f"Accepted {path}, whatever it takes away or doubles. A block for any other cause stands until mended.")


@command()
def withdraw(file: Annotated[str, typer.Argument(help="Its path in the inbox, as SOURCE/PATH.")]) -> None:
    """Take a loaded file out of use. The next run publishes without it."""
    from claimwatch.ingest import ledger
    from claimwatch.settings import load_settings
    from claimwatch.warehouse.connection import locked

    settings = load_settings()
    source, path = _in_inbox(file, settings)
    with opened(settings) as db, locked(db, source):
        rows = ledger.withdraw(db, source, path)
    typer.echo(f"Withdrew {file} ({rows:,} rows).")


def _in_inbox(path: str, settings: "Settings") -> tuple[str, str]:
    """The source that a path names, and the rest of it. It may start with the inbox, however that is written."""
    from claimwatch.sources import NAMES, REFERENCE

    names = path.removeprefix(f"{settings.inbox.rstrip('/')}/").strip("/").split("/")
    sources = [place for place, name in enumerate(names) if name in (*NAMES, REFERENCE)]
    place = 0 if not sources or 0 in sources else sources[-1]
    return names[place], "/".join(names[place + 1 :])
