"""`claimwatch backup` and `claimwatch restore`."""

from pathlib import Path
from typing import Annotated

import typer

from claimwatch.cli.application import command
from claimwatch.errors import without_values


@command()
def backup(file: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")]) -> None:
    """Dump the warehouse, reviews and pins included. The file holds patient data."""
    from claimwatch.services import backups
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.settings import load_settings

    settings = load_settings()
    with without_values(debug=settings.debug):
        backups.backup(warehouse_url(settings), settings, file)
    typer.echo(f"Wrote {file}.")


@command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file from `claimwatch backup`.")],
) -> None:
    """Restore a backup into an empty warehouse."""
    from claimwatch.services import backups
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.settings import load_settings

    settings = load_settings()
    backups.restore(warehouse_url(settings), settings, file)
    typer.echo(f"Restored {file}.")
