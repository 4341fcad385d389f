"""`claimwatch status`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

import typer

from claimwatch.cli.application import command, opened
from claimwatch.cli.layout import show_query, show_table

if TYPE_CHECKING:
    from sqlalchemy import Connection

NO_WAREHOUSE = "There is no warehouse yet. Start with `claimwatch run` or `claimwatch up`."


@command()
def status() -> None:
    """Show the servers, each source's freshness, the models in use and what needs attention."""
    from claimwatch.services.airflow import LocalAirflow
    from claimwatch.services.postgres import LocalPostgres, has_warehouse, warehouse_url
    from claimwatch.settings import load_settings
    from claimwatch.warehouse.connection import connect
    from claimwatch.warehouse.migrations import is_installed

    settings = load_settings()
    postgres = LocalPostgres(settings.home)
    if not has_warehouse(settings):
        typer.echo(NO_WAREHOUSE)
        return
    local = "the local Postgres, " + ("running" if postgres.is_running() else "stopped")
    servers = {
        "Warehouse": "as configured" if settings.database_url else local,
        "Local Airflow": LocalAirflow(settings).url() or "stopped",
    }
    show_table("Servers", servers.items())
    with nullcontext() if settings.database_url else postgres.left_as_found():
        with connect(warehouse_url(settings), debug=settings.debug) as db:
            if not is_installed(db):  # it may be someone else's database, named by mistake
                typer.echo(NO_WAREHOUSE)
                return
        with opened(settings, upgrade=False) as db:
            _show_sources(db)


def _show_sources(db: "Connection") -> None:
    from claimwatch.scorers import scorer_of
    from claimwatch.scorers.claim_anomaly.rules import rules_off
    from claimwatch.warehouse.migrations import is_current
    from claimwatch.warehouse.statements import execute

    if not show_query(db, "Sources", "operations/status_sources.sql"):
        typer.echo("No file is loaded yet.")
    show_query(db, "Models in use", "operations/status_scorers.sql")
    loaded = set(execute(db, "select distinct source from ledger.file").scalars())
    sources = loaded.intersection(scorer_of("claim").sources)
    if sources and is_current(db) and (off := rules_off(db, *sources)):
        show_table("Claim rules that are off", off.items())
    show_query(db, "Checks that did not pass", "operations/status_checks.sql")
    show_query(db, "Problems", "operations/status_problems.sql")
    show_query(db, "Warnings", "select source, scorer, message from reporting.warning order by 1, 2, 3")
