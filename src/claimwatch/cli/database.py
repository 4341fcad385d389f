"""`claimwatch db`."""

import typer

from claimwatch.cli.application import app, command

db = typer.Typer(help="Reach the warehouse.", no_args_is_help=True)
app.add_typer(db, name="db")


@command(db)
def url() -> None:
    """Print the warehouse's libpq URL, starting the local server if need be."""
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.settings import load_settings

    typer.echo(warehouse_url(load_settings()))
