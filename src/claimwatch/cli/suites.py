"""`claimwatch suite`."""

from typing import Annotated

import typer

from claimwatch.cli.application import command
from claimwatch.errors import UsageError


@command()
def suite(table: Annotated[str, typer.Argument(help="Such as medical_claim.")]) -> None:
    """Print a table's Great Expectations suite, in the form that suites of your own take."""
    from claimwatch.quality.table_suites import suite_of
    from claimwatch.settings import load_settings
    from claimwatch.sources import NAMES, declared

    settings = load_settings()
    tables = {each.name: each for name in NAMES for each in declared(name, settings).tables}
    if table not in tables:
        raise UsageError(f"There is no table {table!r}. The tables are {', '.join(tables)}.")
    typer.echo(suite_of(tables[table]).to_json())
