"""The Typer application, and what its commands share. Commands import their work only when they run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.process import log_progress, tune_process

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from claimwatch.settings import Settings

app = typer.Typer(
    help="Claim anomaly flags and member risk scores, from claims files to reporting views.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # its tracebacks can show local variables
)


def date_option(*names: str, help: str) -> Any:
    return typer.Option(*names, parser=date.fromisoformat, metavar="YYYY-MM-DD", help=help)


AsOf = Annotated[date | None, date_option(help="See what was known by this day [default: today].")]
Inbox = Annotated[str | None, typer.Option(metavar="DIR", help="A folder or an fsspec URL.")]
SourceName = Annotated[str | None, typer.Option("--source", help="Only this source.")]


def command(group: typer.Typer = app, name: str | None = None, **options: Any) -> Callable[[Callable[..., None]], Any]:
    return lambda function: group.command(name, **options)(guarded(function))


def guarded(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command log progress to standard error, and end on one line if it fails."""

    @wraps(function)
    def run(**arguments: Any) -> None:
        tune_process()
        log_progress()
        try:
            function(**arguments)
        except ClaimwatchError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None

    return run


@contextmanager
def opened(settings: "Settings", *, upgrade: bool = True) -> Iterator["Connection"]:
    """The warehouse, starting the local one if no other is configured. Commands that only read do not upgrade it."""
    from claimwatch.pipeline import warehouse
    from claimwatch.services.postgres import warehouse_url

    with warehouse(warehouse_url(settings), settings, upgrade=upgrade) as db:
        yield db
