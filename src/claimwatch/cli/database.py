"""`claimwatch db`."""

from typing import Annotated

import typer

from claimwatch.cli.application import app, command, opened

db = typer.Typer(help="Reach the warehouse.", no_args_is_help=True)
app.add_typer(db, name="db")


@command(db)
def url(
    reader: Annotated[bool, typer.Option("--reader", help="For BI tools: a role that only reads `reporting`.")] = False,
    no_members: Annotated[
        bool, typer.Option("--no-members", help="A second such role, which sees no member-level rows.")
    ] = False,
) -> None:
    """Print the warehouse's libpq URL, starting the local server if need be."""
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.settings import load_settings

    settings = load_settings()
    address = warehouse_url(settings)
    if reader or no_members:
        from claimwatch.warehouse.reader import reader_url

        with opened(settings, upgrade=False) as warehouse:
            address = reader_url(warehouse, address, owns_server=not settings.database_url, summaries=no_members)
    typer.echo(address)


@command(db)
def upgrade() -> None:
    """Bring the warehouse up to this release now. Otherwise the next run does."""
    from claimwatch.settings import load_settings

    with opened(load_settings()):
        typer.echo("The warehouse is up to date.")


@command(db)
def dictionary() -> None:
    """Print every reporting view and column with its meaning, as Markdown."""
    from claimwatch.reporting.dictionary import data_dictionary
    from claimwatch.settings import load_settings

    with opened(load_settings(), upgrade=False) as warehouse:
        typer.echo(data_dictionary(warehouse), nl=False)
